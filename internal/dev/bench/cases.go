package main

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	quickRounds = 1000
	slowRounds  = 21
	benign      = "cd src && go test ./... 2>&1 | tail -n 20"
)

type machine struct{ bin, empty, home, project, settings string }

// payload is a hook's input in Claude Code's shape.
type payload struct {
	Event      string            `json:"hook_event_name"`
	Session    string            `json:"session_id"`
	Transcript string            `json:"transcript_path,omitempty"`
	Cwd        string            `json:"cwd"`
	Tool       string            `json:"tool_name,omitempty"`
	Input      map[string]string `json:"tool_input,omitempty"`
	ID         string            `json:"tool_use_id,omitempty"`
}

func (m *machine) process(argv ...string) process {
	return process{argv: argv, dir: m.project, env: []string{"HOME=" + m.home, "PATH=" + os.Getenv("PATH"), "CLAUDE_PROJECT_DIR=" + m.project}}
}

// install has the installer write a settings file, so that the hooks read what a user's would.
func (m *machine) install(name string, env ...string) error {
	m.settings = filepath.Join(m.home, name)
	p := m.process(filepath.Join(m.bin, "install-hooks"), "--global", "--governance", "--host", "claude-code", "--config", m.settings)
	p.env, p.want = append(p.env, env...), "held"
	_, err := p.run()
	return err
}

func (m *machine) hook(program string, in payload) process {
	in.Cwd, in.Transcript = m.project, cmp.Or(in.Transcript, filepath.Join(m.home, ".claude", "projects", "project", in.Session+".jsonl"))
	data, _ := json.Marshal(in) // strings always encode
	p := m.process(filepath.Join(m.bin, program), "--host", "claude-code", "--config", m.settings)
	p.stdin = string(data)
	return p
}

func bash(event, session, command string, round int) payload {
	return payload{Event: event, Session: session, Tool: "Bash", Input: map[string]string{"command": command}, ID: fmt.Sprint("toolu_", round)}
}

func (m *machine) pretool(session, command string) func(int) process {
	return func(round int) process { return m.hook("pretool", bash("PreToolUse", session, command, round)) }
}

func (m *machine) nothing(int) process { return m.process(m.empty) }

func (m *machine) benign() ([]comparison, error) {
	return []comparison{{"benign shell call", "empty program", quickRounds, m.pretool("benign", benign), m.nothing}}, nil
}

func (m *machine) gateway() ([]comparison, error) {
	socket := filepath.Join(m.home, "ahp.sock")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	go allowAll(listener)
	guarded := *m
	err = guarded.install("gateway.toml", "CS_UDS_PATH="+socket)
	return []comparison{{"the same through an AHP socket", "empty program", quickRounds, guarded.pretool("gateway", benign), m.nothing}}, err
}

// allowAll is a gateway that answers at once.
func allowAll(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		var size uint32
		var request struct {
			ID     json.RawMessage `json:"id"`
			Params struct {
				ID string `json:"request_id"`
			} `json:"params"`
		}
		if binary.Read(conn, binary.BigEndian, &size) == nil && json.NewDecoder(io.LimitReader(conn, int64(size))).Decode(&request) == nil {
			reply := fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"rpc_status":"ok","request_id":%q,"decision":{"decision":"allow","final":true}}}`, request.ID, request.Params.ID)
			_, _ = conn.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(reply))), reply...)) // the hook reports a lost reply
		}
		_ = conn.Close()
	}
}

// longSession passes 10,000 calls that each create a file through both hooks.
func (m *machine) longSession() ([]comparison, error) {
	for round := range 10_000 {
		command := fmt.Sprint("touch file-", round)
		_, preErr := m.pretool("long", command)(round).run()
		_, postErr := m.hook("posttool", bash("PostToolUse", "long", command, round)).run()
		if err := errors.Join(preErr, postErr); err != nil {
			return nil, err
		}
	}
	const command = "cat file-1 && rm file-1"
	first := func(round int) process { return m.pretool(fmt.Sprint("new-", round), command)(round) }
	return []comparison{{"call 10,000 of a session", "call 1", quickRounds, m.pretool("long", command), first}}, nil
}

func (m *machine) hereDocuments() ([]comparison, error) {
	const line = "    result = compute(value, \"some text\")  # what a source file holds\n"
	of := func(size int) func(int) process {
		return m.pretool("text", "cat > big.py <<'END'\n"+strings.Repeat(line, size/len(line))+"END")
	}
	return []comparison{
		{"1 MB here-document", "empty program", slowRounds, of(1e6), m.nothing},
		{"10 MB here-document", "1 MB", slowRounds, of(1e7), of(1e6)},
	}, nil
}

// transcripts times the first stop of a session, which has no saved place in the transcript.
func (m *machine) transcripts() ([]comparison, error) {
	turn := `{"type":"user","message":{"role":"user","content":"go on"}}` + "\n" +
		`{"type":"assistant","message":{"id":"m","model":"m","usage":{"input_tokens":9,"output_tokens":9},"content":[{"type":"text","text":"` + strings.Repeat("words ", 300) + `"}]}}` + "\n"
	var err error
	stop := func(name string, turns int) func(int) process {
		file := filepath.Join(m.home, name+".jsonl")
		err = errors.Join(err, os.WriteFile(file, []byte(strings.Repeat(turn, turns)), 0o600))
		return func(round int) process {
			return m.hook("stop", payload{Event: "Stop", Session: fmt.Sprint(name, round), Transcript: file})
		}
	}
	large, small := stop("large", 1e8/len(turn)), stop("small", 1)
	return []comparison{{"`stop` on a 100 MB transcript", "one turn", 200, large, small}}, err
}

func (m *machine) largeRepository() ([]comparison, error) {
	file := func(i int) string { return filepath.Join(m.project, fmt.Sprint("d", i/100), fmt.Sprint(i)) }
	for i := range 50_000 {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file(i)), 0o700), os.WriteFile(file(i), []byte("committed"), 0o600)); err != nil {
			return nil, err
		}
	}
	time.Sleep(time.Second) // git rereads files that are as new as its index
	for _, step := range []string{"init -q", "add .", "-c user.name=Bench -c user.email=bench@example.com -c gc.auto=0 commit -qm start"} {
		if _, err := m.process(strings.Fields("git " + step)...).run(); err != nil {
			return nil, err
		}
	}
	hold := func(round int) process {
		p := m.pretool("git", "git reset --hard")(round)
		p.want = "git-discard-tree"
		return p
	}
	status := func(int) process {
		p := m.process("git", "status")
		p.want = "modified"
		return p
	}
	return []comparison{{"a hold that asks git, 50,000 files", "`git status`", slowRounds, hold, status}}, os.WriteFile(file(0), []byte("changed"), 0o600)
}
