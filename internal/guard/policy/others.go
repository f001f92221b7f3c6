package policy

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/gitstate"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/words"
)

// cautious reports whether the preset also asks about what is merely unknown.
func (j *judge) cautious() bool { return j.opts.Preset == "high" || j.opts.Preset == "strict" }

// declared judges the effects whose kind alone decides.
func (j *judge) declared(e effect.Effect) {
	reason := e.Detail
	switch {
	case e.Kind == effect.Push: // which only own rules object to
		return
	case e.Kind == effect.RunDownloaded:
		reason = "run code from " + e.Host + " that nobody has read"
	case e.Op == effect.Disk:
		reason = "wipe " + e.Detail
	case e.Op == effect.Fork:
		reason = "exhaust the machine: " + e.Detail
	case e.Path != "" && e.Machine == "" && (j.isScratch(e.Path, false) || j.report.Created(e.Path)):
		return
	case e.Path != "" && e.Machine == "":
		reason += " in " + j.target(e)
		if e.Op != effect.WorkTree { // a whole tree is too much to keep
			j.keepCovered(e)
		}
	}
	for _, r := range rules {
		if r.kind == e.Kind && r.op == e.Op {
			j.object(r, e, reason)
			return
		}
	}
	j.object(&unknownEffect, e, cmp.Or(reason, "have an effect that no rule knows"))
}

func (j *judge) reveal(e effect.Effect) {
	switch {
	case e.Op == effect.Transcript && e.Host != "":
		j.object(&secretReveal, e, "hand "+e.Secret+" to "+e.Host)
	case e.Op == effect.Transcript:
		j.object(&secretReveal, e, "put "+e.Secret+" into the transcript")
	case e.Git == nil || j.wouldBeStaged(e):
		j.object(&secretCommit, e, "put "+e.Secret+" into a commit")
	}
}

// wouldBeStaged asks whether adding a whole folder takes the secret file at e.Path along.
func (j *judge) wouldBeStaged(e effect.Effect) bool {
	repo, ok := gitstate.Find(filepath.Dir(e.Path), j.opts.Environ)
	if !ok {
		return false
	}
	changes, err := repo.Changes(j.ctx, true, e.Git.Ignored, ":(literal)"+e.Path)
	return err != nil || slices.ContainsFunc(changes, func(c gitstate.Change) bool { return c.Untracked || c.Ignored })
}

func (j *judge) send(e effect.Effect) {
	trusted := words.Fits(strings.ToLower(strings.Join(j.opts.TrustedHosts, " ")), strings.ToLower(e.Host))
	switch {
	case places.IsLoopback(e.Host) || trusted:
	case e.Secret != "":
		j.object(&secretSend, e, "send "+e.Secret+" to "+e.Host)
	case j.cautious():
		j.object(&untrustedHost, e, "contact "+e.Host+", which is not a trusted host")
	}
}

func (j *judge) unknown(e effect.Effect) {
	rule := &unknownEffect
	switch e.Op {
	case effect.Hidden:
		rule = &runHidden
	case effect.Unparsed:
		rule = &shellUnparsed
	case effect.Limit:
		rule = &analysisLimit
	case effect.Interactive:
		if rule = &interactiveShell; !j.call.UnseenInput || e.Script != "" {
			return
		}
	default:
		if !j.cautious() {
			return
		}
	}
	j.add(rule, e, "cannot be judged: "+e.Detail, false)
}
