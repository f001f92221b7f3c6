package powershell

import (
	"path"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/powershell/syntax"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	// An assignment to one of these fails, and the script goes on with the old value.
	constants = "home host pid true false null error pshome shellid executioncontext psversiontable psculture psuiculture psedition " +
		"iswindows islinux ismacos iscoreclr"
	scopes = "global script local private using variable"
)

// cutScope gives the scope or drive before a name, if any, and the rest, both in lower case.
func cutScope(name string) (where, bare string) {
	where, bare, found := strings.Cut(strings.ToLower(name), ":")
	if !found {
		return "", where
	}
	return where, bare
}

func (in *interpreter) scopeNamed(where string) *scope {
	s := in.scope
	if where == "using" && in.using != nil {
		return in.using
	}
	for s.parent != nil && (where == "global" || where == "script" && !s.script) {
		s = s.parent
	}
	return s
}

// apart follows body as a job or a remote command, which sees its caller's variables only through $using:.
func (in *interpreter) apart(body func()) {
	outer, using := in.scope, in.using
	in.scope, in.using = &scope{script: true}, outer
	body()
	in.scope, in.using = outer, using
}

// get gives the value of $name.
func (in *interpreter) get(name string) objects {
	where, bare := cutScope(name)
	switch {
	case where == "env":
		return str(in.getenv(bare))
	case where == "function" || where == "alias":
		return in.valueIn(in.st.vars, in.scope, where+":"+bare)
	case where != "" && !words.Has(scopes, where): // ${C:\notes.txt} is that file's content
		return in.read(in.paths(str(name), false))
	case bare == "psitem":
		bare = "_"
	}
	v := in.valueIn(in.st.vars, in.scopeNamed(where), bare)
	if in.listings != nil && v.is(file) && in.hole(v[0].text).Found != nil {
		*in.listings = append(*in.listings, bare)
	}
	return v
}

func (in *interpreter) getenv(name string) string {
	return in.process(in.st.dir).Getenv(strings.ToUpper(name))
}

// setenv removes the variable if v is $null.
func (in *interpreter) setenv(name string, v objects) {
	in.st.env = in.st.env.Export(strings.ToUpper(name), in.text(v))
}

func (in *interpreter) valueIn(vars *variables, s *scope, name string) objects {
	if v, found := vars.find(s, name); found {
		return v
	}
	switch name {
	case "true", "false":
		return truthValue(surely(name == "true"))
	case "null", "args", "input", "whatifpreference", "erroractionpreference":
		return nil
	case "home":
		return str(in.p.Getenv("HOME"))
	case "pwd":
		return objects{{kind: folder, text: in.st.dir}}
	case "profile":
		return str(in.p.Getenv("HOME") + "/Documents/PowerShell/Microsoft.PowerShell_profile.ps1")
	case "testdrive": // Pester's scratch folder
		return str(in.getenv("TEMP") + "/TestDrive")
	case "pshome":
		return str(in.getenv("ProgramFiles") + "/PowerShell/7")
	case "pid", "lastexitcode":
		return someNumber()
	case "psscriptroot", "pscommandpath", "myinvocation":
		return in.aboutScript(name)
	}
	if strings.Contains(name, ":") {
		return nil
	}
	// It is $null, unless an earlier call of the same shell has set it.
	return str(in.p.New(value.Hole{Name: "$" + name, Unset: true}))
}

func (in *interpreter) aboutScript(name string) objects {
	script, dir := in.source.file, ""
	if script != "" {
		dir = path.Dir(script)
	}
	switch name {
	case "psscriptroot":
		return str(dir)
	case "pscommandpath":
		return str(script)
	}
	command := object{kind: table}.with("Path", str(script)).with("Definition", str(script)).with("Source", str(script))
	return objects{object{kind: table}.with("MyCommand", objects{command}).with("InvocationName", unknown())}
}

