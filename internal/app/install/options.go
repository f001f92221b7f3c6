// Package install adds Belay's hooks to the agent hosts' settings, and takes them out again.
package install

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/belay-hooks/belay/internal/base/version"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/setup"
)

type options struct {
	Global     bool     `short:"g" xor:"scope" help:"Use your own settings, for every project. Alone, this only records."`
	Governance bool     `help:"With --global: wire the hooks that guard."`
	Target     string   `xor:"scope" placeholder:"DIR" help:"Guard this project (default: the current folder)."`
	Managed    bool     `help:"Write the administrator's settings, which a repository cannot override."`
	Root       string   `placeholder:"DIR" help:"With --managed: stage everything under this folder."`
	Host       []string `placeholder:"NAME" help:"One of ${hosts}; repeatable (default: those found)."`

	DryRun    bool `help:"Show the changes as a diff, and write nothing."`
	Uninstall bool `xor:"removal" help:"Take Belay's hooks out again."`
	Migrate   bool `xor:"removal,purge" help:"Replace the Python hooks of DashClaw or ClawSentry, keeping their settings."`
	Purge     bool `xor:"purge" help:"Take the hooks out of every file that they were put in, then delete the programs."`

	Guard   string `placeholder:"NAME" help:"Set the guard: local, ahp or dashclaw."`
	Mode    string `placeholder:"MODE" help:"Set the mode: enforce, or observe to record and never hold."`
	AgentID string `placeholder:"NAME" help:"Set the name under which a remote guard knows the agent."`
	Config  string `placeholder:"FILE" help:"Belay's settings file (default: ~/.config/belay/config.toml)."`
	EnvFile string `placeholder:"FILE" help:"Take settings from this file of NAME=value lines."`

	Version kong.VersionFlag `help:"Print the version."`
}

// Validate is called by the flag parser.
func (o *options) Validate() error {
	switch {
	case o.Root != "" && !o.Managed:
		return errors.New("--root stages the administrator's settings: add --managed")
	case o.Managed && (o.Target != "" || o.Config != ""):
		return errors.New("--managed is for the whole machine, so it takes neither --target nor --config")
	case o.Purge && (o.Target != "" || len(o.Host) > 0):
		return errors.New("--purge deletes the programs that all hosts and projects use; for one of them use --uninstall")
	}
	return nil
}

func (o *options) scope() setup.Scope {
	switch {
	case o.Managed:
		return setup.Managed
	case o.Global, o.Purge:
		return setup.User
	}
	return setup.Project
}

func (o *options) machine() (m setup.Machine, err error) {
	m.Getenv = os.Getenv
	if m.Home, err = os.UserHomeDir(); !o.Managed && (err != nil || !filepath.IsAbs(m.Home)) {
		return m, errors.New("there is no home folder: set HOME to an absolute path")
	}
	if o.Root != "" {
		if m.Root, err = filepath.Abs(o.Root); err != nil {
			return m, err
		}
	}
	m.Project, err = setup.ProjectDir(o.Target)
	if o.scope() != setup.Project && err != nil {
		m.Project, err = m.Home, nil
	}
	return m, err
}

// Main runs install-hooks and gives its exit code: 1 if a file could not be changed or a probe
// failed, 2 for bad usage.
func Main(args []string, stdout, stderr io.Writer) int {
	var opts options
	parser := kong.Must(&opts, kong.Name("install-hooks"), kong.Writers(stdout, stderr),
		kong.Vars{"version": "install-hooks " + version.Number, "hosts": strings.Join(host.Adapters(), ", ")},
		kong.Description("Wire Belay into your coding agents. To guard every project: install-hooks --global --governance"))
	if _, err := parser.Parse(args); err != nil {
		fmt.Fprintf(stderr, "install-hooks: %v; see install-hooks --help\n", err)
		return 2
	}
	in := &installer{options: opts, stdout: stdout, stderr: stderr}
	if err := in.run(); err != nil {
		in.fail(err)
	}
	if in.failed {
		return 1
	}
	return 0
}
