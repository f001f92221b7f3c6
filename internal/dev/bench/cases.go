package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
)

const (
	quickRounds = 1000
	slowRounds  = 21
	readOnly    = "cd d0 && grep -rn TODO 1 2 | head -n 20"
	mayWrite    = "cd d0 && go test ./... 2>&1 | tail -n 20"
)

func (m *machine) start() ([]comparison, error) {
	return []comparison{
		{"`pretool`, read-only shell call", "empty program", quickRounds, m.pretool("pre", readOnly), m.nothing},
		{"`posttool`, the same call", "empty program", quickRounds, m.posttool("post", readOnly), m.nothing},
	}, nil
}

func (m *machine) versus(other *machine) []comparison {
	return []comparison{
		{"`pretool`, read-only shell call", "the other build", quickRounds, m.pretool("a", readOnly), other.pretool("a", readOnly)},
		{"`posttool`, the same call", "the other build", quickRounds, m.posttool("b", readOnly), other.posttool("b", readOnly)},
	}
}

func (m *machine) gitStatus(want string) func(int) process {
	return func(int) process {
		p := m.process("git", "status", "--porcelain")
		p.want = want
		return p
	}
}

// mayWrite times the hooks around a call that gets a checkpoint, with nothing new to save.
func (m *machine) mayWrite() ([]comparison, error) {
	m = m.in("thousand")
	return []comparison{
		{"`pretool`, a call that may write, 1,000 files", "`git status`", 200, m.pretool("c", mayWrite), m.gitStatus("")},
		{"`posttool`, the same call", "`git status`", 200, m.posttool("d", mayWrite), m.gitStatus("")},
	}, m.repository(1000)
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
	return []comparison{{"a read-only call through an AHP socket", "empty program", quickRounds, guarded.pretool("gateway", readOnly), m.nothing}}, err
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
			const form = `{"jsonrpc":"2.0","id":%s,"result":{"rpc_status":"ok","request_id":%q,"decision":{"decision":"allow","final":true}}}`
			reply := fmt.Sprintf(form, request.ID, request.Params.ID)
			_, _ = conn.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(reply))), reply...)) // the hook reports a lost reply
		}
		_ = conn.Close()
	}
}

// longSession passes 10,000 calls that each create a file through both hooks.
func (m *machine) longSession() ([]comparison, error) {
	for round := range 10_000 {
		command := fmt.Sprint("touch file-", round)
		if _, err := m.posttool("long", command)(round).run(); err != nil {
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
	m = m.in("large")
	if err := m.repository(50_000); err != nil {
		return nil, err
	}
	hold := func(round int) process {
		p := m.pretool("git", "git reset --hard")(round)
		p.want = "git-discard-tree"
		return p
	}
	asksGit := comparison{"a hold that asks git, 50,000 files", "`git status`", slowRounds, hold, m.gitStatus(" M ")}
	return []comparison{asksGit}, os.WriteFile(m.file(0), []byte("changed"), 0o600)
}
