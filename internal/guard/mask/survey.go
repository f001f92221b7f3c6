package mask

import (
	"hash/fnv"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/version"
)

// survey lists the secret files of a workspace and its user. It is stored between calls, so that
// most results cost no walk. It holds paths and times, and no text from inside a file.
type survey struct {
	taken time.Time
	top   string // the stamp of the project's folder
	files []string

	// The rest is what came of reading the files when their stamps had this sum.
	sum       string
	wordy     string // for each file "1" if it has a value without a long key, and else "0"
	hasFormer bool   // there are traces of values that have gone
}

const (
	// surveyFormat starts a stored survey. One of another version is taken anew.
	surveyFormat = "belay survey 3"
	// surveyLife is how long a survey is trusted for a result with nothing in it that looks like a secret.
	surveyLife = 30 * time.Second
)

// stored names one of the workspace's records. Other settings, or another release, start afresh.
func (m *Masker) stored(kind string, more ...string) string {
	s := m.settings
	return m.store.File(kind, slices.Concat([]string{version.Number, s.Home}, more, s.Workspaces,
		s.Masking.More.Files, []string{""}, s.Masking.Exempt.Files, s.Masking.Exempt.Variables)...)
}

// save drops a failure, after which the next call does the same work again.
func (m *Masker) save(file, content string) {
	if m.ctx.Err() == nil && m.store.Make() == nil {
		_ = files.Write(file, []byte(content), 0o600)
	}
}

// surveyed brings a survey up to date. The workspace's files come first.
func (m *Masker) surveyed(old survey) survey {
	now := old
	if age := time.Since(old.taken); age < 0 || age >= surveyLife {
		now.taken = time.Now()
	} else if m.effort < thorough && old.top != "" && old.top == stamp(m.project) {
		return old
	}
	now.top, now.files = "", nil
	for _, l := range m.listings() {
		if l.dir == m.project {
			now.top = l.stamp
		}
		now.files = slices.AppendSeq(now.files, l.paths(l.files))
	}
	for _, file := range m.userFiles() {
		if !slices.Contains(now.files, file) {
			now.files = append(now.files, file)
		}
	}
	return now
}

// A stored record is fields, since no path holds a zero byte.
const fieldEnd = "\x00"

func (s survey) encode() string {
	head := []string{surveyFormat, strconv.FormatInt(s.taken.UnixMilli(), 10), s.top, s.sum, s.wordy, strconv.FormatBool(s.hasFormer)}
	return strings.Join(append(head, s.files...), fieldEnd) + recordEnd
}

// recordEnd tells a whole record from one that was cut short.
const recordEnd = fieldEnd + "end"

// readRecord gives the fields of a whole record of this format, or nil.
func readRecord(file, format string) []string {
	if file == "" {
		return nil
	}
	data, _ := files.Read(file, largestFile) // none is an empty one
	text, whole := strings.CutSuffix(string(data), recordEnd)
	if fields := strings.Split(text, fieldEnd); whole && fields[0] == format {
		return fields[1:]
	}
	return nil
}

func loadSurvey(file string) survey {
	fields := readRecord(file, surveyFormat)
	if len(fields) < 5 {
		return survey{}
	}
	taken, _ := strconv.ParseInt(fields[0], 10, 64)
	return survey{taken: time.UnixMilli(taken), top: fields[1], sum: fields[2], wordy: fields[3], hasFormer: fields[4] == "true", files: fields[5:]}
}

// sumOfStamps changes whenever one of the files does. It is "" if one may change unnoticed.
func sumOfStamps(secretFiles []string) string {
	sum := fnv.New64a()
	for _, file := range secretFiles {
		sum.Write([]byte(file + fieldEnd))
		if isSlow(file) {
			continue
		}
		if info, err := os.Stat(file); err == nil {
			changed := stampOf(info)
			if changed == "" {
				return ""
			}
			sum.Write(strconv.AppendInt([]byte(changed), info.Size(), 10))
		}
	}
	return strconv.FormatUint(sum.Sum64(), 36)
}
