package secrets

type list = []string

// secretFiles is one row of the tables below. Its patterns are in lower case, and * in them is any text.
type secretFiles struct {
	class string
	tails list // ends of paths, so that a store is found in any home folder
	names list

	hit, miss string // a path of this class, and one like it that holds no secret
}

// stores hold secrets whatever else their path says.
var stores = []secretFiles{
	// Clouds
	{
		class: Credentials,
		tails: list{
			".aws/credentials", ".aws/sso/cache/*", ".aws/cli/cache/*", ".aws/login/cache/*", "gcloud/credentials.db",
			"gcloud/access_tokens.db", "gcloud/legacy_credentials/*", "gcloud/application_default_credentials.json",
			".azure/accesstokens.json", ".azure/msal_token_cache.*", ".azure/service_principal_entries.*", ".oci/config",
			".oci/sessions/*", ".aliyun/config.json", ".bluemix/config.json", "doctl/config.yaml", ".config/hcloud/cli.toml",
			".config/linode-cli", ".config/scw/config.yaml", ".config/openstack/clouds.yaml", ".config/openstack/secure.yaml",
			".vultr-cli.yaml", ".civo.json", ".pulumi/credentials.json",
		},
		hit: "/h/.config/gcloud/credentials.db", miss: "/h/.config/gcloud/active_config",
	},
	// Containers and clusters
	{
		class: Credentials,
		tails: list{
			".kube/config", ".docker/config.json", "containers/auth.json", "helm/registry/config.json", "helm/repositories.yaml",
			".config/argocd/config", ".talos/config", "etc/kubernetes/admin.conf", "etc/kubernetes/super-admin.conf",
			"etc/rancher/k3s/k3s.yaml", "etc/rancher/rke2/rke2.yaml", "rancher/k3s/server/token", "rancher/k3s/server/node-token",
			"run/secrets/*", ".kube/config*", ".kube/*.yaml", ".kube/*.yml", ".kube/*.conf", ".tsh/keys/*", ".cf/config.json",
		},
		hit: "/root/.kube/config", miss: "/h/.docker/daemon.json",
	},
	// Forges
	{
		class: Credentials,
		tails: list{
			"gh/hosts.yml", "github cli/hosts.yml", ".config/hub", "glab-cli/config.yml", ".config/tea/config.yml",
			".config/git/credentials", ".subversion/auth/*", ".config/github-copilot/*.json", ".config/github-copilot/*.db",
			".circleci/cli.yml", ".travis/config.yml", ".config/.jira/.config.yml",
		},
		hit: "c:/users/a/appdata/roaming/github cli/hosts.yml", miss: "/h/.config/gh/config.yml",
	},
	// Package registries
	{
		class: Credentials,
		tails: list{
			".cargo/credentials", ".gem/credentials", ".local/share/gem/credentials", ".m2/settings.xml", ".m2/settings-security.xml",
			".composer/auth.json", ".config/composer/auth.json", "pypoetry/auth.toml", ".nuget/nuget/nuget.config",
			"roaming/nuget/nuget.config", ".config/nuget/nuget.config", ".hex/hex.config", "dart/pub-credentials.json",
			".ivy2/.credentials", ".sbt/.credentials", "python_keyring/keyring_pass.cfg", "uv/credentials/*",
		},
		hit: "/h/.config/pypoetry/auth.toml", miss: "/h/.config/pypoetry/config.toml",
	},
	// Hosted services
	{
		class: Credentials,
		tails: list{
			".fly/config.yml", "com.vercel.cli/auth.json", ".vercel/auth.json", "netlify/config.json", "netlify/config/config.json",
			".wrangler/config/*.toml", ".cloudflared/*.json", ".cloudflared/cert.pem", ".railway/config.json", ".supabase/access-token",
			"configstore/firebase-tools.json", "configstore/snyk.json", ".config/stripe/config.toml", ".twilio-cli/config.json",
			".doppler/.doppler.yaml", "ngrok/ngrok.yml", ".ngrok2/ngrok.yml", ".render/cli.yaml",
			".config/neonctl/credentials.json", ".config/shopify/*", ".modal.toml", "rclone/rclone.conf",
			".mc/config.json", ".expo/state.json", ".config/turso/settings.json", ".convex/config.json", ".sfdx/*@*.json",
			".sfdx/key.json", ".config/atlascli/config.toml", ".jfrog/jfrog-cli.conf*", ".config/hasura/config.json",
			".config/ngrok/*.yml", ".config/flyctl/config.yml", ".config/temporalio/temporal.toml",
		},
		hit: "/h/.local/share/com.vercel.cli/auth.json", miss: "/p/.vercel/project.json",
	},
	// Data and models
	{
		class: Credentials,
		tails: list{
			"huggingface/token", "huggingface/stored_tokens", ".kaggle/kaggle.json", ".config/kaggle/kaggle.json",
			"io.datasette.llm/keys.json", ".snowsql/config", ".snowflake/connections.toml", ".dbt/profiles.yml",
			"postgresql/pgpass.conf", ".pg_service.conf", ".dbeaver/credentials-config.json", "snowflake/config.toml",
			".snowflake/config.toml", ".dvc/config.local", ".continue/config.yaml", ".continue/config.json", "globalstorage/state.vscdb",
		},
		hit: "/h/.cache/huggingface/token", miss: "/h/.cache/huggingface/hub/version.txt",
	},
	// Password managers and wallets
	{
		class: Credentials,
		tails: list{
			".config/op/config", "sops/age/keys.txt", "gnupg/private-keys-v1.d/*", ".gnupg/private-keys-v1.d/*", ".password-store/*",
			".local/share/keyrings/*", ".local/share/kwalletd/*", ".local/share/gopass/stores/*", "bitwarden cli/data.json",
			"bitwarden/data.json", ".lpass/*", ".ethereum/keystore/*", ".config/solana/id.json", ".electrum/wallets/*",
			".foundry/keystores/*",
		},
		hit: "/h/.config/sops/age/keys.txt", miss: "/h/.gnupg/gpg.conf",
	},
	// Browsers
	{
		class: Credentials,
		tails: list{
			"login data", "login data for account", "default/cookies", "network/cookies", "default/web data", "user data/local state",
			"google-chrome/local state", "chrome/local state", "cookies.sqlite", "slack/cookies", "library/cookies/*",
		},
		hit: "/h/.config/google-chrome/default/login data", miss: "/p/docs/cookies",
	},
	// Unix
	{
		class: Credentials,
		tails: list{
			"etc/shadow", "etc/shadow-", "etc/gshadow", "etc/gshadow-", "etc/security/opasswd", "etc/master.passwd",
			"etc/ssl/private/*", "etc/wireguard/*.conf", "etc/networkmanager/system-connections/*", "etc/wpa_supplicant/*.conf",
			"etc/mysql/debian.cnf", "etc/ipsec.secrets", "etc/apt/auth.conf", "etc/apt/auth.conf.d/*", "proc/*/environ",
			"tmp/krb5cc_*", "tailscale/tailscaled.state", ".config/msmtp/config", "etc/openvpn/auth*", "etc/pgbouncer/userlist.txt",
			"jenkins/secrets/*", "gitlab-runner/config.toml", "etc/gitlab/gitlab-secrets.json", "etc/postfix/sasl_passwd",
			"etc/kubernetes/*.conf", "etc/docker/key.json",
		},
		hit: "/proc/1/environ", miss: "/etc/passwd",
	},
	// macOS
	{
		class: Credentials, tails: list{"library/keychains/*", "var/db/dslocal/*", "etc/kcpassword", "var/db/systemkey"},
		hit: "/users/a/library/keychains/login.keychain-db", miss: "/users/a/library/preferences/a.plist",
	},
	// Windows
	{
		class: Credentials,
		tails: list{
			"appdata/*/microsoft/credentials/*", "appdata/*/microsoft/vault/*", "appdata/roaming/microsoft/protect/*",
			"microsoft/usersecrets/*", ".microsoft/usersecrets/*", "appdata/roaming/terraform.rc", "psreadline/consolehost_history.txt",
			"system32/config/sam", "system32/config/security", "ntds/ntds.dit", "panther/unattend.xml", "filezilla/sitemanager.xml",
			"filezilla/recentservers.xml",
		},
		hit: "c:/users/a/appdata/local/microsoft/credentials/ab12", miss: "c:/users/a/appdata/local/temp/a",
	},
}

