package programs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
	"github.com/belay-hooks/belay/internal/base/words"
)

// currentBranch names the branch that is checked out at this point of the call, or gives "".
func (g *gitCall) currentBranch() string {
	if g.repo.Branch == "-" {
		return value.Unknown
	}
	head, onBranch := strings.CutPrefix(strings.TrimSpace(peekFile(g.Proc, g.ownFolder()+"/HEAD")), "ref: refs/heads/")
	if inRefTable := head == ".invalid"; g.repo.Branch != "" || !onBranch || inRefTable {
		return g.repo.Branch
	}
	return head
}

func (g *gitCall) push() {
	if g.line.Has("-n --dry-run") {
		return
	}
	settings, branch := g.settings(), g.currentBranch()
	remote := cmp.Or(g.line.Operand(0), g.line.Value("--repo"), settings.get("branch."+branch+".pushRemote"),
		settings.get("remote.pushDefault"), settings.get("branch."+branch+".remote"), "origin")
	if strings.Contains(remote, ":") {
		g.Send(web.Host(remote))
	}
	refspecs := slices.Clone(g.line.From(1))
	if at := slices.Index(refspecs, "tag"); at >= 0 && at+1 < len(refspecs) {
		refspecs = slices.Replace(refspecs, at, at+2, "refs/tags/"+refspecs[at+1])
	}
	if g.line.Has("--tags") {
		refspecs = append(refspecs, "refs/tags/*")
	}
	if len(refspecs) == 0 {
		refspecs = g.impliedRefspecs(settings, remote)
	}
	for _, spec := range refspecs {
		g.pushRefspec(settings, remote, branch, value.Literal(spec))
	}
}

func (g *gitCall) impliedRefspecs(settings gitSettings, remote string) []string {
	switch configured := settings.values("remote." + remote + ".push"); {
	case g.line.Has("--mirror") || settings.get("remote."+remote+".mirror") == "true":
		return []string{"+*"}
	case g.line.Has("--all --branches"):
		return []string{"*"}
	case len(configured) > 0:
		return configured
	case settings.get("push.default") == "matching":
		return []string{"*"}
	case words.Has("upstream tracking", settings.get("push.default")):
		return []string{"HEAD:" + cmp.Or(settings.get("branch."+g.currentBranch()+".merge"), "HEAD")}
	}
	return []string{"HEAD"}
}

func (g *gitCall) pushRefspec(settings gitSettings, remote, branch, spec string) {
	spec, plus := strings.CutPrefix(spec, "+")
	source, target, mapped := strings.Cut(spec, ":")
	switch {
	case spec == ":": // every branch that both sides have
		source, target = "*", "*"
	case !mapped && words.Has("upstream tracking", settings.get("push.default")):
		target = cmp.Or(settings.get("branch."+source+".merge"), source)
	case !mapped:
		target = source
	}
	if target = strings.TrimPrefix(strings.TrimPrefix(target, "refs/heads/"), "heads/"); target == "HEAD" || target == "@" {
		target = branch
	}
	g.emit(effect.Push, "", effect.Git{Ref: cmp.Or(target, "*"), Remote: remote})

	details := effect.Git{Ref: strings.Replace(target, "refs/tags/*", "*", 1), Remote: remote}
	switch line := g.line; {
	case line.Has("--prune"):
		g.emit(effect.GitRewrite, effect.RemoteDelete, effect.Git{Ref: "*", Remote: remote})
	case line.Has("-d --delete") || source == "":
		g.emit(effect.GitRewrite, effect.RemoteDelete, details)
	case plus || line.Has("-f --force --mirror"):
		g.emit(effect.GitRewrite, effect.ForcePush, details)
	case line.Has("--force-with-lease"):
		g.emit(effect.GitRewrite, effect.LeasePush, details)
	}
}

func (g *gitCall) subtree() {
	if g.line.Begins("push", "*", "*") {
		g.pushRefspec(nil, g.line.Operand(1), g.currentBranch(), value.Literal(g.line.Operand(2)))
	}
}

// hostOf gives the host of a remote's name or address. It is "" for a folder, or if nothing says.
func (g *gitCall) hostOf(remote string) string {
	settings := g.settings()
	address := cmp.Or(settings.get("remote."+remote+".pushurl"), settings.get("remote."+remote+".url"), remote)
	if host, _, elsewhere := remoteEnd(address); elsewhere && !strings.HasPrefix(address, "file:") {
		return host
	}
	return ""
}
