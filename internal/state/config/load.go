package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/places"
)

// Sources says where [Load] looks.
type Sources struct {
	Flags
	Environ []string // nil for this process's environment
	Managed string   // "" for the system's managed file
	// Creating lets Flags.Config name a file that does not exist yet. Otherwise that is an error,
	// since losing the file would silently drop its guard and its rules.
	Creating bool
	// Content, if not nil, stands in for what the user's file holds, to try a change before it is written.
	Content []byte
	// BuiltIn lists the built-in rules, which an own rule may override. If nil, any id is taken.
	BuiltIn func() []Rule
}

// given is a raw value for the key of this name.
type given struct {
	name   string
	raw    any
	origin Origin
}

// loader applies values to settings, and keeps the first mistake.
type loader struct {
	*Settings
	all       []key    // see table
	including []string // the files whose includes are being read
	err       error
}

// Load reads the settings. With an error, which is one line, it still returns what it could read.
func Load(src Sources) (*Settings, error) {
	s := defaults()
	s.builtIn = src.BuiltIn
	s.locate(src)
	l := &loader{Settings: s}

	managedFile, haveManaged := l.readFile(s.ManagedFile, Managed)
	userFile, haveUser := []given(nil), haveManaged
	if src.Content != nil {
		userFile, haveUser = l.parseLayer(src.Content, Origin{Layer: User, Name: s.File}), true
	} else if !s.ManagedOnly() {
		userFile, haveUser = l.readFile(s.File, User)
	}
	if !haveUser && src.Config != "" && !src.Creating {
		l.fail(fmt.Errorf("the settings file %s does not exist: restore it, or run install-hooks again", s.File))
	}
	environment := l.readEnvironment(src.EnvFile)
	locked := haveUser || haveManaged
	if !locked {
		l.set(environment)
	}
	l.set(slices.Concat(userFile, src.values(), managedFile))
	if locked {
		l.supplyCredentials(environment)
	}
	l.derive()
	if locked {
		l.tightenByEnvironment(environment)
	}

	if !s.LocalRules && s.Guard == "local" {
		l.fail(s.Origin("local_rules").Errorf("local_rules = false with no remote guard would guard nothing: set guard, or remove it"))
	}
	l.fail(s.checkRemote())
	return s, l.err
}

// locate finds the home folder and Belay's own places.
func (s *Settings) locate(src Sources) {
	if s.Environ = src.Environ; s.Environ == nil {
		s.Environ = os.Environ()
	}
	if s.Home = s.Getenv("HOME"); runtime.GOOS == "windows" {
		s.Home = cmp.Or(s.Getenv("USERPROFILE"), paths.Local(s.Home))
	}
	if dir := places.State(s.Home, s.Getenv); filepath.IsAbs(dir) {
		s.StateDir = dir
	}
	// The account's folder still needs guarding when the environment does not name it.
	if filepath.IsAbs(s.Home) {
		s.Home = filepath.Clean(s.Home)
	} else if account, err := user.Current(); err == nil {
		s.Home = account.HomeDir
	}
	if src.Config != "" {
		s.File, _ = filepath.Abs(src.Config)
	} else if file := places.Config(s.Home, s.Getenv); filepath.IsAbs(file) {
		s.File = file
	}
	s.ManagedFile = cmp.Or(src.Managed, places.Managed())
}

// derive fills in the defaults that depend on other settings.
func (l *loader) derive() {
	if l.Origin("guard").Layer == Default {
		l.Guard = l.impliedGuard()
	}
	if l.Origin("unavailable").Layer == Default && l.Guard == "ahp" {
		l.Unavailable = "fallback"
	}
}

func (l *loader) fail(err error) {
	if l.err == nil {
		l.err = err
	}
}

func (l *loader) notice(err error) { l.Notices = append(l.Notices, err.Error()) }

// flaw notes that a key cannot work as it was meant. That must not stop the hooks.
func (l *loader) flaw(origin Origin, key string, flaw error) {
	if flaw == nil {
		return
	}
	err := origin.Errorf("%s %v", key, flaw)
	l.notice(err)
	if _, mild := errors.AsType[advice](flaw); !mild {
		l.Flaws = append(l.Flaws, err.Error())
	}
}

// table lists every key. Most hooks have nothing to set, and never build it.
func (l *loader) table() []key {
	if l.all == nil {
		l.all = l.keys()
	}
	return l.all
}

func (l *loader) key(name string) (key, bool) {
	// Every hook's entry gives the host, and nearly every installed file the guard.
	switch name {
	case "host":
		return l.hostKey(), true
	case "guard":
		return l.guardKey(), true
	}
	i := slices.IndexFunc(l.table(), func(k key) bool { return k.name == name })
	if i < 0 {
		return key{}, false
	}
	return l.all[i], true
}

// set applies values in order, so that the last one wins. The lists of a file and of those that it includes add up.
func (l *loader) set(values []given) {
	for _, v := range values {
		k, _ := l.key(v.name)
		store := k.field.set
		if l.amongIncludes(v) {
			l.warnOfHiddenGuard(v)
			store = k.add
		}
		if err := store(v.raw); err != nil {
			l.fail(v.origin.Errorf("%s %v", v.name, err))
			continue
		}
		l.accept(v)
	}
}

func (l *loader) accept(v given) {
	l.origins[v.name] = v.origin
	l.protect(v)
	// The variables of DashClaw and ClawSentry are spelt as those programs want them.
	if k, _ := l.key(v.name); v.origin.doc != nil || strings.HasPrefix(v.origin.Name, "BELAY_") {
		l.flaw(v.origin, v.name, k.field.flaw(v.raw))
	}
}

// tighten applies a value if it is stricter than the one in force, and that one was not fixed by
// the administrator or the hook's entry.
func (l *loader) tighten(v given) (outcome, error) {
	k, _ := l.key(v.name)
	if k.fileOnly {
		return refused, nil
	}
	_, isList := k.field.get().([]string)
	if held := l.Origin(v.name).Layer; !isList && (held == Managed || held == Flag) {
		if fmt.Sprint(v.raw) == fmt.Sprint(k.field.get()) {
			return unchanged, nil
		}
		return refused, nil
	}
	result, err := k.field.tighten(v.raw)
	if result == tightened {
		l.accept(v)
	}
	return result, err
}

// readFile gives a file's values, takes in its rules, and reports whether it exists.
func (l *loader) readFile(path string, layer Layer) ([]given, bool) {
	data, exists := l.read(path)
	return l.parseLayer(data, Origin{Layer: layer, Name: path}), exists
}

func (l *loader) read(path string) (data []byte, exists bool) {
	data, err := files.Read(path, maxFileSize)
	if err != nil && !files.Missing(err) {
		l.fail(fmt.Errorf("cannot read the settings: %w", err))
		return nil, true
	}
	return data, err == nil
}

// parseLayer is parse for a layer's own file. Once it has read all that the file includes, it knows
// which rules there are to override.
func (l *loader) parseLayer(data []byte, origin Origin) []given {
	values := l.parse(data, origin)
	for _, r := range l.Rules {
		if r.Origin.Layer == origin.Layer && r.Overrides != "" {
			l.fail(l.checkOverride(r))
		}
	}
	return values
}
