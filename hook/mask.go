package hook

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/guard/mask"
	"github.com/belay-hooks/belay/internal/host/dialect"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// traceSecrets keeps the workspace's values known, should the call remove or rewrite their files.
func (q *inquiry) traceSecrets(ctx context.Context) {
	if q.Settings.Masking.Enabled && q.folder.Kept() {
		mask.Prepare(ctx, q.Settings, q.Call)
	}
}

// scrub takes the known values out of texts about the call that are to be stored.
func (q *inquiry) scrub(call event.Call, texts ...*string) {
	if s := q.judge.Settings; s.Masking.Enabled {
		mask.Scrub(context.Background(), s, call, q.folder.Kept(), texts...)
	}
}

// mask keeps the secrets in a result from the model or, where the host cannot, says that it saw them.
func (r *review) mask(ctx context.Context) {
	if !r.settings.Masking.Enabled || r.call.Result == nil {
		return
	}
	masker := mask.New(ctx, r.settings, r.call, r.folder.Kept())
	output := r.call.Result.Output
	masked, found := masker.Mask(output)
	r.redact = masker.Redact
	if len(found) == 0 {
		return
	}
	result := *r.call.Result // the caller's own stays as it was
	result.Output = masked
	r.call.Result = &result

	switch {
	case r.settings.Mode == config.Observe: // no write would be held, so no mask may be shown
		r.entry.Exposed, r.entry.Observed = names(found), true
	case r.replaceable:
		r.entry.Masked = names(found)
		r.announceMasks(found)
		r.say.Replace = func(text string) string {
			if text == output || text == masked {
				return masked
			}
			text, more := masker.Mask(text)
			mask.NoteShown(r.folder, more)
			return text
		}
	default:
		r.entry.Exposed = names(found)
		r.announceLeak(found)
	}
}

func (r *review) announceMasks(found []mask.Secret) {
	mask.NoteShown(r.folder, found)
	r.say.ToModel = append(r.say.ToModel, "belay: the tool ran, and its result is shown with masks in place of secrets ("+listed(found)+"). "+
		"The real values are unchanged where they are kept. Refer to a secret by its variable, do not try to reveal it, "+
		"and never write a mask into a file.")
	if r.folder.Once("masked") {
		r.say.ToUser = append(r.say.ToUser, "belay: masked "+listed(found)+" in a tool's result, so the model did not see it. "+
			"Later masks of this session are only in `belay log`.")
	}
}

func (r *review) announceLeak(found []mask.Secret) {
	leak := "belay: the model has seen " + listed(found) + ": this host cannot replace this result. "
	r.say.ToUser = append(r.say.ToUser, leak+"Rotate what was seen.")
	r.say.ToModel = append(r.say.ToModel, leak+"Do not repeat or use the value, and tell the user now that it should be rotated.")
}

// scrubInput takes the known values out of the call's input, before the journal and a remote guard get it.
func (r *review) scrubInput() {
	if r.redact == nil {
		return
	}
	tool := &r.call.Tool
	tool.Paths, tool.URLs, tool.Edits = slices.Clone(tool.Paths), slices.Clone(tool.URLs), slices.Clone(tool.Edits)
	texts := []*string{&tool.Command, &tool.Content, &tool.Pattern}
	for i := range tool.URLs {
		texts = append(texts, &tool.URLs[i])
	}
	for i := range tool.Edits {
		texts = append(texts, &tool.Edits[i].Old, &tool.Edits[i].New)
	}
	for _, text := range texts {
		*text = r.redact(*text)
	}
	tool.Input = dialect.ReplaceStrings(tool.Input, r.redact)
	r.entry.Input = journal.Gist(*tool)
}

// mostNames bounds a journal entry.
const mostNames = 50

func names(found []mask.Secret) []string {
	var all []string
	for _, secret := range found[:min(len(found), mostNames)] {
		all = append(all, secret.String())
	}
	return all
}

func listed(found []mask.Secret) string {
	const shown = 8
	text := strings.Join(names(found[:min(len(found), shown)]), ", ")
	if len(found) > shown {
		text += " and " + strconv.Itoa(len(found)-shown) + " more"
	}
	return text
}