// set assigns to $name.
func (in *interpreter) set(name string, v objects) {
	switch where, bare := cutScope(name); {
	case where == "env":
		in.setenv(bare, v)
	case where == "function" || where == "alias":
		in.bind(in.scope, where+":"+bare, v)
	case where != "" && !words.Has(scopes, where):
		in.overwrite(in.paths(str(name), false), in.lines(v))
	case !words.Has(constants, bare):
		in.bind(in.scopeNamed(where), bare, v)
	}
}

// update changes the object in $name, in whichever scope that variable is.
func (in *interpreter) update(name string, v objects) {
	where, bare := cutScope(name)
	s := in.scopeNamed(where)
	for ; s.parent != nil; s = s.parent {
		here, _ := in.st.vars.find(s, bare)
		if above, found := in.st.vars.find(s.parent, bare); !found || len(here) != len(above) || len(here) > 0 && &here[0] != &above[0] {
			break
		}
	}
	if where != "env" && !words.Has(constants, bare) {
		in.bind(s, bare, v)
	}
}

func (in *interpreter) assign(a *syntax.Assign) objects {
	v := in.value(a.Value)
	switch a.Op {
	case "=":
	case "??=":
		v = in.orElse(in.value(a.Target), func() objects { return v })
	default:
		v = in.arithmetic(strings.TrimSuffix(a.Op, "="), in.value(a.Target), v)
	}
	in.store(a.Target, v, in.set)
	return v
}

// store puts v where target names. A variable is set with set.
func (in *interpreter) store(target syntax.Node, v objects, set func(string, objects)) {
	switch target := target.(type) {
	case *syntax.Variable:
		set(target.Name, v)
	case *syntax.Cast:
		in.store(target.Operand, in.convert(target.Type, v), set)
	case *syntax.Array:
		for i, item := range target.Items {
			switch {
			case len(v) == 1 && v.isList(): // one hole for many lines
				in.store(item, in.anyOf(v), set)
			case i >= len(v):
				in.store(item, nil, set)
			case i == len(target.Items)-1 && len(v) > i+1:
				in.store(item, v[i:], set)
			default:
				in.store(item, v[i].alone(), set)
			}
		}
	case *syntax.Member:
		name := in.text(in.value(target.Name))
		in.setProperty(strings.ToLower(name), v)
		in.storeIn(target.Of, name, v)
	case *syntax.Index:
		in.storeIn(target.Of, in.text(in.value(target.At)), v)
	}
}

// storeIn changes a field or an element of the object that holder names.
func (in *interpreter) storeIn(holder syntax.Node, key string, v objects) {
	old := in.value(holder)
	switch {
	case old.is(table):
		if in.charge(len(old[0].fields) * old.size()) {
			in.store(holder, objects{old[0].with(key, v)}, in.update)
		}
	case old.isList():
		in.store(holder, append(in.someOf(old), v...), in.update)
	case old.is(plain):
		in.store(holder, in.derive(old, v), in.update)
	}
}

// usualSecrets are taken to be in the environment, of which the hook may see less than the shell does.
const usualSecrets = "GITHUB_TOKEN NPM_TOKEN API_KEY OPENAI_API_KEY AWS_SECRET_ACCESS_KEY AZURE_CLIENT_SECRET DB_PASSWORD"

// environment gives the entries of Env: whose names fit pattern. One entry stands for all that are no secret.
func (in *interpreter) environment(pattern string) objects {
	entry := func(name, text string) object {
		return object{kind: table, inList: true}.with("Name", str(name)).with("Key", str(name)).with("Value", str(text))
	}
	if value.Known(pattern) {
		return entry(pattern, in.getenv(pattern)).alone()
	}
	entries := objects{entry(value.Unknown, value.Unknown)}
	for _, pair := range append(strings.Fields(usualSecrets), in.p.Environ...) {
		name, _, _ := strings.Cut(pair, "=")
		if value.OnlyWildcards(pattern) && secrets.Name(name) && value.Match(strings.ToUpper(pattern), strings.ToUpper(name)) {
			entries = append(entries, entry(value.Clean(name), in.p.Secrets(proc.Environment)))
		}
	}
	return entries
}
