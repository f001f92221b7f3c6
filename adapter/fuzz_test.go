package adapter_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
)

func FuzzClaudeCode(f *testing.F) { fuzzHost(f, "claude-code", fixtures+"/claude-code") }
func FuzzCodex(f *testing.F)      { fuzzHost(f, "codex", fixtures+"/codex") }
func FuzzGeminiCLI(f *testing.F)  { fuzzHost(f, "gemini-cli", fixtures+"/gemini-cli") }
func FuzzKimiCLI(f *testing.F)    { fuzzHost(f, "kimi-cli", fixtures+"/kimi-cli") }
func FuzzHermes(f *testing.F)     { fuzzHost(f, "hermes", fixtures+"/hermes") }
func FuzzCopilotCLI(f *testing.F) { fuzzHost(f, "copilot-cli", fixtures+"/copilot-cli") }
func FuzzOpenCode(f *testing.F)   { fuzzHost(f, "opencode", fixtures+"/opencode") }
func FuzzCursor(f *testing.F)     { fuzzHost(f, "cursor", fixtures+"/cursor") }
func FuzzMapped(f *testing.F)     { fuzzHost(f, example, filepath.Dir(example)) }

func fuzzHost(f *testing.F, host, seeds string) {
	a := open(f, host)
	paths, _ := filepath.Glob(seeds + "/*.json")
	for _, path := range paths {
		f.Add(read(f, path))
	}
	f.Fuzz(func(t *testing.T, native []byte) {
		call, known := a.Normalize(native)
		if !known {
			return
		}
		if _, err := json.Marshal(call); err != nil {
			t.Fatalf("the call cannot be stored: %v", err)
		}
		a.Reply(call, event.Verdict{Rewrite: &event.Rewrite{Command: "true"}})
		reply := a.Reply(call, event.Verdict{Decision: event.Deny, Subject: call.Tool.Command, Reason: call.Fault})
		if reply.Stdout != "" && !json.Valid([]byte(reply.Stdout)) {
			t.Fatalf("stdout is not JSON: %q", reply.Stdout)
		}
		if a.Blocking(call.Native) && reply.Exit == 0 && reply.Stdout == "" {
			t.Fatalf("a denial is silent: %+v", call)
		}
	})
}

func FuzzMappingFile(f *testing.F) {
	f.Add(read(f, example))
	path, sample := filepath.Join(f.TempDir(), "m.toml"), read(f, filepath.Dir(example)+"/sample.json")
	f.Fuzz(func(t *testing.T, source []byte) {
		if err := os.WriteFile(path, source, 0o600); err != nil {
			t.Fatal(err)
		}
		if a, err := adapter.Open(path); err == nil {
			call, _ := a.Normalize(sample)
			if a.Blocking(call.Native) && a.Reply(call, event.Verdict{Decision: event.Deny}) == a.Reply(call, event.Verdict{}) {
				t.Fatal("a denial looks like an allow")
			}
		}
	})
}
