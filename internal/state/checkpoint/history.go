package checkpoint

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
	"strings"
)

// searchHistory clears the suspects that a stash, a recent commit or the tip of a ref holds.
func (r *repository) searchHistory() {
	searched := map[string]bool{}
	for _, source := range [...]struct {
		list    string
		parents []string // a stash keeps the index and the untracked files in its second and third parent
	}{
		{"--walk-reflogs --max-count=3 HEAD", nil},
		{"--walk-reflogs --max-count=20 refs/stash", []string{"^3", "^2"}},
		{"--no-walk --ignore-missing ORIG_HEAD HEAD~1", nil},
		{"--no-walk --max-count=20 --branches --remotes --tags", nil},
		{"--walk-reflogs --skip=3 --max-count=20 HEAD", nil},
	} {
		if r.remaining() == 0 {
			return
		}
		commits, _ := r.git(strings.Fields("rev-list " + source.list + " --")...).Output()
		for commit := range strings.FieldsSeq(string(commits)) {
			for _, parent := range append([]string{""}, source.parents...) {
				if !searched[commit+parent] && !r.clearInBulk(commit+parent) {
					r.versions(commit+parent, func(s *suspect, o object) { s.cleared = o.is(s.From) })
				}
				searched[commit+parent] = true
			}
		}
	}
}

// remaining drops the suspects that were cleared, and counts the others.
func (r *repository) remaining() int {
	r.suspects = slices.DeleteFunc(r.suspects, func(s *suspect) bool { return s.cleared })
	return len(r.suspects)
}

// clearInBulk clears the suspects whose content a commit has at any path, from its list of ids
// alone. It reports false, and does nothing, if they are so few that asking for each is quicker.
func (r *repository) clearInBulk(commit string) bool {
	const few = 200
	if r.remaining() <= few {
		return false
	}
	list := r.git("ls-tree", "-r", commit) // with no -z, git quotes a name that has a line break
	out, err := list.StdoutPipe()
	if err != nil || list.Start() != nil {
		return true
	}
	for lines := bufio.NewScanner(out); lines.Scan(); {
		_, rest, _ := bytes.Cut(lines.Bytes(), []byte(" blob "))
		id, _, isBlob := bytes.Cut(rest, []byte("\t"))
		if isBlob && r.byID == nil {
			r.nameSuspects(len(id))
		}
		for _, s := range r.byID[string(id)] {
			s.cleared = true
		}
	}
	_ = out.Close()
	_ = list.Wait() // without an answer, git holds nothing
	return true
}

// nameSuspects works out the ids, of this many digits, that git would give the suspects, with either line ending.
func (r *repository) nameSuspects(digits int) {
	sum := sha1.New()
	if digits == hex.EncodedLen(sha256.Size) {
		sum = sha256.New()
	}
	r.byID = make(map[string][]*suspect, len(r.suspects))
	for _, s := range r.suspects {
		content, ok := r.w.readForComparing(r.ctx, s.From)
		if !ok {
			continue
		}
		forms := [][]byte{content}
		if bytes.Contains(content, []byte("\r\n")) {
			forms = append(forms, bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
		}
		for _, form := range forms {
			id := blobID(sum, form)
			r.byID[id] = append(r.byID[id], s)
		}
	}
}

func blobID(sum hash.Hash, content []byte) string {
	sum.Reset()
	_, _ = sum.Write(fmt.Appendf(nil, "blob %d\x00", len(content))) // a hash takes all
	_, _ = sum.Write(content)
	return hex.EncodeToString(sum.Sum(nil))
}
