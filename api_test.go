package belay_test

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const (
	module  = "github.com/belay-hooks/belay/"
	apiFile = "testdata/released/api.txt"
)

var recordAPI = flag.Bool("record-api", false, "write the exported API to "+apiFile+", as a release does")

// TestReleasedAPIStands looks for each exported declaration of commit 3636e64 among today's.
func TestReleasedAPIStands(t *testing.T) {
	today := exportedAPI(t)
	if *recordAPI {
		if err := os.WriteFile(apiFile, []byte(strings.Join(today, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	released, err := os.ReadFile(apiFile)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(released)) {
		if !slices.Contains(today, strings.TrimSpace(line)) {
			t.Errorf("gone or changed: %s", line)
		}
	}
}

// exportedAPI gives one line for each thing that a program outside this module can rely on.
func exportedAPI(t *testing.T) (lines []string) {
	compiled := map[string]string{}
	var public []string
	for _, line := range goList(t, "-export", "-deps", "-f", "{{.ImportPath}} {{.Name}} {{.Export}}", "./...") {
		parts := strings.SplitN(line, " ", 3)
		path, name := parts[0], parts[1]
		if compiled[path] = parts[2]; strings.HasPrefix(path, module) && !strings.Contains(path, "/internal") && name != "main" && parts[2] != "" {
			public = append(public, path)
		}
	}
	load := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	for _, path := range public {
		pkg, err := load.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			for _, fact := range describe(pkg.Scope().Lookup(name)) {
				lines = append(lines, strings.TrimPrefix(path, module)+"."+name+fact)
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func goList(t *testing.T, args ...string) []string {
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOFLAGS=-trimpath -buildvcs=false"), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimRight(string(out), "\n"), "\n")
}

func describe(object types.Object) []string {
	if !object.Exported() {
		return nil
	}
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf(" const %s = %s", spell(object.Type()), object.Val().ExactString())}
	case *types.TypeName:
		return describeType(object.Type())
	}
	return []string{" " + spell(object.Type())}
}

func describeType(named types.Type) (facts []string) {
	if types.Comparable(named) {
		facts = append(facts, " is comparable")
	}
	switch shape := named.Underlying().(type) {
	case *types.Struct:
		facts = append(facts, " is a struct")
		for i := range shape.NumFields() {
			if field := shape.Field(i); field.Exported() {
				facts = append(facts, strings.TrimSpace(fmt.Sprintf(".%s %s %s", field.Name(), spell(field.Type()), shape.Tag(i))))
			}
		}
	case *types.Interface: // one more method would break whoever implements it
		facts = append(facts, fmt.Sprintf(" has %d methods", shape.NumMethods()))
	default:
		facts = append(facts, " is "+spell(shape))
	}
	for receiver, t := range map[string]types.Type{" method ": named, " pointer method ": types.NewPointer(named)} {
		for method := range types.NewMethodSet(t).Methods() {
			if method.Obj().Exported() {
				facts = append(facts, receiver+method.Obj().Name()+" "+spell(method.Type()))
			}
		}
	}
	return facts
}

// spell leaves out the names of parameters, on which no caller depends.
func spell(t types.Type) string {
	if f, ok := t.(*types.Signature); ok {
		t = types.NewSignatureType(nil, nil, nil, unnamed(f.Params()), unnamed(f.Results()), f.Variadic())
	}
	return types.TypeString(t, (*types.Package).Name)
}

func unnamed(tuple *types.Tuple) *types.Tuple {
	var plain []*types.Var
	for v := range tuple.Variables() {
		plain = append(plain, types.NewParam(token.NoPos, nil, "", v.Type()))
	}
	return types.NewTuple(plain...)
}
