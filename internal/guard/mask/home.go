package mask

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/host"
)

const (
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
)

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
