package forward

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// notice is what a command reads and a webhook gets. Its secrets are masked.
type notice struct {
	Version int       `json:"v"`
	Event   string    `json:"event"`
	Text    string    `json:"text"` // one line for a person, made when it is sent
	ID      string    `json:"id"`   // of the journal's entry
	Time    time.Time `json:"time"`
	Machine string    `json:"machine,omitempty"`
	Host    string    `json:"host,omitempty"`
	Session string    `json:"session,omitempty"`
	Project string    `json:"project,omitempty"`
	Tool    string    `json:"tool,omitempty"`
	Input   string    `json:"input,omitempty"`

	Verdict string `json:"verdict,omitempty"`
	Rule    string `json:"rule,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Code    string `json:"code,omitempty"` // for `belay allow`

	Lost     []string `json:"lost,omitempty"`
	Snapshot string   `json:"snapshot,omitempty"`
}

const noticeVersion, maxLost = 1, 100

// eventOf gives "" for an entry of which nobody is to be notified.
func eventOf(s *config.Settings, e journal.Entry) string {
	switch on := s.Remote.Notify.On; {
	case len(e.Lost) > 0 && slices.Contains(on, config.OnLoss):
		return config.OnLoss
	case e.Kind == journal.Decision && e.Held() && !e.Observed && slices.Contains(on, config.OnHold):
		return config.OnHold
	}
	return ""
}

func noticeOf(event string, e journal.Entry) notice {
	masked := journal.Masked
	n := notice{
		Version: noticeVersion, Event: event, ID: e.ID, Time: cmp.Or(e.Time, time.Now().UTC()),
		Host: masked(e.Host), Session: masked(e.Session), Project: masked(e.Project), Tool: masked(e.Tool), Input: masked(e.Input),
		Verdict: e.Verdict, Rule: masked(e.Rule), Reason: masked(e.Reason), Code: e.Code, Snapshot: e.Snapshot,
	}
	n.Machine, _ = os.Hostname()
	for _, path := range e.Lost[:min(len(e.Lost), maxLost)] {
		n.Lost = append(n.Lost, masked(path))
	}
	return n
}

// line has all that an agent or a server chose between backticks, where a chat acts on none of it.
func (n notice) line() string {
	call := quoted(cmp.Or(n.Input, n.Tool, "a call"))
	where := ""
	if n.Project != "" {
		where = " in " + quoted(n.Project)
	}
	if n.Event == config.OnLoss {
		return fmt.Sprintf("Belay saw %s lose work%s: %s. See: belay log %s", call, where, quoted(strings.Join(n.Lost, ", ")), n.ID)
	}
	did := "refused"
	if n.Verdict == "ask" {
		did = "held"
	}
	return fmt.Sprintf("Belay %s %s%s: %s. See: belay log %s", did, call, where, quoted(n.Reason), n.ID)
}

func quoted(text string) string {
	const limit = 300
	oneLine := strings.Join(strings.Fields(words.Cut(text, limit)), " ")
	return "`" + strings.ReplaceAll(words.Plain(oneLine), "`", "'") + "`"
}
