//go:build unix

package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// shape is a kind of call that can be made as large as one likes. It is start, part many times,
// middle, closer as many times, and end. In a part, # is its number.
type shape struct {
	name                             string
	start, part, middle, closer, end string

	tool string // "" for Bash
	json bool   // the text is the tool's input as it stands, not a command

	// The tests have the analyser follow it within times, and refuse it past times.
	within, past int
}

func allShapes() []shape { return slices.Concat(long, deep, explosive, foreign, events) }

// each hands over the text, piece by piece.
func (s shape) each(times int, write func(string)) {
	write(s.start)
	for i := range times {
		write(strings.ReplaceAll(s.part, "#", strconv.Itoa(i)))
	}
	write(s.middle)
	for range times {
		write(s.closer)
	}
	write(s.end)
}

// inJSON gives the shape as the input of its tool.
func (s shape) inJSON() shape {
	if s.json {
		return s
	}
	for _, piece := range []*string{&s.start, &s.part, &s.middle, &s.closer, &s.end} {
		quoted, _ := json.Marshal(*piece) // a string always can be
		*piece = strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(string(quoted[1 : len(quoted)-1]))
	}
	s.start, s.end, s.json = `{"command":"`+s.start, s.end+`"}`, true
	return s
}

// timesIn gives how often the part fits into an event of about size bytes.
func (s shape) timesIn(size int) int {
	s = s.inJSON()
	digits := strconv.Itoa(size / len(s.part+s.closer))
	return size / len(strings.ReplaceAll(s.part, "#", digits)+s.closer)
}

// writeEvent leaves an error for the writer's Flush.
func (s shape) writeEvent(w *bufio.Writer, project string, times int) {
	write := func(text string) { _, _ = w.WriteString(text) }
	write(`{"hook_event_name":"PreToolUse","session_id":"s","tool_use_id":"t","cwd":` + strconv.Quote(project))
	write(`,"tool_name":"` + cmp.Or(s.tool, "Bash") + `","tool_input":`)
	s.inJSON().each(times, write)
	write("}")
}
