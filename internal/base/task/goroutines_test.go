package task

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"strings"
	"testing"
)

// A panic on a goroutine that does not go through Safely would end a hook with no verdict.
func TestEveryGoroutineOfTheHooksRecovers(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs Go")
	}
	const ownFiles = `{{if .Module}}{{if .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}{{end}}`
	out, err := exec.Command("go", "list", "-deps", "-f", ownFiles, "../../../cmd/pretool", "../../../cmd/posttool", "../../../cmd/stop").Output()
	if err != nil {
		t.Fatal(err)
	}
	set, seen := token.NewFileSet(), 0
	for name := range strings.Lines(string(out)) {
		file, err := parser.ParseFile(set, strings.TrimSpace(name), nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if work := started(node); work != nil {
				if seen++; !mentions(work, recovering(file)) {
					t.Errorf("%s: this goroutine does not go through task.Safely", set.Position(node.Pos()))
				}
			}
		}
	}
	if seen == 0 {
		t.Error("no goroutine was found")
	}
}

// started gives what node runs on another goroutine, or nil.
func started(node ast.Node) ast.Node {
	switch node := node.(type) {
	case *ast.GoStmt:
		return node.Call
	case *ast.CallExpr:
		if name := types.ExprString(node.Fun); name == "time.AfterFunc" || strings.HasSuffix(name, ".Go") {
			return node.Args[len(node.Args)-1]
		}
	}
	return nil
}

// recovering names Safely and the functions in file that call it.
func recovering(file *ast.File) map[string]bool {
	names := map[string]bool{"Safely": true}
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && mentions(f, map[string]bool{"Safely": true}) {
			names[f.Name.Name] = true
		}
	}
	return names
}

func mentions(tree ast.Node, names map[string]bool) bool {
	for node := range ast.Preorder(tree) {
		if id, ok := node.(*ast.Ident); ok && names[id.Name] {
			return true
		}
	}
	return false
}
