package config

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host"
)

// defaultSocket is where a gateway listens unless it is told otherwise.
const defaultSocket = "/tmp/clawsentry.sock"

// Address gives the gateway's socket, or else its URL.
func (a AHP) Address() (socket, url string) {
	switch {
	case a.URL != "":
		return "", a.URL
	case a.Socket != "" || a.Host == "" && a.Port == 0:
		return cmp.Or(a.Socket, defaultSocket), ""
	}
	host := strings.Trim(a.Host, "[]")
	if host == "" || net.ParseIP(host).IsUnspecified() { // the gateway's own setting may say "every address"
		host = "127.0.0.1"
	}
	return "", "http://" + net.JoinHostPort(host, strconv.Itoa(cmp.Or(a.Port, 8080)))
}

// impliedGuard is the guard that the other settings select when none is named. Half of DashClaw's
// settings select it too, so that the other half is missed.
func (s *Settings) impliedGuard() string {
	switch r := s.Remote; {
	case r.DashClaw.URL != "":
		return "dashclaw"
	case r.AHP.Socket != "" || r.AHP.URL != "":
		return "ahp"
	case r.DashClaw.Key != "" && !s.strayKey():
		return "dashclaw"
	}
	return "local"
}

// strayKey reports whether the environment brings a key to settings files that do not ask for one.
func (s *Settings) strayKey() bool {
	exists := func(path string) bool { _, err := os.Stat(path); return err == nil }
	layer := s.Origin("dashclaw.api_key").Layer
	return layer != User && layer != Managed && (exists(s.File) || exists(s.ManagedFile))
}

// checkRemote runs once every layer is applied. It may add to s.Notices.
func (s *Settings) checkRemote() error {
	s.checkFrameworks()
	missing := func(key, variable string) error {
		return fmt.Errorf("the dashclaw guard needs %s in %s, or the variable %s", key, cmp.Or(s.File, "the settings"), variable)
	}
	switch r := s.Remote; {
	case s.Guard == "dashclaw" && r.DashClaw.URL == "":
		return missing("dashclaw.url", "DASHCLAW_BASE_URL")
	case s.Guard == "dashclaw" && r.DashClaw.Key == "":
		return missing("dashclaw.api_key", "DASHCLAW_API_KEY")
	case s.Guard == "ahp" && !r.AHP.Enabled && !s.LocalRules:
		return s.Origin("ahp.enabled").Errorf("ahp.enabled = false with local_rules = false would guard nothing")
	case s.Guard == "ahp" && !r.AHP.Enabled:
		off := s.Origin("ahp.enabled").Errorf("the gateway is switched off, so only the embedded rules apply")
		s.Notices = append(s.Notices, off.Error())
	case s.Guard == "ahp" && r.AHP.Port > 65535:
		return s.Origin("ahp.port").Errorf("ahp.port must be at most 65535")
	case s.Guard == "local" && s.Origin("guard").Layer == Default && (r.AHP.Host != "" || r.AHP.Port != 0):
		s.Notices = append(s.Notices, `the gateway's HTTP address is set and not used: set guard = "ahp", or BELAY_GUARD=ahp`)
	}
	if warning := s.PlainHTTP(); warning != "" {
		s.caution(warning)
	}
	return nil
}

func (s *Settings) caution(text string) {
	s.Notices, s.Remote.Cautions = append(s.Notices, text), append(s.Remote.Cautions, text)
}

// checkFrameworks lets ClawSentry's variables hold names that Belay has no hooks for, since the
// gateway shares them. A hook that is called still guards.
func (s *Settings) checkFrameworks() {
	usable := func(variable, name string) bool {
		if host.Called(name) != nil || filepath.Ext(name) != "" {
			return true
		}
		if name != "a3s-code" && name != "openclaw" { // these have a bridge in place of hooks
			s.caution(fmt.Sprintf("%s names the unknown framework %q, which is ignored%s", variable, words.Cut(name, 60),
				words.Hint(name, host.Adapters())))
		}
		return false
	}
	if strings.HasPrefix(s.Origin("host").Name, "CS_FRAMEWORK") && !usable("CS_FRAMEWORK", s.Host) {
		s.Host = defaults().Host
		delete(s.origins, "host")
	}
	if strings.HasPrefix(s.Origin("enabled_hosts").Name, "CS_ENABLED_FRAMEWORKS") {
		for _, name := range s.EnabledHosts {
			usable("CS_ENABLED_FRAMEWORKS", name)
		}
	}
}

// PlainHTTP is a warning if the guard is on another machine and reached without TLS, and else "".
func (s *Settings) PlainHTTP() string {
	var address string
	switch s.Guard {
	case "dashclaw":
		address = s.Remote.DashClaw.URL
	case "ahp":
		_, address = s.Remote.AHP.Address()
	default:
		return ""
	}
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" || places.IsLoopback(u.Hostname()) {
		return ""
	}
	return "the guard at " + u.Host + " is reached over plain HTTP, so its key and every call cross the network unencrypted: use https"
}

// remoteWait is the time that a remote guard adds to a decision, approvals included.
func (s *Settings) remoteWait() time.Duration {
	const longest = 24 * time.Hour
	switch a, d := s.Remote.AHP, s.Remote.DashClaw; s.Guard {
	case "ahp":
		return min(max(a.ApprovalTimeout, 3*a.Deadline), longest)
	case "dashclaw":
		return min(d.ApprovalTimeout+min(d.Timeout, time.Hour)*time.Duration(1+min(d.Retries, 10)), longest)
	}
	return 0
}
