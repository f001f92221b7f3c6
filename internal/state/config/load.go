package config

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/belay-hooks/belay/internal/base/files"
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
	// RuleIDs lists the built-in rules, which an own rule may override. If nil, any id is taken.
	RuleIDs func() []string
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
	table []key
	err   error
}

// Load reads the settings. With an error, which is one line, it still returns what it could read.
func Load(src Sources) (*Settings, error) {
	s := defaults()
	s.ruleIDs = src.RuleIDs
	s.locate(src)
	l := &loader{Settings: s, table: s.keys()}

	managedFile, haveManaged := l.readFile(s.ManagedFile, Managed)
	userFile, haveUser := []given(nil), haveManaged
	if s.File != s.ManagedFile {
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
		s.Home = cmp.Or(s.Getenv("USERPROFILE"), s.Home)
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

func (l *loader) key(name string) (key, bool) {
	i := slices.IndexFunc(l.table, func(k key) bool { return k.name == name })
	if i < 0 {
		return key{}, false
	}
	return l.table[i], true
}

// set applies values in order, so that the last one wins.
func (l *loader) set(values []given) {
	for _, v := range values {
		k, _ := l.key(v.name)
		if err := k.field.set(v.raw); err != nil {
			l.fail(v.origin.Errorf("%s %v", v.name, err))
			continue
		}
		l.accept(v)
	}
}

func (l *loader) accept(v given) {
	l.origins[v.name] = v.origin
	l.protect(v)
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
	data, err := files.Read(path, maxFileSize)
	if files.Missing(err) {
		return nil, false
	}
	if err != nil {
		l.fail(fmt.Errorf("cannot read the settings: %w", err))
		return nil, true
	}
	return l.parse(data, Origin{Layer: layer, Name: path}), true
}

// ForProject gives the settings as tightened by the project file nearest above dir, within its
// repository. With an error, which says what is wrong in that file, they hold what could be read.
func (s *Settings) ForProject(dir string) (*Settings, error) {
	path := s.projectFile(dir)
	if path == "" {
		return s, nil
	}
	p := *s
	p.origins, p.Notices, p.Rules = maps.Clone(s.origins), slices.Clone(s.Notices), slices.Clone(s.Rules)
	l := &loader{Settings: &p, table: p.keys()}
	values, _ := l.readFile(path, Project)
	for _, v := range values {
		if result, err := l.tighten(v); err != nil {
			l.fail(v.origin.Errorf("%s %v", v.name, err))
		} else if result == refused {
			l.notice(v.origin.Errorf("%s is ignored: a project's file can only tighten", v.name))
		}
	}
	return &p, l.err
}

func (s *Settings) projectFile(dir string) string {
	for filepath.IsAbs(dir) {
		path := filepath.Join(dir, places.ProjectFile)
		if _, err := os.Lstat(path); err == nil {
			return path
		}
		parent := filepath.Dir(dir)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || parent == dir || parent == s.Home {
			break
		}
		dir = parent
	}
	return ""
}