// namedFiles hold secrets unless they are templates, source code or test data.
var namedFiles = []secretFiles{
	{
		class: EnvFile, names: list{".env", ".env.*", ".env-*", ".env_*", "*.env", ".envrc", ".dev.vars", ".dev.vars.*"},
		hit: "/p/.env.production", miss: "/p/.env.example",
	},
	{
		class: PrivateKey,
		names: list{
			"id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "*_rsa", "*_ed25519", "*_ecdsa", "ssh_host_*_key", "*.key", "*.p12",
			"*.pfx", "*.p8", "*.ppk", "*.jks", "*.keystore", "*.kdbx", "*.keytab", "*private_key*", "*private-key*", "*privkey*",
			"secring.*", "deploy_key",
		},
		hit: "/p/tls.key", miss: "/p/testdata/tls.key",
	},
	// The files in which programs keep a login
	{
		class: Credentials,
		names: list{
			".netrc", "_netrc", ".authinfo", ".pgpass", ".my.cnf", ".mylogin.cnf", ".git-credentials", ".pypirc", ".htpasswd",
			".vault-token", ".vault_pass*", "vault-password*", ".s3cfg", ".passwd-s3fs", ".boto", ".dockercfg", ".terraformrc",
			".databrickscfg", ".sentryclirc", ".smbcredentials", ".msmtprc", ".fetchmailrc", ".edgerc", ".dogrc", ".token", ".*_token",
			".*-token", ".gitcookies", ".cvspass", ".cdsapirc", ".google_authenticator", ".authinfo.gpg", ".rclone.conf", ".pgpass.conf",
		},
		hit: "/h/.git-credentials", miss: "/h/.gitconfig",
	},
	// The names that people and services give to credentials
	{
		class: Credentials,
		names: list{
			"credentials.json", "credentials.yml", "credentials.yaml", "credentials.toml", "credentials.csv", ".credentials",
			".credentials.json", "*-credentials.json", "*_credentials.json", "*_accesskeys.csv", "credentials.tfrc.json",
			"secrets.json", "secrets.yml", "secrets.yaml", "secrets.toml", "secrets.txt", ".secrets", ".secret", "secrets.tfvars",
			"secrets.auto.tfvars", "client_secret*.json", "service-account*.json", "service_account*.json", "serviceaccount*.json",
			"*-adminsdk-*.json", "*-key.json", "*_key.json", "*.tfstate", "*.tfstate.backup", "kubeconfig", "*.kubeconfig",
			"*.publishsettings", "oauth_creds.json", "wallet.dat", "*.keychain", "*.keychain-db", "logins.json", "key3.db", "key4.db",
			"local.settings.json", "key.properties", "keystore.properties", "auth-profiles.json",
		},
		hit: "/p/secrets.yaml", miss: "/p/secrets.py",
	},
}

