package config

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
)

// ProjectFile is a project's own settings file, as it was read.
type ProjectFile struct {
	Path string // "" if the project has none
	// Relaxing has a line for each setting in it that counts only if the user trusts the file.
	Relaxing []string
	// Exceptions are the rules in it that do.
	Exceptions []Rule
	// Trusted reports that the file relaxes something, and that the user accepted it at this content.
	Trusted bool

	content []byte
	lapsed  bool // the user accepted another content
}

// Relaxes reports whether trusting the file changes anything.
func (f ProjectFile) Relaxes() bool { return len(f.Relaxing)+len(f.Exceptions) > 0 }

// ForProject gives the settings as changed by the project file nearest above dir, within its repository.
// That file only tightens, unless the user trusts it. With an error, which says what is wrong in that
// file, they hold what could be read.
func (s *Settings) ForProject(dir string) (*Settings, error) {
	path := s.projectFile(dir)
	if path == "" {
		return s, nil
	}
	p := *s
	p.origins, p.Rules = maps.Clone(s.origins), slices.Clone(s.Rules)
	p.Notices, p.Flaws = slices.Clone(s.Notices), slices.Clone(s.Flaws)
	l := &loader{Settings: &p}
	content, _ := l.read(path)
	p.Project = ProjectFile{Path: path, content: content}

	relaxing := l.tightenByProject(l.parseLayer(content, Origin{Layer: Project, Name: path}))
	p.Project.Exceptions = slices.DeleteFunc(slices.Clone(p.Rules), func(r Rule) bool { return r.Origin.Layer != Project || !l.relaxes(r) })
	if p.Project.Relaxes() && l.err == nil {
		p.lookUpTrust()
	}
	if p.Project.Trusted {
		l.relax(relaxing)
	} else {
		l.ignore(relaxing)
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

// tightenByProject applies the values that tighten, and gives those that trust would let in.
func (l *loader) tightenByProject(values []given) (relaxing []given) {
	for _, v := range values {
		k, _ := l.key(v.name)
		switch result, err := l.tighten(v); {
		case err != nil:
			l.fail(v.origin.Errorf("%s %v", v.name, err))
		case result != refused:
		case l.trustMayRelax(k):
			relaxing = append(relaxing, v)
			l.Project.Relaxing = append(l.Project.Relaxing, v.name+" = "+Literal(v.raw))
		default:
			l.notice(v.origin.Errorf("%s is ignored: a project's file can only tighten", v.name))
		}
	}
	return relaxing
}

// trustMayRelax keeps a project from what the administrator or one job's environment has set. The mode
// and the posture act on every rule, so they would also lift the administrator's.
func (l *loader) trustMayRelax(k key) bool {
	isManaged := func(r Rule) bool { return r.Origin.Layer == Managed }
	if (k.name == "mode" || k.name == "posture") && (l.ManagedOnly() || slices.ContainsFunc(l.AllRules(), isManaged)) {
		return false
	}
	layer := l.Origin(k.name).Layer
	return k.shareable && (layer == Default || layer == User)
}

// relaxes reports whether a rule may make a verdict milder.
func (l *loader) relaxes(r Rule) bool {
	return r.Verdict == event.Allow || slices.ContainsFunc(l.overridden(r), func(other Rule) bool { return r.Verdict < other.Verdict })
}

// relax applies the values of a trusted file. Its lists add to the user's.
func (l *loader) relax(values []given) {
	for _, v := range values {
		k, _ := l.key(v.name)
		had := len(l.ScratchPaths)
		if err := k.add(v.raw); err != nil {
			l.fail(v.origin.Errorf("%s %v", v.name, err))
		}
		l.accept(v)
		for i := had; i < len(l.ScratchPaths); i++ {
			if pattern := l.ScratchPaths[i]; !isAnchored(pattern) {
				l.ScratchPaths[i] = LiteralPath(files.Resolve(filepath.Dir(l.Project.Path))) + "/" + pattern
			}
		}
	}
}

// ignore leaves out what an untrusted file would relax, and says so. A rule that lowers some verdicts
// and raises others stays, and is only let raise.
func (l *loader) ignore(values []given) {
	why := "a project's file can only tighten until you run `belay trust`"
	if l.Project.lapsed {
		why = "the file has changed since you trusted it; read it, and run `belay trust` again"
	}
	why = cmp.Or(l.TrustForbidden(), why)
	for _, v := range values {
		l.notice(v.origin.Errorf("%s is ignored: %s", v.name, why))
	}
	for _, r := range l.Project.Exceptions {
		if r.Verdict == event.Allow {
			l.notice(r.Origin.Errorf("this rule is ignored: %s", why))
		}
	}
	l.Rules = slices.DeleteFunc(l.Rules, func(r Rule) bool { return r.Origin.Layer == Project && r.Verdict == event.Allow })
}

func isAnchored(pattern string) bool {
	return filepath.IsAbs(pattern) || StartsAtHome(pattern)
}
