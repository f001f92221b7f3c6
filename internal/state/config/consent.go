package config

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
)

// This file keeps what a person has consented to: a pause, and projects' files.

const (
	consentVersion = 1
	// LongestPause is the most that one pause may last.
	LongestPause = 24 * time.Hour
)

// ManagedOnly reports whether these are the settings of a hook that the administrator wired,
// which reads no user's file.
func (s *Settings) ManagedOnly() bool { return s.File == s.ManagedFile }

// ConsentDir is the folder of the records, or "". It lies beside the user's file, which a hook's entry
// names, and not in the state folder, which a repository can move to where it has forged some.
func (s *Settings) ConsentDir() string {
	file := s.File
	if s.ManagedOnly() {
		account, err := user.Current()
		if err != nil {
			return ""
		}
		file = places.Config(account.HomeDir, func(string) string { return "" })
	}
	if !filepath.IsAbs(file) {
		return ""
	}
	return filepath.Join(filepath.Dir(file), "belay-consent")
}

func (s *Settings) readConsent(name string, record any) bool {
	dir := s.ConsentDir()
	if dir == "" {
		return false
	}
	data, err := files.Read(filepath.Join(dir, name), maxFileSize)
	return err == nil && json.Unmarshal(data, record) == nil
}

func (s *Settings) writeConsent(name string, record any) error {
	dir := s.ConsentDir()
	if dir == "" {
		return errors.New("there is no folder for the settings: set HOME")
	}
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return files.Write(filepath.Join(dir, name), append(data, '\n'), 0o600)
}

// dropConsent reports whether there was such a record.
func (s *Settings) dropConsent(name string) (bool, error) {
	dir := s.ConsentDir()
	if dir == "" {
		return false, nil
	}
	err := os.Remove(filepath.Join(dir, name))
	if files.Missing(err) {
		return false, nil
	}
	return err == nil, err
}

const pauseName = "pause.json"

type pauseRecord struct {
	Version int       `json:"v"`
	Until   time.Time `json:"until"`
}

// PauseForbidden says why no pause is possible, or is "". An administrator who fixed the mode has
// forbidden it too, unless allow_pause stands beside that.
func (s *Settings) PauseForbidden() string {
	switch mode := s.Origin("mode"); {
	case !s.AllowPause:
		return fmt.Sprintf("allow_pause = false at %s forbids a pause", s.Origin("allow_pause"))
	case s.Mode == Enforce && mode.Layer == Managed && s.Origin("allow_pause").Layer != Managed:
		return fmt.Sprintf(`the administrator's mode = "enforce" at %s forbids a pause`, mode)
	}
	return ""
}

// PausedUntil gives the end of the pause that is in force now. It reads the disk each time.
func (s *Settings) PausedUntil() (time.Time, bool) {
	var r pauseRecord
	if !s.readConsent(pauseName, &r) || r.Version != consentVersion || s.PauseForbidden() != "" {
		return time.Time{}, false
	}
	if left := time.Until(r.Until); left <= 0 || left > LongestPause {
		return time.Time{}, false
	}
	return r.Until, true
}

// Pause lifts the local verdicts for a while, and gives the end of that.
func (s *Settings) Pause(span time.Duration) (time.Time, error) {
	if why := s.PauseForbidden(); why != "" {
		return time.Time{}, errors.New(why)
	}
	if span <= 0 || span > LongestPause {
		return time.Time{}, errors.New(`a pause lasts between a moment and 24h; to stop holding for good, set mode = "observe"`)
	}
	until := time.Now().Add(span).UTC()
	return until, s.writeConsent(pauseName, pauseRecord{consentVersion, until})
}

// Resume ends a pause, and reports whether one was in force.
func (s *Settings) Resume() (bool, error) {
	_, paused := s.PausedUntil()
	_, err := s.dropConsent(pauseName)
	return paused, err
}

type trustRecord struct {
	Version int    `json:"v"`
	Path    string `json:"path"`
	SHA256  string `json:"sha256"`
}

// trust gives the record that accepts the file as it was read, and its name. A link to a trusted
// file from another project is not trusted, so only the folder's links are resolved.
func (f ProjectFile) trust() (name string, r trustRecord) {
	path := filepath.Join(files.Resolve(filepath.Dir(f.Path)), filepath.Base(f.Path))
	return "trust-" + digest([]byte(path))[:32] + ".json", trustRecord{consentVersion, path, f.Digest()}
}

// Digest is the SHA-256 of the file's content.
func (f ProjectFile) Digest() string { return digest(f.content) }

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// TrustForbidden says why no project's file can be trusted, or is "". Where the administrator's hooks
// take no exception from the user, they take none from a project either, unless allow_trust says so.
func (s *Settings) TrustForbidden() string {
	switch origin := s.Origin("allow_trust"); {
	case !s.AllowTrust:
		return fmt.Sprintf("allow_trust = false at %s lets a project's file only tighten", origin)
	case s.ManagedOnly() && origin.Layer != Managed:
		return fmt.Sprintf("the administrator's hooks let a project's file only tighten, unless %s has allow_trust = true", s.ManagedFile)
	}
	return ""
}

// Trusting gives settings under which every project's file counts as trusted, to try out its examples.
func (s *Settings) Trusting() *Settings {
	trusting := *s
	trusting.trustsAll = true
	return &trusting
}

func (s *Settings) lookUpTrust() {
	var stored trustRecord
	if s.trustsAll {
		s.Project.Trusted = true
	} else if name, present := s.Project.trust(); s.readConsent(name, &stored) && s.TrustForbidden() == "" {
		s.Project.Trusted, s.Project.lapsed = stored == present, stored != present
	}
}

// Trust accepts the project's file at the content that [Settings.ForProject] read.
func (s *Settings) Trust() error {
	if why := s.TrustForbidden(); why != "" {
		return errors.New(why)
	}
	return s.writeConsent(s.Project.trust())
}

// Distrust takes [Settings.Trust] back, and reports whether there was anything to take.
func (s *Settings) Distrust() (bool, error) {
	name, _ := s.Project.trust()
	return s.dropConsent(name)
}
