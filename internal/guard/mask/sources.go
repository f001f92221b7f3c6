package mask

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host"
)

const (
	smallFile   = 32 << 10
	largestFile = 4 << 20

	// mixedFiles hold plain settings, among which people put tokens.
	mixedFiles = ".npmrc .yarnrc.yml .mcp.json *.tfvars *.tfvars.json local.settings.json local.properties auth.json .flaskenv " +
		"credentials credentials.*"
	// dedicatedFiles hold secrets under any name.
	dedicatedFiles = "secrets secrets.* secret.* .secrets.* *.secret *.secrets *.secrets.* *.token token.txt"
)

// load reads the known values, and indexes them.
func (m *Masker) load(e effort) {
	m.read(e)
	m.index = newIndex(m.values)
}

// read takes the values from their sources, and keeps the workspace's records up to date.
func (m *Masker) read(e effort) {
	s := m.settings
	m.effort = e
	m.known = known{
		seen: map[string]bool{}, wordy: map[string]bool{}, projectName: filepath.Base(m.project),
		moreNames: s.Masking.More.Variables, exemptNames: s.Masking.Exempt.Variables,
	}
	store := m.stored("secret-files")
	old := loadSurvey(store)
	now := m.surveyed(old)
	now.sum = sumOfStamps(now.files)
	changed := now.sum == "" || now.sum != old.sum || len(now.wordy) != len(now.files)
	if changed {
		m.effort = max(e, usual)
	}
	m.onlyWords = m.effort == quick

	var wanted []string
	for i, file := range now.files {
		if !m.onlyWords || now.wordy[i] == '1' {
			wanted = append(wanted, file)
		}
	}
	m.readSources(wanted, m.callFiles(now.files))

	if changed {
		now.wordy = m.wordyAmong(now.files)
	}
	if m.store.Kept() && (changed || now.hasFormer) {
		m.trace(changed)
		now.hasFormer = m.former != nil
	}
	if record := now.encode(); record != old.encode() {
		m.save(store, record)
	}
}

// readSources reads files and the environment. A file that cannot be read adds no value.
func (m *Masker) readSources(surveyed, more []string) {
	// A value that a fixture shares with a real source must count as the real one's.
	var fixtures []string
	for i, file := range slices.Concat(surveyed, more) {
		switch {
		case m.fitsPath(m.settings.Masking.Exempt.Files, file):
			m.exemptFiles, m.wordy[file] = append(m.exemptFiles, file), true
		case places.Within(file, m.project) && isFixture(m.label(file)):
			fixtures = append(fixtures, file)
		default:
			m.readFile(file, i < len(surveyed))
		}
	}
	m.readEnvironment()
	for _, file := range fixtures {
		m.readFile(file, false)
	}
}

func (m *Masker) wordyAmong(secretFiles []string) string {
	flags := bytes.Repeat([]byte{'0'}, len(secretFiles))
	for i, file := range secretFiles {
		if m.wordy[file] {
			flags[i] = '1'
		}
	}
	return string(flags)
}

// isSlow is true of the files that only a thorough search reads.
func isSlow(file string) bool {
	return filepath.Base(filepath.Dir(file)) == ".ssh" || words.Fits("*.pem *.tfstate*", filepath.Base(file))
}

// callFiles gives the secret files beyond the survey: the settings, which may hold a guard's key,
// those that the call names, and the .env of a folder that it works in.
func (m *Masker) callFiles(surveyed []string) (found []string) {
	if m.settings.Guard != "local" {
		found = append(found, m.settings.File)
	}
	if m.effort < thorough {
		return found
	}
	for _, path := range append(m.namedFiles("", nil), m.call.Cwd) {
		if !m.isSecretFile(path) {
			path = filepath.Join(path, ".env")
		}
		if !slices.Contains(surveyed, path) && filepath.IsAbs(path) && isRegular(path) && m.isSecretFile(path) && !m.isDependency(path) {
			found = append(found, path)
		}
	}
	return found
}

// isRegular keeps a pipe from being opened, which would wake its writer.
func isRegular(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular()
}

func (m *Masker) readEnvironment() {
	env := source{known: &m.known, label: "the environment", pairs: make([]pair, len(m.settings.Environ))}
	for i, variable := range m.settings.Environ {
		env.pairs[i].name, env.pairs[i].text, _ = strings.Cut(variable, "=")
	}
	env.gather()
}