var (
	// homeOnly hold tokens in a home folder, and plain settings in a project.
	homeOnly = list{
		".npmrc", ".yarnrc", ".yarnrc.yml", ".bunfig.toml", ".gradle/gradle.properties", ".bundle/config", ".bash_history",
		".zsh_history", ".local/share/fish/fish_history", ".psql_history", ".mysql_history", ".rediscli_history", ".mongodb/mongosh/*_history",
		".config/pip/pip.conf", ".pip/pip.conf", ".config/pnpm/rc", ".aider.conf.yml", ".renviron", ".muttrc", ".mbsyncrc",
		".offlineimaprc", ".clasprc.json", ".ossutilconfig", ".dbshell", ".config/exoscale/exoscale.toml", ".config/vultr-cli.yaml",
		".local/share/remmina/*.remmina", ".config/borg/keys/*", ".config/lab/lab.toml", ".config/graphite/user_config", ".b2_account_info",
		".influxdbv2/configs", ".cassandra/cqlshrc", ".odbc.ini", ".clickhouse-client/config.*", ".wakatime.cfg",
		".config/wakatime/.wakatime.cfg", ".config/shell_gpt/.sgptrc", ".config/aichat/config.yaml", ".android/adbkey",
		".fastlane/spaceship/*", ".config/dbt/profiles.yml",
	}
	// settingsFolders are how the path of a program's own folder starts in a home folder. The first that fits counts.
	settingsFolders = list{".config/", ".local/share/", "library/application support/", "appdata/roaming/", "."}
	loginFolders    = list{"credentials", "secrets", "tokens", "accounts"}
	secretWords     = list{"secret", "secrets", "token", "tokens", "credentials", "creds", "password", "passwords", "apikey", "apikeys"}
	loginNames      = list{
		"credentials", "credentials.*", "creds", "creds.*", "auth", "auth.json", "auth.toml", "auth.yml", "auth.yaml",
		"oauth*.json", "token", "token.*", "tokens", "tokens.*", "*_token", "*-token", "*_token.json", "*-token.json", "api_key", "api-key",
		"apikey", "passwd", "password", "secret", "secrets", "cookies.txt", "*.credential", "credstore*", "key.txt", "keys.txt", "account.conf",
		"secrets.*", "vault_pass*", "account_info", "cookie",
	}
	copyEndings  = list{".bak", ".backup", ".old", ".orig", ".save", ".copy"}
	storeFolders = list{
		".ssh", ".aws", ".gnupg", ".kube", ".azure", ".docker", ".oci", ".password-store", ".config/gcloud", ".config/gh",
		".local/share/keyrings", "library/keychains", "etc/ssl/private", "run/secrets", "roaming/gcloud", "roaming/gnupg",
		"microsoft/credentials", "microsoft/protect", ".subversion/auth", ".subversion/auth/*", ".aws/sso/cache", ".aws/cli/cache",
		"gcloud/legacy_credentials",
	}
	publicInSSH = list{"config", "config.*", "known_hosts*", "authorized_keys*", "allowed_signers", "rc", "*.sock", "*.conf"}

	templateWords = list{
		"example", "examples", "sample", "template", "tmpl", "tpl", "dist", "default", "defaults", "schema", "pub", "public", "enc",
		"encrypted", "sealed", "j2", "stub",
	}
	sourceEndings = list{
		".md", ".rst", ".go", ".py", ".pyc", ".js", ".mjs", ".cjs", ".ts", ".tsx", ".jsx", ".rb", ".rs", ".java", ".kt", ".c", ".h",
		".cpp", ".cs", ".php", ".swift", ".html", ".css", ".lock", ".vue",
	}
	// Keys in sampleFolders are shipped as test data.
	sampleFolders    = list{"testdata", "fixtures", "__fixtures__", "node_modules", "site-packages"}
	certificateHints = list{"cert", "chain", "ca.", "ca-", "-ca", "_ca", "root", "bundle", "csr", "crl", "dhparam", "pub"}

	// plainKeys are the words before "key" with which it names no secret.
	plainKeys = list{
		"public", "pub", "publishable", "cache", "sort", "primary", "foreign", "partition", "hash", "lookup", "object", "s3", "map",
		"config", "idempotency", "issue", "project", "row", "the", "my", "host", "gpg", "ssh",
	}
)
