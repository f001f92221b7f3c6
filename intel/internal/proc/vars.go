package proc

import (
	"strings"

	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/secrets"
)

// Environment names the secret that a dump of all variables is.
const Environment = "the environment's secret variables"

// assumedTemp stands for a $TMPDIR that the hook does not see. It is spelled so that a delete of
// all of it, which would take the root if the variable is really unset, can be told.
const assumedTemp = "/tmp/."

// Lookup gives a variable as p sees it with these assignments, and whether it is known to be set or unset.
func (p *Proc) Lookup(vars *Vars, name string) (Var, bool) {
	if v, ok := vars.Find(name); ok {
		return v, true
	}
	text, ok := p.inherited(name)
	if !ok {
		hole := value.Hole{Name: "$" + name, Unset: true}
		if secrets.Name(name) {
			hole.Taint = value.Taint{Secret: hole.Name, Token: true}
		}
		text = p.New(hole)
	}
	return Var{Values: []string{text}, Exported: ok}, ok
}

func (p *Proc) inherited(name string) (string, bool) {
	switch {
	case name == "HOME" && p.Machine != nil:
		return RemoteHome, true
	case name == "HOME" && p.Home != "":
		return p.Home, true
	case p.Machine != nil:
		return "", false
	}
	// Git Bash puts the names that Windows sets into upper case.
	style := paths.POSIX
	if p.Windows || p.System == paths.Windows && name == strings.ToUpper(name) {
		style = paths.Windows
	}
	text, ok := style.LookupEnv(p.Environ, name)
	switch {
	case text != "" && (secrets.Name(name) || secrets.Mask(text) != text):
		return p.Credential("$" + name), true
	case ok:
		return value.Clean(text), true
	case style == paths.Windows:
		if text, ok := p.windowsVariable(name); ok {
			return text, true
		}
	}
	switch name {
	case "TMPDIR":
		return assumedTemp, true
	case "XDG_CACHE_HOME": // wherever it is, it is a cache
		return p.Either(p.Home+"/.cache", ""), true
	}
	return "", false
}

// Getenv gives the value of a variable.
func (p *Proc) Getenv(name string) string {
	v, _ := p.Lookup(p.Vars, name)
	return strings.Join(v.Values, " ")
}

// Assigned gives the value that the call itself has given a variable, or "".
func (p *Proc) Assigned(name string) string {
	v, _ := p.Vars.Find(name)
	return strings.Join(v.Values, " ")
}
