package belay_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/internal/host"
)

// layers runs from the top down. A package may import its own layer and those below it.
var layers = [][]string{
	{"cmd", "examples", "e2e", "internal/dev"},
	{"internal/app"},
	{"hook"},
	{"internal/guard"},
	{"internal/state"},
	{"guardclient"},
	{"intel", "adapter"},
	{"internal/host"},
	{"internal/base"},
	{"event", "intel/effect"},
}

// wiring changes hosts' files. It links YAML and the editors, so no hook may import it.
var wiring = []string{"internal/host/setup", "internal/host/edit", "internal/host/deny"}

func under(pkg string, tops ...string) bool {
	return slices.ContainsFunc(tops, func(top string) bool { return pkg == top || strings.HasPrefix(pkg, top+"/") })
}

// layerOf gives the lowest layer that claims a package, or -1.
func layerOf(pkg string) int {
	for i, tops := range slices.Backward(layers) {
		if under(pkg, tops...) {
			return i
		}
	}
	return -1
}

func TestImportsPointDown(t *testing.T) {
	for _, line := range goList(t, "-f", `{{if .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, "./...") {
		names := strings.Fields(line)
		if len(names) == 0 {
			continue
		}
		pkg := strings.TrimPrefix(names[0], module)
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, name := range names[1:] {
			imported, ours := strings.CutPrefix(name, module)
			mayWire := layerOf(pkg) <= layerOf("internal/app") || under(pkg, wiring...)
			switch {
			case !ours:
			case layerOf(imported) < layerOf(pkg):
				t.Errorf("%s imports %s, which lies above it", pkg, imported)
			case under(imported, wiring...) && !mayWire:
				t.Errorf("%s imports %s, which is for internal/app alone", pkg, imported)
			}
		}
	}
}

// TestHooksLinkNothingHeavy keeps out of the two programs that start on every call what only others need.
func TestHooksLinkNothingHeavy(t *testing.T) {
	heavy := []string{
		"net/http", "gopkg.in/yaml.v3", "github.com/alecthomas/kong", "github.com/pelletier/go-toml", "go.opentelemetry.io",
		"google.golang.org/protobuf", module + "internal/app",
	}
	for _, pkg := range goList(t, "-tags", "slim", "-deps", "./cmd/pretool", "./cmd/posttool") {
		if under(pkg, heavy...) {
			t.Errorf("the hooks link %s", pkg)
		}
	}
}

// mayNameHosts are the lists of the three kinds of files, and the file with the released key dashclaw.hermes_agent_id.
var mayNameHosts = []string{"adapter/open.go", "internal/host/host.go", "internal/host/setup/host.go", "internal/state/config/guards.go"}

func TestOnlyItsThreeFilesNameAHost(t *testing.T) {
	for _, line := range goList(t, "-f", `{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}`, "./...") {
		for name := range strings.FieldsSeq(line) {
			file := strings.TrimPrefix(name, module)
			if slices.Contains(mayNameHosts, file) || isHostFile(file) || under(file, "examples", "e2e", "internal/dev") {
				continue
			}
			code := codeOf(t, file)
			for _, word := range hostWords() {
				if mentionOf(word).MatchString(code) {
					t.Errorf("%s names the host %s: add a fact to internal/host instead", file, word)
				}
			}
		}
	}
}

// hostWords gives the first word of each host's name, which also names its files.
func hostWords() (words []string) {
	for _, facts := range host.All() {
		word, _, _ := strings.Cut(facts.Name, "-")
		words = append(words, word)
	}
	return slices.Compact(words)
}

// isHostFile accepts the files of any host, since one host may run another's entries.
func isHostFile(file string) bool {
	folders := []string{"adapter", "internal/host", "internal/host/setup"}
	return slices.Contains(folders, path.Dir(file)) && slices.Contains(hostWords(), strings.TrimSuffix(path.Base(file), ".go"))
}

func mentionOf(word string) *regexp.Regexp {
	switch word {
	case "cursor", "copilot": // also a place in a file, an editor, and a tool of AWS
		return regexp.MustCompile(`(?i)\bhost \.` + word + `|["/~ ]\.` + word + `/|` + word + `-(agent|cli)`)
	}
	return regexp.MustCompile("(?i)" + word)
}

// codeOf gives a file's identifiers and literals. Comments, and the examples beside a rule or a row, may name hosts.
func codeOf(t *testing.T, file string) string {
	tree, err := parser.ParseFile(token.NewFileSet(), filepath.FromSlash(file), nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	examples := []string{"holds", "passes", "harmful", "harmless"}
	var code strings.Builder
	ast.Inspect(tree, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.KeyValueExpr:
			key, isField := node.Key.(*ast.Ident)
			return !isField || !slices.Contains(examples, strings.ToLower(key.Name))
		case *ast.SelectorExpr:
			if pkg, ok := node.X.(*ast.Ident); ok {
				code.WriteString(pkg.Name + " ." + node.Sel.Name + " ")
			}
		case *ast.Ident:
			code.WriteString(node.Name + " ")
		case *ast.BasicLit:
			code.WriteString(node.Value + " ")
		}
		return true
	})
	return code.String()
}
