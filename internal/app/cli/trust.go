package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

type trustCmd struct {
	Path   string `arg:"" optional:"" type:"path" help:"The project's folder or its file; by default the nearest."`
	DryRun bool   `xor:"act" help:"Only show what the file would relax."`
	Revoke bool   `xor:"act" help:"Take the trust back."`
}

// trustView is the command's JSON.
type trustView struct {
	File       string        `json:"file"`
	Trusted    bool          `json:"trusted"`
	Settings   []string      `json:"settings"`
	Exceptions []config.Rule `json:"exceptions"`
	Notices    []string      `json:"notices"`
}

func (c trustCmd) Run(a *app) error {
	if !c.DryRun && !c.Revoke {
		if err := needsPerson("trust", "trust a project"); err != nil {
			return err
		}
	}
	user, err := a.asHooksRead()
	if err != nil {
		return err
	}
	dir, err := c.folder(user)
	if err != nil {
		return err
	}
	j := judge.For(user, dir)
	s, file := j.Settings, j.Settings.Project
	act := journal.Entry{Project: filepath.Dir(file.Path), Reason: file.Path}
	switch {
	case file.Path == "":
		return fmt.Errorf("there is no %s in %s, or above it in its repository", places.ProjectFile, dir)
	case c.Revoke:
		return revoke(a, s, act)
	case j.Broken != nil:
		return errors.Join(j.Broken, errors.New("a file with a mistake is not trusted: mend it first"))
	case !c.DryRun && file.Relaxes():
		if err := s.Trust(); err != nil {
			return err
		}
		act.Native, act.Reason = "trust", file.Path+" at sha256:"+file.Digest()
		a.recordOrRemark(s, act)
		j = judge.For(user, dir)
	}
	view := trustView{file.Path, j.Settings.Project.Trusted, listOf(file.Relaxing), listOf(file.Exceptions), trustNotices(j, user)}
	if a.JSON {
		return a.printJSON(view)
	}
	return view.print(a)
}

// folder gives the place from which the project's file is looked for.
func (c trustCmd) folder(s *config.Settings) (string, error) {
	if c.Path == "" {
		cwd, _, err := here(s)
		return cwd, err
	}
	info, err := os.Stat(c.Path)
	switch {
	case err != nil:
		return "", err
	case info.IsDir():
		return files.Resolve(c.Path), nil
	case info.Name() != places.ProjectFile:
		return "", fmt.Errorf("only a file named %s can be trusted; your own settings can include any other", places.ProjectFile)
	}
	return files.Resolve(filepath.Dir(c.Path)), nil
}

// trustNotices tell what stays without effect even in a trusted file.
func trustNotices(j judge.Judge, user *config.Settings) []string {
	notices := []string{}
	if j.Settings.Project.Trusted {
		notices = append(notices, j.Settings.Notices[len(user.Notices):]...)
	}
	if why := j.Settings.TrustForbidden(); why != "" {
		notices = append(notices, why)
	}
	for _, r := range j.Settings.Project.Exceptions {
		if above, overruled := judge.For(user, "").Overruling(r.Overrides); overruled {
			notices = append(notices, fmt.Sprintf("%s: %s", r.Origin, above))
		}
	}
	return notices
}

func (v trustView) print(a *app) error {
	if len(v.Settings)+len(v.Exceptions) == 0 {
		a.say("%s relaxes nothing that trust would let in.", v.File)
		return nil
	}
	a.say("%s relaxes this:\n", v.File)
	for _, line := range v.Settings {
		a.say("  %s", line)
	}
	if len(v.Settings) > 0 && len(v.Exceptions) > 0 {
		a.say("")
	}
	err := a.printRules("  ", v.Exceptions)
	if v.Trusted {
		a.say("\nTrusted at this content. Any change to the file needs `belay trust` again.")
	} else {
		a.say("\nIt is not trusted, so none of this counts.")
	}
	a.list("notice:", v.Notices)
	return err
}

func revoke(a *app, s *config.Settings, act journal.Entry) error {
	had, err := s.Distrust()
	if err != nil {
		return err
	}
	if act.Native = "untrust"; had {
		a.recordOrRemark(s, act)
	}
	if a.JSON {
		return a.printJSON(trustView{s.Project.Path, false, listOf(s.Project.Relaxing), listOf(s.Project.Exceptions), []string{}})
	}
	a.say("%s is not trusted, and can only tighten.", s.Project.Path)
	return nil
}
