// Bench times Belay's programs as whole processes, each interleaved with its baseline so that a
// busy machine slows both. It runs in a scratch home folder, and no judged command is ever run.
//
// Usage: bench [-against BIN-FOLDER] [-only TEXT] BIN-FOLDER EMPTY-PROGRAM
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	against := flag.String("against", "", "also compare the hooks with those of another build, in this `folder`")
	only := flag.String("only", "", "run only the groups whose name has this `text`")
	if flag.Parse(); flag.NArg() != 2 {
		log.Fatal("usage: bench [-against BIN-FOLDER] [-only TEXT] BIN-FOLDER EMPTY-PROGRAM")
	}
	if err := run(flag.Arg(0), flag.Arg(1), *against, *only); err != nil {
		log.Fatal("bench: ", err)
	}
}

// group is a set of comparisons that are prepared together.
type group struct {
	name    string
	prepare func() ([]comparison, error)
}

func run(bin, empty, against, only string) error {
	top, err := os.MkdirTemp("", "belay-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(top)
	m, err := newMachine(filepath.Join(top, "this"), bin, empty)
	if err != nil {
		return err
	}
	groups := []group{
		{"start", m.start}, {"write", m.mayWrite}, {"gateway", m.gateway}, {"session", m.longSession},
		{"text", m.hereDocuments}, {"transcript", m.transcripts}, {"git", m.largeRepository},
	}
	if against != "" {
		other, err := newMachine(filepath.Join(top, "that"), against, empty)
		if err != nil {
			return err
		}
		groups = append([]group{{"start against", func() ([]comparison, error) { return m.versus(other), nil }}}, groups...)
	}
	if info, err := os.Stat(filepath.Join(m.bin, "pretool")); err == nil {
		fmt.Printf("pretool is %.1f MB on disk\n\n", float64(info.Size())/1e6)
	}
	fmt.Print(tableHead)
	for _, g := range groups {
		if !strings.Contains(g.name, only) {
			continue
		}
		comparisons, err := g.prepare()
		for _, c := range comparisons {
			err = errors.Join(err, c.report())
		}
		if err != nil {
			return err
		}
	}
	return nil
}
