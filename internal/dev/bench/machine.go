package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// machine is a scratch home folder in which one build is installed.
type machine struct{ bin, empty, home, project, settings string }

func newMachine(home, bin, empty string) (*machine, error) {
	m := &machine{home: home, bin: filepath.Join(home, "bin"), empty: filepath.Join(home, "bin", "empty")}
	m.project = filepath.Join(home, "project")
	programs, err := filepath.Glob(filepath.Join(bin, "*"))
	err = errors.Join(err, os.MkdirAll(m.bin, 0o700), copyProgram(empty, m.empty), m.repository(100))
	for _, program := range programs {
		err = errors.Join(err, copyProgram(program, filepath.Join(m.bin, filepath.Base(program))))
	}
	if err != nil {
		return nil, err
	}
	return m, m.install("local.toml")
}

// copyProgram writes a program in one piece, as the installer does. How a file was written decides
// how the system caches it, and that alone moves the time to start it by up to a fifth.
func copyProgram(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o700)
}

// in gives the same machine with another project.
func (m *machine) in(project string) *machine {
	moved := *m
	moved.project = filepath.Join(m.home, project)
	return &moved
}

func (m *machine) file(i int) string {
	return filepath.Join(m.project, fmt.Sprint("d", i/100), fmt.Sprint(i))
}

// repository fills the project with committed files, and the secret file that most projects have.
func (m *machine) repository(files int) error {
	for i := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(m.file(i)), 0o700), os.WriteFile(m.file(i), fmt.Append(nil, "file ", i), 0o600)); err != nil {
			return err
		}
	}
	for name, text := range map[string]string{".gitignore": ".env\n", ".env": "PORT=3000\nAPI_TOKEN=" + "k3Jx9Qm2" + "Vt7Lp4Zr\n"} {
		if err := os.WriteFile(filepath.Join(m.project, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	time.Sleep(time.Second) // git rereads files that are as new as its index
	for _, step := range []string{"init -q", "add .", "-c user.name=Bench -c user.email=bench@example.com -c gc.auto=0 commit -qm start"} {
		if _, err := m.process(strings.Fields("git " + step)...).run(); err != nil {
			return err
		}
	}
	return nil
}

func (m *machine) process(argv ...string) process {
	env := []string{"HOME=" + m.home, "PATH=" + os.Getenv("PATH"), "CLAUDE_PROJECT_DIR=" + m.project}
	return process{argv: argv, dir: m.project, env: env}
}

// install has the installer write a settings file, so that the hooks read what a user's would.
func (m *machine) install(name string, env ...string) error {
	m.settings = filepath.Join(m.home, name)
	p := m.process(filepath.Join(m.bin, "install-hooks"), "--global", "--governance", "--host", "claude-code", "--config", m.settings)
	p.env, p.want = append(p.env, env...), "held"
	_, err := p.run()
	return err
}

// payload is a hook's input in Claude Code's shape.
type payload struct {
	Event      string            `json:"hook_event_name"`
	Session    string            `json:"session_id"`
	Transcript string            `json:"transcript_path,omitempty"`
	Cwd        string            `json:"cwd"`
	Tool       string            `json:"tool_name,omitempty"`
	Input      map[string]string `json:"tool_input,omitempty"`
	Response   map[string]string `json:"tool_response,omitempty"`
	ID         string            `json:"tool_use_id,omitempty"`
}

func (m *machine) hook(program string, in payload) process {
	in.Cwd, in.Transcript = m.project, cmp.Or(in.Transcript, filepath.Join(m.home, ".claude", "projects", "project", in.Session+".jsonl"))
	data, _ := json.Marshal(in) // strings always encode
	p := m.process(filepath.Join(m.bin, program), "--host", "claude-code", "--config", m.settings)
	p.stdin = string(data)
	return p
}

func bash(event, session, command string, round int) payload {
	input := map[string]string{"command": command}
	return payload{Event: event, Session: session, Tool: "Bash", Input: input, ID: fmt.Sprint("toolu_", round)}
}

func (m *machine) pretool(session, command string) func(int) process {
	return func(round int) process { return m.hook("pretool", bash("PreToolUse", session, command, round)) }
}

// posttool follows the pretool of the same call, with a short result.
func (m *machine) posttool(session, command string) func(int) process {
	return func(round int) process {
		in := bash("PostToolUse", session, command, round)
		in.Response = map[string]string{"stdout": strings.Repeat("d0/1:12: TODO: name the cause in this message\n", 10), "stderr": ""}
		p := m.hook("posttool", in)
		p.first = new(m.pretool(session, command)(round))
		return p
	}
}

// nothing is the empty program, given the input of a call.
func (m *machine) nothing(round int) process {
	p := m.pretool("empty", readOnly)(round)
	p.argv = []string{m.empty}
	return p
}
