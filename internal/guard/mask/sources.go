package mask

import (
	"hash/fnv"
	"io/fs"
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

	// homeFiles are the credential files that are read, by their path in the home folder.
	homeFiles = ".aws/credentials .aws/config .boto .netrc _netrc .pgpass .my.cnf .git-credentials .npmrc .yarnrc.yml .pypirc " +
		".env .env.local .secrets .vault-token .s3cfg " +
		".databrickscfg .sentryclirc .terraformrc .terraform.d/credentials.tfrc.json .docker/config.json .kube/config " +
		".cargo/credentials.toml .cargo/credentials .gem/credentials .gradle/gradle.properties .m2/settings.xml .composer/auth.json " +
		".kaggle/kaggle.json .fly/config.yml .pulumi/credentials.json .cache/huggingface/token .huggingface/token " +
		".azure/msal_token_cache.json .azure/accessTokens.json .aws/sso/cache/*.json .aws/cli/cache/*.json .ssh/*"
	// configFiles are those in the user's folder of settings.
	configFiles = "gh/hosts.yml hub glab-cli/config.yml git/credentials gcloud/application_default_credentials.json " +
		"gcloud/legacy_credentials/*/adc.json containers/auth.json composer/auth.json rclone/rclone.conf doctl/config.yaml " +
		"stripe/config.toml netlify/config.json sops/age/keys.txt github-copilot/*.json pypoetry/auth.toml"
	// fileVariables name a credential file that lies elsewhere.
	fileVariables = "AWS_SHARED_CREDENTIALS_FILE GOOGLE_APPLICATION_CREDENTIALS KUBECONFIG NETRC PGPASSFILE NPM_CONFIG_USERCONFIG"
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

// read takes the values from their sources. A file that cannot be read adds none.
func (m *Masker) read(e effort) {
	s := m.settings
	m.effort = e
	m.known = known{
		seen: map[string]bool{}, contents: fnv.New32a(), projectName: filepath.Base(m.project),
		moreNames: s.Masking.More.Variables, exemptNames: s.Masking.Exempt.Variables,
	}
	store := m.stored("secret-files")
	old := loadSurvey(store)
	now := m.surveyed(old)

	// A value that a fixture shares with a real source must count as the real one's.
	var fixtures []string
	for i, file := range slices.Concat(now.files, m.callFiles(now.files)) {
		switch {
		case m.fitsPath(s.Masking.Exempt.Files, file):
			m.exemptFiles = append(m.exemptFiles, file)
		case places.Within(file, m.project) && isFixture(m.label(file)):
			fixtures = append(fixtures, file)
		default:
			m.readFile(file, i < len(now.files))
		}
	}
	m.readEnvironment()
	for _, file := range fixtures {
		m.readFile(file, false)
	}
	if now.traced = m.trace(old.traced); !now.equal(old) {
		m.save(store, now.encode())
	}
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
		if !slices.Contains(surveyed, path) && filepath.IsAbs(path) && m.isSecretFile(path) && isRegular(path) {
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
	name, limit := filepath.Base(file), int64(largestFile)
	slow := filepath.Base(filepath.Dir(file)) == ".ssh" || words.Fits("*.pem *.tfstate*", name)
	if m.effort == quick {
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
	if s.traced = surveyed && !slow && len(data) <= smallFile; s.traced {
		m.contents.Write(data)
	}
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
	} else if secrets.File(name, m.settings.Home) != "" {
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

// userFiles finds the credential files outside the workspace, and those that the settings name by their path.
func (m *Masker) userFiles() (found []string) {
	s := m.settings
	add := func(base, glob string) {
		if filepath.IsAbs(base) {
			found = append(found, expand(base, glob)...)
		}
	}
	for _, glob := range s.Masking.More.Files {
		if rest, base := m.anchor(glob); base != m.project || !strings.Contains(rest, "**") {
			add(base, rest)
		}
	}
	// One listing spares a look for each of the many that are not there.
	addPresent := func(base, globs string) {
		present := entriesOf(base, -1)
		for glob := range strings.FieldsSeq(globs) {
			first, _, _ := strings.Cut(glob, "/")
			if slices.ContainsFunc(present, func(entry fs.DirEntry) bool { return entry.Name() == first }) {
				add(base, glob)
			}
		}
	}
	addPresent(s.Home, homeFiles)
	addPresent(filepath.Dir(filepath.Dir(places.Config(s.Home, s.Getenv))), configFiles)
	for _, facts := range host.All() {
		folders := facts.Folders(m.machine())
		if facts.Data != "" {
			folders = append(folders, filepath.Join(s.Home, facts.Data))
		}
		for _, folder := range folders {
			if _, err := os.Stat(folder); err != nil {
				continue
			}
			for _, glob := range facts.Logins {
				add(folder, glob)
			}
		}
	}
	for name := range strings.FieldsSeq(fileVariables) {
		found = append(found, slices.DeleteFunc(filepath.SplitList(s.Getenv(name)), func(file string) bool { return !filepath.IsAbs(file) })...)
	}
	return slices.DeleteFunc(found, func(file string) bool {
		return filepath.Base(filepath.Dir(file)) == ".ssh" && secrets.File(file, s.Home) == ""
	})
}

// expand gives the files below base that fit a glob.
func expand(base, glob string) []string {
	if !strings.ContainsAny(glob, `*?[{\`) {
		file := filepath.Join(base, glob)
		if info, err := os.Stat(file); err != nil {
			return nil
		} else if !info.IsDir() {
			return []string{file}
		}
		glob += "/*"
	}
	literal, glob := doublestar.SplitPattern(glob)
	base = filepath.Join(base, literal)
	if _, err := os.Stat(base); err != nil {
		return nil
	}
	found, _ := doublestar.Glob(os.DirFS(base), glob, doublestar.WithFilesOnly(), doublestar.WithNoFollow()) // what cannot be listed adds no file
	for i, inside := range found {
		found[i] = filepath.Join(base, inside)
	}
	return found
}
