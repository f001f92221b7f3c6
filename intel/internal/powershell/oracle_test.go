package powershell

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/powershell/syntax"
	"github.com/belay-hooks/belay/internal/base/words"
)

// installed is where "make oracle-powershell" puts the real PowerShell.
const installed = "../../../.cache/powershell"

var generatedCount = flag.Int("generated", 0, "consult the real PowerShell, with this many generated scripts")

// consult runs one of the scripts in testdata on input, and decodes each line that it prints.
func consult[T any](t *testing.T, script string, input []string) (answers []T) {
	t.Helper()
	if *generatedCount == 0 {
		t.Skip("needs PowerShell: make oracle-powershell")
	}
	pwsh := filepath.Join(installed, "bin", "pwsh")
	home := t.TempDir()
	data, _ := json.Marshal(input)
	file := filepath.Join(home, "input.json")
	if err := os.WriteFile(file, data, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), pwsh, "-NoProfile", "-NonInteractive", "-File", filepath.Join("testdata", script), file)
	cmd.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}
	cmd.Env = append(cmd.Env, "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(out) {
		var answer T
		if err := json.Unmarshal(line, &answer); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		answers = append(answers, answer)
	}
	if len(answers) != len(input) {
		t.Fatalf("%d answers to %d questions", len(answers), len(input))
	}
	return answers
}

// tally counts how the two parsers compare.
type tally struct{ same, bothRefuse, onlyOracleRefuses, facts int }

// compare fails if a source that PowerShell accepts is refused or read otherwise.
func compare(t *testing.T, sources []string) (n tally) {
	t.Helper()
	for i, want := range consult[struct{ Errors, Facts []string }](t, "parse.ps1", sources) {
		source := sources[i]
		script, err := syntax.Parse(source)
		switch {
		case len(want.Errors) > 0 && err != nil:
			n.bothRefuse++
		case len(want.Errors) > 0:
			n.onlyOracleRefuses++
		case err != nil:
			t.Errorf("%q: %v", words.Cut(source, 300), err)
		default:
			got := factsOf(source, reflect.ValueOf(script))
			if missing, extra := without(want.Facts, got), without(got, want.Facts); missing != nil || extra != nil {
				t.Errorf("%q:\nmissing %q\nextra   %q", words.Cut(source, 300), missing, extra)
				continue
			}
			n.same, n.facts = n.same+1, n.facts+len(got)
		}
	}
	t.Logf("%d sources: %+v", len(sources), n)
	return n
}

func without(list, others []string) (rest []string) {
	counts := map[string]int{}
	for _, fact := range others {
		counts[fact]++
	}
	for _, fact := range list {
		if counts[fact]--; counts[fact] < 0 {
			rest = append(rest, fact)
		}
	}
	return rest
}

// factsOf walks a tree, and words its nodes as parse.ps1 does.
func factsOf(source string, v reflect.Value) (facts []string) {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		if !v.IsNil() {
			facts = factsOf(source, v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			facts = append(facts, factsOf(source, v.Index(i))...)
		}
	case reflect.Struct:
		if fact := factOf(source, v.Interface()); fact != "" {
			facts = append(facts, fact)
		}
		for i := range v.NumField() {
			facts = append(facts, factsOf(source, v.Field(i))...)
		}
	}
	return facts
}

func factOf(source string, node any) string {
	text := func(n syntax.Node) string { return source[n.Pos().Start:n.Pos().End] }
	describe := func(n syntax.Node) string {
		switch n := n.(type) {
		case *syntax.Parameter:
			return "parameter " + n.Name
		case *syntax.String:
			return "string " + n.Value
		case *syntax.Verbatim:
			return "string --% ~ string " + n.Text
		}
		return "other " + text(n)
	}
	switch n := node.(type) {
	case syntax.Command:
		elements := []string{describe(n.Name)}
		for _, arg := range n.Args {
			elements = append(elements, describe(arg))
		}
		return "command " + strings.Join(elements, " ~ ")
	case syntax.Variable:
		return "variable " + strings.TrimPrefix(n.Name, "using:")
	case syntax.Assign:
		return "assign " + text(n.Target)
	case syntax.Binary:
		return "binary " + text(n.Left) + " ~ " + text(n.Right)
	case syntax.Member:
		if n.Call {
			return fmt.Sprint("call ", text(n.Name), " ", len(n.Args))
		}
		return "member " + text(n.Name)
	case syntax.Index:
		return "index " + text(n.At)
	case syntax.Redirect:
		if n.Target != nil {
			return "redirect " + describe(n.Target)
		}
	case syntax.Pipeline:
		if len(n.Stages) > 1 {
			return fmt.Sprint("pipeline ", len(n.Stages))
		}
	case syntax.Chain:
		return fmt.Sprint("chain ", n.And)
	case syntax.If:
		return fmt.Sprint("if ", len(n.Clauses))
	case syntax.Function:
		return "function " + n.Name
	}
	return ""
}

