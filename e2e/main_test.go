//go:build e2e && linux

// Package e2e drives the real agent hosts against a mock model. Run it with "make e2e".
package e2e

import (
	"testing"

	"github.com/belay-hooks/belay/e2e/internal/offline"
)

func TestMain(m *testing.M) { offline.Main(m) }
