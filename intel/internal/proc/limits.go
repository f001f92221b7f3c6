package proc

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Limits of one analysis. Past any of them the call has an unknown effect, which is held. They
// are far above what a model can write in one reply, and docs/security.md states them.
const (
	MaxText    = 16 << 20 // bytes in one value or stream
	maxScript  = 1 << 20  // bytes in a file that is read as code
	maxTasks   = 16 << 20 // bytes in a Makefile or its kin
	maxPath    = 32 << 10 // bytes in one path
	maxPattern = 1024     // bytes in a path from its first wildcard on
	maxFolders = 2048     // names in one path
	maxDepth   = 24       // programs and scripts started by one another
	maxEffects = 10_000
	maxGlob    = 100_000 // folder entries looked at for wildcards

	// All work is charged to one of these or to value.MaxBuilt, so that they bound its time and memory.
	maxPieces = 400_000 // words and signs of code that is parsed
	maxSteps  = 200_000 // statements, words, programs and paths, with loops unrolled
)

// What one step buys. A step takes about two microseconds.
const (
	searchedPerStep = 128  // bytes that are searched for secrets, or matched against a pattern
	decodedPerStep  = 8    // bytes that become maps and lists
	scannedPerStep  = 2048 // bytes that are only compared or copied
)

// stepsToJudgePattern is for the policy, which holds a change by pattern against every place that it guards.
const stepsToJudgePattern = 100

// budget is what an analysis has spent.
type budget struct {
	pieces, steps, entries int

	nextLook int // the step at which the deadline is looked at again
	stopped  bool
}

// Step charges one step and size bytes to the budget, and reports whether the analysis goes on.
func (p *Proc) Step(size int) bool {
	p.steps++
	return p.Charge(size)
}

// Steps charges n steps, and reports whether the analysis goes on.
func (p *Proc) Steps(n int) bool {
	p.steps += n
	return p.Charge(0)
}

// Search charges for going through size bytes with a pattern.
func (p *Proc) Search(size int) bool { return p.Steps(size / searchedPerStep) }

// Scan charges for comparing or copying size bytes that are not kept.
func (p *Proc) Scan(size int) bool { return p.Steps(size / scannedPerStep) }

// Charge is Step for work that is only text.
func (p *Proc) Charge(size int) bool {
	p.Built += size
	switch {
	case p.stopped:
	case p.steps > maxSteps || p.Full:
		p.Stop("it takes more than 200,000 steps to follow")
	case size > MaxText:
		p.Stop("it builds a text of more than 16 MiB")
	case p.Built > value.MaxBuilt:
		p.Stop("it builds more than 96 MiB of text")
	case p.steps >= p.nextLook:
		if p.nextLook = p.steps + 256; p.ctx.Err() != nil {
			p.Stop("it takes too long to follow")
		}
	}
	return !p.stopped
}

// Parse charges for code that is about to be parsed, and reports whether it may be. A syntax tree
// takes some hundred bytes for each word or sign.
func (p *Proc) Parse(code string) bool {
	inWord := false
	for i := 0; i < len(code) && p.pieces <= maxPieces; i++ {
		c := code[i]
		letter := c >= 0x80 || c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
		if c != ' ' && c != '\t' && (!letter || !inWord) {
			p.pieces++
		}
		inWord = letter
	}
	if p.pieces > maxPieces {
		p.Stop("its code has more than 400,000 words and signs")
	}
	return p.Scan(len(code))
}

// Decode charges for JSON, TOML or the like that is about to be decoded, and reports whether it may be.
func (p *Proc) Decode(text string) bool {
	deepest := words.Depth(text)
	if deepest > words.MaxDepth {
		p.Stop("its data is nested too deeply")
	}
	return p.Steps(len(text) / decodedPerStep * (1 + deepest/16))
}

// Parsed gives the words and signs that have been charged so far.
func (w *World) Parsed() int { return w.pieces }

// Append gives text+more. A text that is appended to again and again is not copied each time.
func (p *Proc) Append(text, more string) string {
	const short = 1024
	switch {
	case text == "" || more == "":
		return text + more
	case len(text)+len(more) > MaxText:
		p.Charge(len(text) + len(more))
		return text
	case len(text) < short:
		p.Step(len(text) + len(more))
		return text + more
	}
	at := slices.IndexFunc(p.growing[:], func(b *strings.Builder) bool { return b != nil && b.String() == text })
	if at < 0 {
		at = len(p.growing) - 1
		p.growing[at] = &strings.Builder{}
		p.growing[at].WriteString(text)
		p.Charge(len(text))
	}
	b := p.growing[at]
	copy(p.growing[1:], p.growing[:at]) // the latest comes first
	p.growing[0] = b
	b.WriteString(more)
	p.Step(len(more))
	return b.String()
}

// Stop ends the analysis at a limit.
func (p *Proc) Stop(why string) {
	p.Limit(why)
	p.stopped = true
}

// Limit records that part of the call is past a limit, and so was not judged.
func (p *Proc) Limit(why string) {
	if !p.stopped {
		p.record(effect.Effect{Kind: effect.Unknown, Op: effect.Limit, Detail: why})
	}
}

// Stopped reports whether the analysis has ended at a limit.
func (w *World) Stopped() bool { return w.stopped }
