package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/gitstate"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/host/setup"
	"github.com/belay-hooks/belay/internal/state/config"
)

// settings loads the settings. With an error it still gives what could be read.
func (a *app) settings() (*config.Settings, error) { return a.load(config.Flags{}) }

func (a *app) load(flags config.Flags) (*config.Settings, error) {
	flags.Config, flags.EnvFile = a.Config, a.EnvFile
	return judge.LoadSettings(config.Sources{Flags: flags})
}

// asHooksRead gives the settings that decide on this machine: under the administrator's hooks,
// theirs alone. With an error it still gives what could be read.
func (a *app) asHooksRead() (*config.Settings, error) { return a.loadAsHooks(config.Flags{}) }

func (a *app) loadAsHooks(flags config.Flags) (*config.Settings, error) {
	s, err := a.load(flags)
	if a.Config != "" || !wiredByAdministrator(s) {
		return s, err
	}
	flags.Config, flags.EnvFile = s.ManagedFile, a.EnvFile
	return judge.LoadSettings(config.Sources{Flags: flags})
}

// wiredByAdministrator reports whether this machine has the administrator's hooks, which read no user's file.
func wiredByAdministrator(s *config.Settings) bool {
	_, noProgram := os.Stat(setup.ProgramPath(setup.ManagedPrograms(), setup.Pretool))
	_, noSettings := os.Stat(s.ManagedFile)
	return noProgram == nil && noSettings == nil
}

// state gives the settings to a command that only needs the state folder. A mistake in them must
// not keep anyone from the journal or a snapshot, so it only draws a remark.
func (a *app) state() (*config.Settings, error) {
	s, err := a.settings()
	if err != nil {
		a.remark("%v", err)
	}
	if s.StateDir == "" {
		return nil, errors.New("there is no state folder: set HOME")
	}
	return s, nil
}

// here gives the working folder, and its project: the repository around it, or else the folder itself.
func here(s *config.Settings) (cwd, project string, err error) {
	if cwd, err = os.Getwd(); err != nil {
		return "", "", fmt.Errorf("the working folder is gone: change to the project first (%w)", err)
	}
	cwd = files.Resolve(cwd)
	return cwd, cmp.Or(gitstate.Workspace(cwd, s.Home), cwd), nil
}

func isRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}