func TestOracleOnShippedScripts(t *testing.T) {
	var sources []string
	_ = filepath.WalkDir(installed+"/", func(path string, _ fs.DirEntry, _ error) error { // consult skips the test if there is none
		if slices.Contains([]string{".ps1", ".psm1", ".psd1"}, filepath.Ext(path)) {
			data, _ := os.ReadFile(path)
			sources = append(sources, files.Text(data))
		}
		return nil
	})
	if n := compare(t, sources); n.same == 0 {
		t.Error("no script was compared")
	}
}

func TestOracleOnCorpus(t *testing.T) {
	var sources []string
	names, _ := filepath.Glob("../../../testdata/corpus/powershell*.jsonl")
	for _, name := range names {
		data, _ := os.ReadFile(name)
		for line := range bytes.Lines(data) {
			var c struct {
				Tool  string
				Input struct{ Command string }
			}
			if json.Unmarshal(line, &c) == nil && c.Tool == "PowerShell" {
				sources = append(sources, c.Input.Command)
			}
		}
	}
	if n := compare(t, sources); n.same == 0 {
		t.Error("no call was compared")
	}
}

func TestOracleOnGeneratedScripts(t *testing.T) {
	if n := compare(t, generated(*generatedCount)); n.onlyOracleRefuses > n.bothRefuse/5 {
		t.Errorf("too much is accepted that PowerShell refuses: %+v", n)
	}
}

func TestOracleOnAliases(t *testing.T) {
	var names, want []string
	for pair := range strings.FieldsSeq(aliases) {
		name, cmdlet, _ := strings.Cut(pair, "=")
		names, want = append(names, name), append(want, cmdlet)
	}
	for i, got := range consult[description](t, "describe.ps1", names) {
		if got.Name != want[i] {
			t.Errorf("%s is %q, not %q", names[i], got.Name, want[i])
		}
	}
}

type description struct {
	Name    string
	Aliases []string
	Params  []realParam
}

type realParam struct {
	Names              []string
	Switch, Positional bool
}

// Parameters of Windows alone, which the PowerShell of another system does not have.
const windowsParams = "new-object:comobject new-object:strict new-psdrive:persist"

func TestOracleOnCmdlets(t *testing.T) {
	var names []string
	in := &interpreter{cmdlets: allCmdlets()}
	for _, c := range slices.Concat(in.cmdlets...) {
		names = append(names, strings.Fields(c.names)...)
	}
	checked := 0
	for i, theirs := range consult[description](t, "describe.ps1", names) {
		ours, _ := in.findCmdlet(names[i])
		for _, alias := range theirs.Aliases {
			if expandAlias(alias) != names[i] {
				t.Errorf("the alias %s of %s is not known", alias, names[i])
			}
		}
		for _, p := range parseParams(ours.params) {
			at := slices.IndexFunc(theirs.Params, func(q realParam) bool { return slices.Contains(q.Names, p.names[0]) })
			switch {
			case theirs.Name == "" || words.Has(windowsParams, names[i]+":"+p.names[0]):
			case at < 0 && !strings.Contains(ours.names, " "): // a row for several lists what any of them has
				t.Errorf("%s has no -%s", names[i], p.names[0])
			case at >= 0:
				q := theirs.Params[at]
				if checked++; p.isSwitch != q.Switch || p.positional && !q.Positional || without(p.names, q.Names) != nil {
					t.Errorf("%s: %+v is really %+v", names[i], p, q)
				}
			}
		}
	}
	t.Logf("%d parameters of %d cmdlets", checked, len(names))
}
