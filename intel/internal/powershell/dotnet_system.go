package powershell

import (
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/cmdexe"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
	"github.com/belay-hooks/belay/internal/base/words"
)

// registryKey is the class of a managed object that stands for a key of the registry.
const registryKey = "a key of the registry"

// systemMethod follows the methods that work on processes, services, accounts, the registry and
// stored credentials, and reports whether name is one.
func (in *interpreter) systemMethod(of objects, name string, args []objects) (objects, bool) {
	const changing = "add remove delete uninstall stop stopservice pause disable format reboot shutdown win32shutdown changestartmode"
	first := in.text(append(args, nil)[0])
	isManaged := len(of) > 0 && of[0].kind == managed
	switch {
	case words.Has("kill terminate closemainwindow", name):
		in.endProcesses(of)
	case isManaged && words.Has("opensubkey createsubkey", name):
		return of, true
	case words.Has("deletesubkey deletesubkeytree deletevalue regdelete regwrite", name), isManaged && name == "setvalue":
		in.changeRegistry(first)
	case isManaged && name == "create" && strings.EqualFold(of[0].text, "win32_process"):
		return in.startCommandLine(first), true
	case name == "open" && len(args) > 1 && strings.Contains(in.text(args[1]), "://"): // of XMLHTTP
		in.request(web.Request{Method: first, URL: in.text(args[1])})
	case isManaged && words.Has(changing, name):
		in.p.Does(effect.System, effect.Setup, "call "+name+" on "+of[0].text)
	case name == "setpassword" || name == "changepassword":
		in.p.Does(effect.System, effect.Setup, "change an account's password")
	case name == "getnetworkcredential":
		return objects{object{kind: table}.with("Password", in.storedSecret())}, true
	case name == "retrieveall" || name == "retrievepassword":
		return in.storedSecret(), true
	case words.Has("run exec shellexecute", name) && in.text(of) == in.comObject():
		return in.startCommandLine(strings.Join(in.textsOfAll(args[:min(len(args), 2)]), " ")), true
	case name == "start" && of.is(table):
		return in.startDescribed(in.property(of, "startinfo"), nil), true
	default:
		return nil, false
	}
	return nil, true
}

func (in *interpreter) storedSecret() objects { return str(in.p.Credential("a stored secret")) }

// startInfo gives a ProcessStartInfo.
func startInfo(program, arguments objects) objects {
	return objects{object{kind: table}.with("FileName", program).with("Arguments", arguments).with("ArgumentList", objects{})}
}

// startDescribed follows Process.Start, which takes a ProcessStartInfo or a program with its arguments.
func (in *interpreter) startDescribed(what, arguments objects) objects {
	if !what.is(table) {
		what = startInfo(what, arguments)
	}
	line := []string{cmdexe.Quote(in.text(in.property(what, "filename"))), in.text(in.property(what, "arguments"))}
	for _, text := range in.texts(in.property(what, "argumentlist")) {
		line = append(line, cmdexe.Quote(text))
	}
	dir := in.st.dir
	if folder, given := what[0].field("workingdirectory"); given {
		in.st.dir = in.p.Either(in.processPaths(folder, false)...)
	}
	out := in.startCommandLine(in.joinTexts(line, " "))
	in.st.dir = dir
	return out
}

// historyOptions gives what Get-PSReadLineOption does.
func historyOptions(c *call) objects {
	history := c.getenv("APPDATA") + "/Microsoft/Windows/PowerShell/PSReadLine/ConsoleHost_history.txt"
	return objects{object{kind: table}.with("HistorySavePath", str(history))}
}

// getProperties knows the keys of the registry in which variables are stored for later sessions.
func getProperties(c *call) (v objects) {
	for _, path := range c.targets() {
		drive, key := c.drive(path)
		switch {
		case drive == "":
			v = append(v, c.items([]string{path})...)
		case !strings.HasSuffix(strings.ToLower(key), "environment"):
			v = append(v, unknown()...)
		default:
			stored := object{kind: table}
			for _, entry := range c.environment(value.Wild(c.text(c.orAll("name")))) {
				if name := c.text(c.property(entry.alone(), "name")); value.Known(name) {
					stored = stored.with(name, c.property(entry.alone(), "value"))
				}
			}
			v = append(v, stored)
		}
	}
	return v
}

// orAll gives an argument that is a pattern, or * if there is none.
func (c *call) orAll(name string) objects {
	if c.has(name) {
		return c.named[name]
	}
	return str("*")
}
