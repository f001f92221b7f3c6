package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/host/edit"
	"github.com/belay-hooks/belay/internal/state/config"
)

// settingsPath is Belay's own settings file, as the entries name it.
func (in *installer) settingsPath() string {
	if in.Managed {
		return places.Managed()
	}
	if path, err := filepath.Abs(in.Config); in.Config != "" && err == nil {
		return path
	}
	return places.Config(in.at.Home, in.at.Getenv)
}

func (in *installer) sources(environ []string) config.Sources {
	src := config.Sources{Environ: environ, Creating: true, Flags: config.Flags{
		Config: in.staged(in.settingsPath()), EnvFile: in.EnvFile, AgentID: in.AgentID, Mode: in.Mode, Guard: in.Guard,
	}}
	if in.Managed { // it is read as the user's file, which flags may change
		src.Managed = absentFile(src.Config)
	}
	return src
}

func absentFile(beside string) string { return beside + ".absent" }

// settingsChange is what is to become of Belay's settings file.
type settingsChange struct {
	content []byte   // nil if it stays as it is
	keys    []string // those that change in a file that exists
}

// planSettings makes the file from the settings in force. Of one that exists it changes only what
// the flags name, and what --migrate brings along.
func (in *installer) planSettings(targets []target) (change settingsChange, err error) {
	src := in.sources(os.Environ())
	if in.Migrate {
		if src, err = in.migrated(src, targets); err != nil {
			return change, err
		}
	}
	content, err := files.Read(src.Config, 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		if in.settings, err = judge.LoadSettings(src); err == nil {
			change.content, err = in.public(in.settings.Render(), nil)
		}
		return change, err
	}
	doc, parseErr := edit.Parse(edit.TOML{}, content)
	if err == nil && parseErr == nil {
		if change.keys, err = in.amend(doc, src); err != nil {
			return change, err
		}
	}
	if len(change.keys) == 0 {
		in.settings, err = judge.LoadSettings(src)
		return change, err
	}
	if in.settings, err = loadContent(doc.Bytes(), src); err == nil {
		change.content, err = in.public(doc.Bytes(), change.keys)
	}
	return change, err
}

// migrated adds the Python hooks' settings to src, and selects their guard unless one is in use.
func (in *installer) migrated(src config.Sources, targets []target) (config.Sources, error) {
	old, err := in.inherit(targets)
	if err != nil || old.guard == "" {
		return src, err
	}
	current, _ := judge.LoadSettings(src)
	src.Environ = slices.Concat(old.fromFiles, src.Environ, old.fromEntries)
	if current.Guard != "local" || in.Guard != "" {
		return src, nil
	}
	src.Guard = old.guard
	if _, err := judge.LoadSettings(unlocked(src)); err != nil {
		cause := strings.ReplaceAll(err.Error(), absentFile(src.Config), src.Config)
		return src, fmt.Errorf("cannot keep the Python hooks' settings: %s "+
			"(or give --env-file, or --guard local to do without the server)", cause)
	}
	return src, nil
}

// unlocked gives src as it would be with no settings file, so that the environment counts in full.
func unlocked(src config.Sources) config.Sources {
	src.Config, src.Managed = absentFile(src.Config), absentFile(src.Config)
	return src
}

func (in *installer) amend(doc *edit.Doc, src config.Sources) (keys []string, err error) {
	given, _ := judge.LoadSettings(unlocked(src)) // what counts is whether the amended file loads
	spelled, err := edit.Parse(edit.TOML{}, given.Render())
	if err != nil {
		return nil, err
	}
	for _, v := range given.Values() {
		path := edit.Keys(v.Key)
		// A guard that was just named needs its address, which the environment can no longer give.
		needed := v.Layer == config.Environment && doc.Get(path...) == nil &&
			(in.Migrate && src.Guard != "" || path[0] == src.Guard)
		value := spelled.Get(path...)
		named := v.Layer == config.Flag || v.Layer == config.EnvFile
		differs := value != nil && fmt.Sprint(value) != fmt.Sprint(doc.Get(path...))
		if !differs || !named && !needed {
			continue
		}
		if err := doc.Set(path, value); err != nil {
			return nil, fmt.Errorf("%s: %w", src.Config, err)
		}
		keys = append(keys, v.Key)
	}
	return keys, nil
}

// loadContent gives the settings as they would be if the file held content.
func loadContent(content []byte, src config.Sources) (*config.Settings, error) {
	src.Content = content
	return judge.LoadSettings(src)
}

// public keeps the credentials that this run was given out of the administrator's file, which
// every account reads. Changed lists the keys that it set, and is nil for a new file.
func (in *installer) public(content []byte, changed []string) ([]byte, error) {
	if !in.Managed {
		return content, nil
	}
	doc, err := edit.Parse(edit.TOML{}, content)
	for _, v := range in.settings.Values() {
		if err == nil && v.Value == "(set)" && (changed == nil || slices.Contains(changed, v.Key)) {
			way := "in their own settings"
			if len(v.Variables) > 0 {
				way = "as " + v.Variables[0]
			}
			in.warn("%s is a credential, so it is left out of the managed settings; give it to each user %s", v.Key, way)
			err = doc.Delete(edit.Keys(v.Key))
		}
	}
	if err != nil {
		return nil, err
	}
	return doc.Bytes(), nil
}

// writeSettings shows no diff on a dry run, since the file may hold credentials.
func (in *installer) writeSettings(change settingsChange) error {
	for _, notice := range in.settings.Notices {
		in.warn("warning: %s", notice)
	}
	if change.content == nil {
		return nil
	}
	path := in.staged(in.settingsPath())
	if !in.DryRun {
		if err := in.write(path, change.content); err != nil {
			return err
		}
	}
	if len(change.keys) > 0 {
		in.say("%s %s in %s", in.did("set", "set"), strings.Join(change.keys, ", "), path)
	} else {
		in.say("%s %s (guard: %s, mode: %s)", in.did("created", "create"), path, in.settings.Guard, in.settings.Mode)
	}
	return nil
}
