package cli

import (
	"strings"

	"github.com/belay-hooks/belay/internal/app/install"
)

type uninstallCmd struct {
	DryRun  bool `help:"Show the changes as a diff, and write nothing."`
	Managed bool `help:"Take out the administrator's hooks instead of your own."`
}

func (c uninstallCmd) Run(a *app) error {
	args := []string{"--purge"}
	if c.DryRun {
		args = append(args, "--dry-run")
	}
	if c.Managed {
		args = append(args, "--managed")
	}
	var said strings.Builder
	out := a.stdout
	if a.JSON {
		out = &said
	}
	ok := install.Main(args, out, a.stderr) == 0
	if a.JSON {
		if err := a.printJSON(struct {
			OK     bool   `json:"ok"`
			Output string `json:"output"`
		}{ok, said.String()}); err != nil {
			return err
		}
	}
	if !ok {
		return errReported
	}
	if s, _ := a.settings(); !c.Managed && wiredByAdministrator(s) { // a mistake in them does not matter here
		a.remark("the administrator's hooks stay; they come out with `belay uninstall --managed`, run as the administrator")
	}
	return nil
}
