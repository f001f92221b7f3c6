package replay

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/guard/mask"
)

// Leak is a secret that transcripts hold. It has nothing of the value.
type Leak struct {
	Name        string   `json:"name"`
	Source      string   `json:"source,omitempty"` // where it is kept today, if that is known
	Project     string   `json:"project"`
	Transcripts []string `json:"transcripts"`
}

// secretsIn gives what reads the lines of one transcript for secrets.
func (r *run) secretsIn(ctx context.Context, path string) lineReader {
	return func(line []byte, project string, latest event.Call) {
		masker := r.maskerOf(ctx, project)
		masker.Follow(latest)
		_, found := masker.Mask(string(line))
		for _, secret := range found {
			r.result.leak(secret, project, path)
		}
	}
}

// maskerOf knows the values that a project holds today. For one that is gone, or not named, the
// current folder is the best guess at where it went.
func (r *run) maskerOf(ctx context.Context, project string) *mask.Masker {
	masker := r.maskers[project]
	if masker == nil {
		dir := project
		if _, err := os.Stat(dir); err != nil {
			dir, _ = os.Getwd() // with none, only the user's own values are known
		}
		masker = mask.New(ctx, r.judgeOf(dir).Settings, event.Call{Cwd: dir}, false)
		r.maskers[project] = masker
	}
	return masker
}

// redactHeld takes the known values out of the calls that the report quotes.
func (r *run) redactHeld(ctx context.Context) {
	for _, group := range r.result.Rules {
		for _, held := range group.Calls {
			masker := r.maskerOf(ctx, held.Project)
			held.Subject, held.Reason = masker.Redact(held.Subject), masker.Redact(held.Reason)
		}
	}
}

func (r *Result) leak(secret mask.Secret, project, transcript string) {
	i := slices.IndexFunc(r.Secrets, func(l *Leak) bool { return l.Name == secret.Name && l.Source == secret.Source && l.Project == project })
	if i < 0 {
		if len(r.Secrets) == maxDistinct {
			return
		}
		i, r.Secrets = len(r.Secrets), append(r.Secrets, &Leak{Name: secret.Name, Source: secret.Source, Project: project})
	}
	if l := r.Secrets[i]; !slices.Contains(l.Transcripts, transcript) {
		l.Transcripts = append(l.Transcripts, transcript)
	}
}

// sortSecrets puts known values, which are surely in use, before shapes.
func (r *Result) sortSecrets() {
	r.Secrets = append([]*Leak{}, r.Secrets...)
	slices.SortFunc(r.Secrets, func(a, b *Leak) int {
		knownFirst := min(len(b.Source), 1) - min(len(a.Source), 1)
		return cmp.Or(knownFirst, cmp.Compare(a.Project, b.Project), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Source, b.Source))
	})
}
