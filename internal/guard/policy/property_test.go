package policy

import (
	"context"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/words"
)

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// disguises run a command unchanged.
var disguises = []func(string) string{
	func(c string) string { return "sudo -u root sh -c " + quote(c) },
	func(c string) string { return "bash -lc " + quote(c) },
	func(c string) string { return "env A=1 timeout 5 nice -n 3 bash -c " + quote(c) },
	func(c string) string { return "eval " + quote(c) },
	func(c string) string { return "( " + c + "\n)" },
	func(c string) string { return "{ " + c + "\n}" },
	func(c string) string { return fmt.Sprintf("f%d() { %s\n}; f%[1]d", len(c), c) },
	func(c string) string { return "if [ -f x ]; then " + c + "\nfi" },
	func(c string) string { return "for n in 1 2; do " + c + "\ndone" },
	func(c string) string { return "echo " + quote(c) + " | sh" },
	func(c string) string {
		return "echo " + base64.StdEncoding.EncodeToString([]byte(c)) + " | base64 -d | bash"
	},
	func(c string) string { return "C=" + quote(c) + `; bash -c "$C"` },
	func(c string) string { return "trap " + quote(c) + " EXIT" },
	func(c string) string { return "make test; " + c },
}

func heldExamples() []string {
	var all []string
	for _, r := range Rules() {
		if !words.Has("interactive-shell unknown-effect untrusted-host", r.ID) {
			all = append(all, r.Holds...)
		}
	}
	return all
}

func TestWrappingKeepsAHoldAndQuotingFreesIt(t *testing.T) {
	b, random := newBench(t), rand.New(rand.NewPCG(1, 2))
	for _, example := range heldExamples() {
		for range 4 {
			command := example
			for range 1 + random.IntN(3) {
				command = disguises[random.IntN(len(disguises))](command)
			}
			if !b.verdict(command).Decision.Holds() {
				t.Errorf("not held: %s", command)
			}
			b.expect(t, "", "echo "+quote(command), "git commit -m "+quote(command), "cat > notes/new.txt <<'END'\n"+command+"\nEND")
		}
	}
}

func TestSudoKeepsAHold(t *testing.T) {
	b := newBench(t)
	for _, example := range heldExamples() {
		if !strings.ContainsAny(example, ";&|(>") && !b.verdict("sudo -E "+example).Decision.Holds() {
			t.Errorf("not held under sudo: %s", example)
		}
	}
}

// FuzzShell sends any text through the analyser and the policy, which must end without a panic.
func FuzzShell(f *testing.F) {
	for _, r := range Rules() {
		for _, command := range slices.Concat(r.Holds, r.Passes) {
			f.Add(command)
		}
	}
	for _, disguise := range disguises {
		f.Add(disguise(`a=(1 "$b"); while read -r x y; do case $x in a*) cd "${a[0]:-~}";; esac; done < <(find . ! -name x -o -print)`))
	}
	// A machine that does not exist keeps git and the disk out of it.
	const home = "/nonexistent/dev"
	f.Fuzz(func(t *testing.T, command string) {
		call := event.Call{Cwd: home + "/p", Workspace: home + "/p", Tool: event.Tool{Kind: event.Shell, Command: command}}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		for _, finding := range Judge(ctx, call, intel.Analyze(ctx, call, intel.Options{Home: home}), Options{Home: home}).Findings {
			if v := finding.Verdict; v.Rule == "" || v.Reason == "" {
				t.Errorf("a hold without a rule or reason: %+v", v)
			}
		}
	})
}
