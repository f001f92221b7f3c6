package main

import (
	"encoding/json"
	"testing"

	"github.com/belay-hooks/belay/adapter/adaptertest"
)

func TestConformance(t *testing.T) {
	shell := func(command string) []byte {
		native, _ := json.Marshal(map[string]string{"hook": "before_run", "command": command})
		return native
	}
	if err := adaptertest.Check(acme{}, shell, []byte(`{"hook": "lunch"}`)); err != nil {
		t.Error(err)
	}
}
