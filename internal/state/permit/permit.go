// Package permit lets a person pass one held call, on a host that cannot ask.
//
// A hold leaves a request under a short code. Granting files it under the call's fingerprint, for the
// hook that next sees that call. Each is taken by a rename, of which only one can succeed, so a code
// grants once and a grant passes once, however many processes race.
package permit

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/state/config"
)

// Lifetime is how long a code can be granted, and how long a grant then waits for its call.
const Lifetime = 15 * time.Minute

const (
	formatVersion = 1
	codeLength    = 6
	codeLetters   = "23456789abcdefghjkmnpqrstuvwxyz" // none that look alike
)

// Request is a held call, as the person who may grant it sees it. It holds no secret.
type Request struct {
	Version     int       `json:"v"`
	Code        string    `json:"code"`
	Time        time.Time `json:"time"` // of the hold, and then of the grant
	Fingerprint string    `json:"fingerprint"`

	Host    string `json:"host"`
	Project string `json:"project"`
	Cwd     string `json:"cwd"`
	Tool    string `json:"tool"`
	Input   string `json:"input"`
	// Settings is the user's file that the hook reads, which need not be the default one.
	Settings string `json:"settings"`
	// Holds has a verdict for each part of the call that is held.
	Holds []event.Verdict `json:"holds"`
	// Exceptions are the narrowest rules that would pass the call for good; none if no rule can.
	Exceptions []config.Rule `json:"exceptions,omitempty"`
	Obstacle   string        `json:"obstacle,omitempty"` // why none can
}

// Fingerprint identifies what a call does, where, and why it is held. It leaves out what an agent
// words anew when it repeats a call, such as the description of a command.
func Fingerprint(call event.Call, holds []event.Verdict) string {
	sum, tool := sha256.New(), call.Tool
	if tool.Kind != event.MCP && tool.Kind != event.Other {
		tool.Input = nil
	}
	fmt.Fprintf(sum, "%q %q %q %#v", call.Host, call.Workspace, call.Cwd, tool)
	for _, v := range holds {
		_, _ = io.WriteString(sum, "\x00"+v.Rule+"\x00"+v.Subject)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// Desk keeps the requests and grants.
type Desk struct{ dir string }

// Open names the desk in the state folder. It touches nothing.
func Open(stateDir string) Desk {
	if stateDir == "" {
		return Desk{}
	}
	return Desk{filepath.Join(stateDir, "permits")}
}

var errNoState = errors.New("there is no state folder: set HOME")

// File stores a request and gives its code.
func (d Desk) File(r Request) (string, error) {
	if d.dir == "" {
		return "", errNoState
	}
	files.Sweep(d.dir, "*", 2*Lifetime)
	r.Version, r.Code = formatVersion, newCode()
	return r.Code, write(d.path(r.Code, "held"), r)
}

// newCode gives a name, not a secret: the agent is shown it. So the hooks need not link crypto/rand.
func newCode() string {
	code := make([]byte, codeLength)
	for i := range code {
		code[i] = codeLetters[rand.IntN(len(codeLetters))]
	}
	return string(code)
}

// Find gives the request that waits under a code.
func (d Desk) Find(code string) (Request, error) {
	if d.dir == "" {
		return Request{}, errNoState
	}
	code = strings.ToLower(strings.Trim(code, " `'\".,")) // as copied out of a sentence
	if strings.Trim(code, codeLetters) == "" {
		if r, ok := read(d.path(code, "held")); ok {
			return r, nil
		}
	}
	return Request{}, fmt.Errorf("no held call has the code %q: a code works once, within 15 minutes; have the agent repeat the call", code)
}

// Waiting lists the requests that can still be granted, oldest first.
func (d Desk) Waiting() []Request {
	var waiting []Request
	names, _ := os.ReadDir(d.dir)
	for _, name := range names {
		if code, held := strings.CutSuffix(name.Name(), ".held"); held {
			if r, ok := read(d.path(code, "held")); ok {
				waiting = append(waiting, r)
			}
		}
	}
	slices.SortFunc(waiting, func(a, b Request) int { return a.Time.Compare(b.Time) })
	return waiting
}

// Withdraw uses up a request's code.
func (d Desk) Withdraw(r Request) error {
	if _, ok := claim(d.path(r.Code, "held")); !ok {
		return fmt.Errorf("the code %q has expired or been used; have the agent repeat the call", r.Code)
	}
	return nil
}

// Grant uses up a request's code, and lets its call through once.
func (d Desk) Grant(r Request) error {
	if err := d.Withdraw(r); err != nil {
		return err
	}
	return write(d.path(r.Fingerprint, "granted"), r)
}

// Redeem uses up the grant for a call, if there is one, and gives its code.
func (d Desk) Redeem(fingerprint string) (string, bool) {
	if d.dir == "" {
		return "", false
	}
	r, ok := claim(d.path(fingerprint, "granted"))
	return r.Code, ok && r.Fingerprint == fingerprint
}

func (d Desk) path(name, state string) string {
	return filepath.Join(d.dir, filepath.Base(name)+"."+state)
}

// claim takes the request at path away from every other process.
func claim(path string) (Request, bool) {
	mine := path + "." + newCode() + newCode()
	if os.Rename(path, mine) != nil {
		return Request{}, false
	}
	defer os.Remove(mine)
	return read(mine)
}

func read(path string) (Request, bool) {
	var r Request
	data, err := files.Read(path, 16<<20)
	if err != nil || json.Unmarshal(data, &r) != nil || r.Version != formatVersion {
		return r, false
	}
	age := time.Since(r.Time)
	return r, age > -time.Minute && age <= Lifetime // a date in the future would never expire
}

func write(path string, r Request) error {
	r.Time = time.Now().UTC()
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return files.Write(path, data, 0o600)
}
