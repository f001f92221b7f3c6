package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"os/user"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/version"
	"github.com/belay-hooks/belay/internal/host/setup"
	"github.com/belay-hooks/belay/internal/state/config"
)

// identity is the part of a diagnosis by which those of many machines are told apart and compared.
type identity struct {
	Time     time.Time         `json:"time"`
	Machine  string            `json:"machine"`
	User     string            `json:"user"`
	System   string            `json:"system"`
	Versions map[string]string `json:"versions"` // by program; "" for one that does not tell
	// Policy covers the user's and the managed settings, so it is the same in every folder.
	Policy        string `json:"policy_hash"`
	ProjectPolicy string `json:"project_policy_hash,omitempty"` // with the project's file on top
}

func identify(ctx context.Context, s, inProject *config.Settings) identity {
	id := identity{
		Time: time.Now().UTC().Truncate(time.Second), System: runtime.GOOS + "/" + runtime.GOARCH,
		Versions: programVersions(ctx, s), Policy: s.PolicyHash(),
	}
	id.Machine, _ = os.Hostname() // it stays empty where the system has none
	if account, err := user.Current(); err == nil {
		id.User = account.Username
	}
	if inProject.Project.Path != "" {
		id.ProjectPolicy = inProject.PolicyHash()
	}
	return id
}

// programVersions asks each installed program, since an upgrade may have left some behind.
func programVersions(ctx context.Context, s *config.Settings) map[string]string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	dir := places.Programs(s.Home)
	if s.ManagedOnly() {
		dir = setup.ManagedPrograms()
	}
	versions := map[string]string{"belay": version.Number}
	for _, name := range append(setup.HookPrograms(), "install-hooks", "bridge") {
		path := setup.ProgramPath(dir, name)
		if _, err := os.Stat(path); err != nil {
			continue
		}
		versions[name] = ""
		if setup.Replaced(path) {
			continue // it is not ours to run, and the probe says so
		}
		if out, err := exec.CommandContext(ctx, path, "--version").Output(); err == nil {
			versions[name] = brief(strings.TrimPrefix(string(out), name))
		}
	}
	return versions
}

// strayVersions names the programs whose version is not this one's.
func (id identity) strayVersions() []string {
	var notices []string
	for _, name := range slices.Sorted(maps.Keys(id.Versions)) {
		if v := id.Versions[name]; v != "" && v != version.Number {
			const notice = "%s has version %s and belay %s: run install-hooks of the one that you want"
			notices = append(notices, fmt.Sprintf(notice, name, v, version.Number))
		}
	}
	return notices
}
