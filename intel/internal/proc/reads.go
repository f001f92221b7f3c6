package proc

import "github.com/belay-hooks/belay/intel/effect"

// Reads tells which files the running statement has read. The zero value starts a separate record.
type Reads struct {
	log   *readLog
	since int
}

type readLog struct {
	count int
	last  map[readPlace]int // the count after each place's latest read
}

type readPlace struct{ machine, path, pattern string }

// FromNow gives the record of a statement that starts now. What it reads counts for those around it too.
func (r Reads) FromNow() Reads {
	if r.log == nil {
		return Reads{log: &readLog{}}
	}
	return Reads{r.log, r.log.count}
}

func (r Reads) add(at effect.Effect) {
	if r.log == nil || at.Unresolved {
		return
	}
	if r.log.last == nil {
		r.log.last = map[readPlace]int{}
	}
	r.log.count++
	r.log.last[readPlace{at.Machine, at.Path, at.Pattern}] = r.log.count
}

// Stream is Write for a file that is opened as its statement starts, as by > or tee. If that
// statement or its pipeline also reads the file, it finds it empty, and the content is lost.
func (p *Proc) Stream(word string, op effect.Op, content string) {
	if log := p.Reads.log; op == effect.Overwrite && log != nil && log.count > p.Reads.since {
		if at := p.Locate(word, true); log.last[readPlace{at.Machine, at.Path, at.Pattern}] > p.Reads.since {
			op, content = effect.Empty, p.Derive(content)
		}
	}
	p.Write(word, op, content)
}