func (m *Masker) readFile(file string, surveyed bool) {
	name, limit, slow := filepath.Base(file), int64(largestFile), isSlow(file)
	if m.effort < thorough {
		if limit = smallFile; slow {
			return
		}
	}
	data, err := files.Read(file, limit)
	if err != nil {
		return
	}
	text := strings.ToValidUTF8(files.Text(data), "\ufffd") // as a host passes on stray bytes
	s := source{known: &m.known, label: m.label(file), file: file, pairs: pairsIn(file, text)}
	s.dedicated = words.Fits(dedicatedFiles, name) || inSecretsFolder(file) || m.fitsPath(m.settings.Masking.More.Files, file)
	s.traced = surveyed && !slow && len(data) <= smallFile
	s.gather()
	if strings.Contains(text, "PRIVATE KEY") || strings.Contains(text, "-KEY-") || strings.HasPrefix(text, "PuTTY") {
		s.takeShapes("", text)
	}
}

// label is a file's path as the agent would write it.
func (m *Masker) label(file string) string {
	if inside, err := filepath.Rel(m.project, file); err == nil && places.Within(file, m.project) {
		return filepath.ToSlash(inside)
	}
	if inside, err := filepath.Rel(m.settings.Home, file); err == nil && places.Within(file, m.settings.Home) {
		return "~/" + filepath.ToSlash(inside)
	}
	return filepath.ToSlash(file)
}

func (m *Masker) machine() host.Machine {
	return host.Machine{Home: m.settings.Home, Getenv: m.settings.Getenv}
}

// isSecretFile goes by the name alone.
func (m *Masker) isSecretFile(file string) bool {
	const neverSecret = ".go .js .mjs .cjs .ts .tsx .jsx .py .pyc .rb .rs .java .class .kt .c .h .cc .cpp .hpp .cs .php .swift .vue " +
		".html .css .scss .md .rst .png .jpg .gif .svg .ico .woff .woff2 .map .o .sql .lock .snap .baseline"
	if m.fitsPath(m.settings.Masking.More.Files, file) {
		return true
	}
	name := filepath.Base(file)
	if words.Has(neverSecret, filepath.Ext(name)) || strings.HasSuffix(name, "_history") {
		return false
	}
	// What the folders above the project are called does not matter.
	if inside, ok := strings.CutPrefix(file, m.project+string(filepath.Separator)); ok && m.project != m.settings.Home {
		file = string(filepath.Separator) + inside
	} else if beside, err := filepath.Rel(m.project, file); err == nil && secrets.File(beside, m.settings.Home) != "" {
		return true
	}
	if words.Fits(mixedFiles, name) || words.Fits(dedicatedFiles, name) || inSecretsFolder(file) {
		return secrets.File(file+".env", "") != "" // unless it is a template or a sample
	}
	return host.SecretFile(file, m.machine()) != ""
}

// inSecretsFolder is true of a file such as Compose mounts, which holds one secret and is named after it.
func inSecretsFolder(file string) bool {
	ending := filepath.Ext(file)
	return words.Has("secrets .secrets", filepath.Base(filepath.Dir(file))) && (ending == "" || words.Has(".txt .json .yml .yaml .toml", ending))
}

// fitsPath matches a file against the user's globs: from the home folder, the root or the project,
// or by its name anywhere. A folder's glob takes in all below it.
func (m *Masker) fitsPath(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob, base := m.anchor(glob)
		if base == m.project && !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		inside, err := filepath.Rel(base, file)
		inside = filepath.ToSlash(inside)
		return err == nil && (doublestar.MatchUnvalidated(glob, inside) || doublestar.MatchUnvalidated(glob+"/**", inside))
	})
}

// anchor splits a glob into the folder that it starts from, and the rest.
func (m *Masker) anchor(glob string) (rest, base string) {
	glob = strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/")
	if rest, ok := strings.CutPrefix(glob, "~/"); ok {
		return rest, m.settings.Home
	}
	if filepath.IsAbs(glob) {
		base, rest = doublestar.SplitPattern(glob)
		return rest, filepath.FromSlash(base)
	}
	return glob, m.project
}
