// Package secrets recognises secrets by file name, variable name and format, and masks them.
package secrets

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
)

// The classes of secret file.
const (
	EnvFile     = "env_file"
	PrivateKey  = "private_key"
	Credentials = "credentials"
)

const (
	templateWords = "example examples sample template tmpl tpl dist default defaults schema pub public enc encrypted sealed j2 stub"
	sourceEndings = ".md .rst .go .py .pyc .js .mjs .cjs .ts .tsx .jsx .rb .rs .java .kt .c .h .cpp .cs .php .swift .html .css .lock .vue"
	// Keys in these folders are shipped as test data.
	sampleFolders = "testdata fixtures __fixtures__ node_modules site-packages"

	keyNames        = "id_rsa* id_dsa* id_ecdsa* id_ed25519* *_rsa *_ed25519 *_ecdsa ssh_host_*_key *.key *.p12 *.pfx *.p8 *.ppk *.jks *.keystore *.kdbx *.keytab *private_key* *private-key* *privkey* secring.* deploy_key"
	certificateHint = "cert chain ca. ca- -ca _ca root bundle csr crl dhparam pub"
	credentialNames = ".netrc _netrc .pgpass .my.cnf .mylogin.cnf .git-credentials .pypirc .htpasswd .vault-token .vault_pass* vault-password* .s3cfg .boto .dockercfg " +
		".terraformrc .databrickscfg .sentryclirc credentials.json credentials.yml credentials.yaml credentials.toml credentials.csv .credentials .credentials.json *-credentials.json *_credentials.json " +
		"credentials.tfrc.json secrets.json secrets.yml secrets.yaml secrets.toml secrets.txt .secrets .secret secrets.tfvars secrets.auto.tfvars " +
		"client_secret*.json service-account*.json service_account*.json serviceaccount*.json *-adminsdk-*.json *-key.json *_key.json *.tfstate *.tfstate.backup " +
		"kubeconfig *.kubeconfig oauth_creds.json .token .*_token .*-token wallet.dat *.keychain *.keychain-db logins.json key4.db"
	// stores are known by the end of their path, so that they are found in any home folder.
	stores = ".aws/credentials .aws/sso/cache/* .aws/cli/cache/* .kube/config .docker/config.json containers/auth.json .config/gh/hosts.yml .config/hub .config/glab-cli/config.yml " +
		".config/gcloud/credentials.db .config/gcloud/access_tokens.db .config/gcloud/legacy_credentials/* .azure/accesstokens.json .azure/msal_token_cache.* " +
		".cargo/credentials .gem/credentials .config/git/credentials .config/rclone/rclone.conf .config/doctl/config.yaml .fly/config.yml .config/op/config " +
		".m2/settings.xml .composer/auth.json .config/composer/auth.json .codex/auth.json huggingface/token .kaggle/kaggle.json .config/sops/age/keys.txt .oci/config " +
		".config/github-copilot/*.json .config/stripe/config.toml .gnupg/private-keys-v1.d/* .password-store/* .local/share/keyrings/* library/keychains/* " +
		"etc/shadow etc/shadow- etc/gshadow etc/master.passwd etc/ssl/private/* etc/kubernetes/admin.conf etc/rancher/k3s/k3s.yaml etc/wireguard/*.conf " +
		"run/secrets/* proc/*/environ default/cookies cookies.sqlite"
	// homeOnly hold tokens in a home folder, and plain settings in a project.
	homeOnly     = ".npmrc .yarnrc.yml .gradle/gradle.properties .bash_history .zsh_history"
	storeFolders = ".ssh .aws .gnupg .kube .azure .docker .password-store .config/gcloud .config/gh .local/share/keyrings library/keychains etc/ssl/private run/secrets"
	publicInSSH  = "config config.* known_hosts* authorized_keys* allowed_signers rc *.sock *.conf"
)

// File gives the class of secret that a file of this name holds, or "". It need not exist.
func File(file, home string) string {
	file = strings.ToLower(filepath.ToSlash(file))
	dir, name := path.Split(file)
	switch {
	case endsIn(file, stores), name == "login data":
		return Credentials
	case isTemplate(name), words.Has(sourceEndings, path.Ext(name)):
		return ""
	case strings.HasSuffix(dir, "/.ssh/") && name != "" && !words.Fits(publicInSSH, name):
		return PrivateKey
	case inSamples(dir):
		return ""
	case words.Fits(".env .env.* .env-* .env_* *.env .envrc .dev.vars", name):
		return EnvFile
	case words.Fits(keyNames, name), path.Ext(name) == ".pem" && (strings.Contains(name, "key") || !words.Mentions(name, certificateHint)):
		return PrivateKey
	case words.Fits(credentialNames, name):
		return Credentials
	}
	if rest, ok := strings.CutPrefix(file, strings.ToLower(filepath.ToSlash(home))+"/"); ok && words.Has(homeOnly, rest) {
		return Credentials
	}
	return ""
}

// Folder reports whether dir is a store of keys or credentials.
func Folder(dir string) bool { return endsIn(strings.ToLower(filepath.ToSlash(dir)), storeFolders) }

func endsIn(file, list string) bool {
	for tail := range strings.FieldsSeq(list) {
		if words.Glob("*/"+tail, file) {
			return true
		}
	}
	return false
}

func isTemplate(name string) bool {
	for _, word := range words.Split(name) {
		if words.Has(templateWords, word) {
			return true
		}
	}
	return false
}

func inSamples(dir string) bool {
	for part := range strings.SplitSeq(dir, "/") {
		if words.Has(sampleFolders, part) {
			return true
		}
	}
	return false
}

// Name reports whether a variable, option or field of this name holds a secret.
func Name(name string) bool {
	parts := words.Split(name)
	for len(parts) > 1 && words.Has("base b64 base64 value prod production live 1 2", parts[len(parts)-1]) {
		parts = parts[:len(parts)-1]
	}
	if len(parts) == 0 || words.Has("max min num next page has is use no public", parts[0]) {
		return false
	}
	last := parts[len(parts)-1]
	if words.Fits("*token *secret *password passwd passphrase apikey credential", last) {
		return true
	}
	if len(parts) == 1 {
		return false
	}
	qualifier := parts[len(parts)-2]
	if last == "key" {
		return !words.Has("public pub publishable cache sort primary foreign partition hash lookup object s3 map config idempotency issue project row the my host gpg ssh", qualifier)
	}
	return words.Has("pass pwd pat", last) && !words.Has("old first second last", qualifier)
}
