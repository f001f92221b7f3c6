package forward

import (
	"context"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/guard/mask"
	"github.com/belay-hooks/belay/internal/state/config"
)

// Redactor gives a function that takes the values which a project and its user really hold out of
// texts. Before a call there is no time to read those, so its entry is masked only by shapes and
// names. The function reads each project once, and is not safe for concurrent use.
func Redactor(ctx context.Context, s *config.Settings) func(project string, texts ...*string) {
	maskers := map[string]*mask.Masker{}
	return func(project string, texts ...*string) {
		for _, text := range texts {
			if *text == "" {
				continue
			}
			if maskers[project] == nil {
				local, _ := s.ForProject(project) // what can be read of its file may name more secrets
				maskers[project] = mask.New(ctx, local, event.Call{Workspace: project}, true)
			}
			*text = maskers[project].Redact(*text)
		}
	}
}
