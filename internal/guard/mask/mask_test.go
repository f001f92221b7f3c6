package mask

import (
	"encoding/base64"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/state/config"
)

// The secrets are made up, and split so that no scanner takes this file for a leak.
const (
	apiKey    = "Zq8vK2mXw7" + "Lp4RtY9bNc"
	otherKey  = "u7Hd3Rk9Wm" + "2Xb5Tq8Ls4"
	githubKey = "ghp_" + "k3Jd8sLq0Zx7Vb2Nm5Rt9Wy4Hc6Fg1Pa8Ue3"
	keyBody   = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7r2Lk9sXw4Tq1\n" +
		"p8Vn3Jd6Yh0Gb5Mz7Cf2Ks9Wx4Lr1Tq8Nv3Hd6Bj0Gy5Pm7Zc2Fk9Sw4Xl1Rt8Qn\nu7Hd3Rk9Wm2Xb5=="
	privateKey = "-----BEGIN PRIVATE" + " KEY-----\n" + keyBody + "\n-----END PRIVATE KEY-----\n"
)

// workspace is a scratch project and home folder.
type workspace struct {
	testing.TB
	home    string
	environ []string
	call    event.Call
}

func newWorkspace(t testing.TB) *workspace { return workspaceIn(t, files.Resolve(t.TempDir())) }

func workspaceIn(t testing.TB, top string) *workspace {
	w := &workspace{TB: t, home: filepath.Join(top, "home"), call: event.Call{Cwd: filepath.Join(top, "shop")}}
	w.environ = []string{"HOME=" + w.home, "USERPROFILE=" + w.home, "PATH=" + os.Getenv("PATH")}
	w.write("README.md", "")
	return w
}

// typical fills the workspace as a web project's would be.
func (w *workspace) typical() *workspace {
	w.write(".env", "NODE_ENV=development\nPORT=3000\nAPI_KEY="+apiKey+"\nDATABASE_URL=postgres://shop:Tr0ub4dor-3x@db:5432/shop\n"+
		"POSTGRES_PASSWORD=postgres\nJWT_SECRET=changeme\nSMTP_PASSWORD='k9$Lm#2p@Qx!'\nSTORAGE_KEY=preferences\n")
	w.write("~/.aws/credentials", "[default]\naws_secret_access_key = "+otherKey+otherKey+"\n")
	w.write("~/.ssh/id_rsa", privateKey)
	w.write("src/cart/cart.go", "")
	w.environ = append(w.environ, "GITHUB_TOKEN="+githubKey, "LANG=C.UTF-8", "TERM=xterm-256color", "SSH_AUTH_SOCK=/tmp/ssh-Xk3j9/agent.41")
	return w
}

func (w *workspace) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(w.home, rest)
	}
	return filepath.Join(w.call.Cwd, name)
}

func (w *workspace) write(name, content string) {
	if err := files.Write(w.path(name), []byte(content), 0o600); err != nil {
		w.Fatal(err)
	}
}

func (w *workspace) commit(paths ...string) {
	commit := strings.Fields("-c user.name=t -c user.email=t@example.com commit -qm start")
	for _, args := range [][]string{{"init", "-q"}, append([]string{"add"}, paths...), commit} {
		git := exec.Command("git", args...)
		git.Dir, git.Env = w.call.Cwd, w.environ
		if out, err := git.CombinedOutput(); errors.Is(err, exec.ErrNotFound) {
			w.Skip("needs git")
		} else if err != nil {
			w.Fatalf("%v: %s", err, out)
		}
	}
}

func (w *workspace) settings() *config.Settings {
	s, err := config.Load(config.Sources{Environ: w.environ, Managed: w.path("~/none")})
	if err == nil {
		s, err = s.ForProject(w.call.Cwd)
	}
	if err != nil {
		w.Fatal(err)
	}
	return s
}

func (w *workspace) masker() *Masker { return New(w.Context(), w.settings(), w.call, true) }

func (w *workspace) masks(text, want string) {
	w.Helper()
	// A long text takes another way through the index.
	for _, rest := range []string{"", strings.Repeat("\n", worthATable/4)} {
		if got, _ := w.masker().Mask(text + rest); got != want+rest {
			w.Errorf("%q became\n%q, want\n%q", text, strings.TrimSuffix(got, rest), want)
		}
	}
}

func (w *workspace) leaves(texts ...string) {
	w.Helper()
	for _, text := range texts {
		w.masks(text, text)
	}
}

func TestKnownValues(t *testing.T) {
	w := newWorkspace(t).typical()
	const key, smtp = "[belay-masked API_KEY from .env]", "[belay-masked SMTP_PASSWORD from .env]"
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for text, want := range map[string]string{
		"\xff a\r\n" + apiKey + "x\x00" + apiKey:            "\xff a\r\n" + key + "x\x00" + key,
		"dial postgres://shop:Tr0ub4dor-3x@db:5432/shop":    "dial postgres://shop:[belay-masked password in DATABASE_URL from .env]@db:5432/shop",
		"wrong password Tr0ub4dor-3x.":                      "wrong password [belay-masked password in DATABASE_URL from .env].",
		"t=" + githubKey:                                    "t=[belay-masked GITHUB_TOKEN from the environment]",
		otherKey + otherKey:                                 "[belay-masked aws_secret_access_key from ~/.aws/credentials]",
		keyBody + "\n":                                      "[belay-masked private key from ~/.ssh/id_rsa]\n",
		"v: " + encode(apiKey) + "\n":                       "v: " + key + "\n",
		"Authorization: Basic " + encode("me:"+apiKey):      "Authorization: Basic " + key,
		`p=k9%24Lm%232p%40Qx!&q k9\$Lm\#2p@Qx\!`:            "p=" + smtp + "&q " + smtp,
		"k9%2524Lm%25232p%2540Qx%2521":                      smtp,
		"=\x1b[01;31m\x1b[KZq\x1b[m\x1b[K" + apiKey[2:]:     "=\x1b[01;31m\x1b[K" + key,
		"API_KEY=" + key + " and " + apiKey[:len(apiKey)/2]: "API_KEY=" + key + " and " + apiKey[:len(apiKey)/2],
	} {
		w.masks(text, want)
	}
	w.leaves("development on port 3000, with postgres; changeme; preferences", "agent at /tmp/ssh-Xk3j9/agent.41")
}

func TestWhatIsASecret(t *testing.T) {
	for _, line := range []string{
		"SECRET_KEY_BASE=%s", "STRIPE_KEY=%s", "MY_KEY=%s", "HMAC=%s",
		"TOKEN_FOR_CI=%s", "API_KEYS=" + otherKey + ",%s", "# OLD_API_KEY=%s", "API_KEY: %s",
		"AUTH_HEADER_VALUE=\"Bearer %s\"", "SENTRY_DSN=https://%s@o1.ingest.sentry.io/2", "ALERT_WEBHOOK_URL=https://hooks.shop.io/a/%s",
		"DSN=shop:%s@tcp(db:3306)/shop", "DB=Server=db;User Id=sa;Password=%s;", "FEED=https://shop.io/feed?access_token=%s&n=1",
		"REDIS_URL=redis://:%s@${HOST}", `CREDS={"type": "a", "client_secret": "%s"}`, "NOTE=\"one\ntwo\"\nPASSWORD=%s",
		"API_KEY=`%s`", "export API_KEY=%s; export A=1", "API_KEY=${API_KEY:-%s}", "SECRET=\"one\n%s\ntwo\"", "APP_KEY=base64:%s",
		"OPENAIKEY=%s", "BASIC_AUTH=admin:%s", "PASSWORD=" + base64.StdEncoding.EncodeToString([]byte(apiKey)),
	} {
		w := newWorkspace(t)
		w.write(".env", strings.Replace(line, "%s", apiKey, 1))
		if masked, _ := w.masker().Mask("got " + apiKey + "!"); !strings.HasPrefix(masked, "got [belay-masked ") || !strings.HasSuffix(masked, " from .env]!") {
			t.Errorf("with %s: %s", line, masked)
		}
	}
	for _, line := range []string{
		"API_KEY=your-api-key-here", "API_KEY=<paste it>", "API_KEY=xxxxxxxxxxxx", "API_KEY=${OTHER_KEY}", "DB_PASSWORD=password123", "TOKEN=development",
		"TOKEN_TTL=86400000", "TOKEN_URL=https://login.shop.io/token", "PRIVATE_KEY=./keys/server.pem", "API_KEY=/run/secrets/api", "AUTH=keycloak",
		"NEXT_PUBLIC_API_KEY=" + apiKey, "KEY_ID=" + apiKey, "GIT_SHA=3f9a2c71b8d04e6f", "TENANT=0b6f1c0e-5d0a-4c4e-9a57-3f1d2b7c8e90", "GPG_KEY=A035C8C19219BA82",
		"URL=http://shop.io:8080/users/me@home", "URL=amqp://guest:guest@localhost", "SECRET_NAME=prod/shop/api-2", "MAX_TOKENS=200000",
		"TOKENIZER=cl100k_base_v2x", "API_KEY=not-a-real-key",
	} {
		w := newWorkspace(t)
		w.write(".env", line)
		_, value, _ := strings.Cut(line, "=")
		w.leaves("got " + value)
	}
}

func TestWeakValuesOnlyInAPasswordsPlace(t *testing.T) {
	w := newWorkspace(t)
	w.write(".env", "DB_USER=warehouse\nDB_PASSWORD=warehouse\nADMIN_PASS=5432\nAPP_SECRET=swordfish\n")
	w.leaves("the warehouse listens on :5432", "DB_USER=warehouse", "swordfishes")
	w.masks(`DB_PASSWORD=warehouse "password": "5432"`, `DB_PASSWORD=[belay-masked DB_PASSWORD from .env] "password": "[belay-masked ADMIN_PASS from .env]"`)
	w.masks("bad login: swordfish", "bad login: [belay-masked APP_SECRET from .env]")
}

func TestFormats(t *testing.T) {
	for name, content := range map[string]string{
		"a/b/c/prod.env":                    "\xef\xbb\xbf\tTOKEN = \"%s\"\r\n",
		".npmrc":                            "//registry.shop.io/:_authToken=%s",
		"config/master.key":                 "%s\n",
		"secrets.toml":                      "[mail]\nrelay = '%s'",
		"secrets/db.txt":                    "%s\n",
		"secret.ini":                        "[db]\npassword:%s",
		"credentials.yaml":                  "db:\n  password: >-\n    %s\n",
		"credentials.yml":                   "tokens:\n  - \"%s\"\n",
		"credentials.toml":                  "password = \"\"\"\n%s\"\"\"",
		"a/credentials.csv":                 "sep=;\nUser;Password\nme;%s",
		"a/.env":                            "PORT=1\rTOKEN=%s\rA=1\r",
		"prod.tfvars":                       `db_password = "%s"`,
		"credentials.csv":                   "Access key ID,Secret access key\r\nA,%s\r\n",
		"~/.netrc":                          "machine shop.io login me password %s",
		"~/.pgpass":                         "db:5432:*:me:%s\n",
		"~/.m2/settings.xml":                "<server>\n  <password>%s</password>\n</server>",
		"~/.config/gh/hosts.yml":            "github.com:\n    oauth_token: %s\n",
		"~/.kube/config":                    "users:\n- name: me\n  user:\n    token: %s\n",
		"~/.vault-token":                    "%s",
		"~/.gem/credentials":                "---\n:rubygems_api_key: %s\n",
		"~/.aws/sso/cache/3f.json":          `{"accessToken": "%s"}`,
		"~/.local/share/opencode/auth.json": `{"a": {"key": "%s"}}`,
		"~/.codex/auth.json":                `{"tokens": {"refresh_token": "%s"}}`,
	} {
		w := newWorkspace(t)
		w.write(name, strings.Replace(content, "%s", apiKey, 1))
		if masked, found := w.masker().Mask("got " + apiKey); len(found) != 1 || found[0].Source != name || masked != "got "+found[0].Mask() {
			t.Errorf("with %s: %s", name, masked)
		}
	}
	w := newWorkspace(t)
	w.write(".env", "\xff\xfe"+strings.Join(strings.Split("TOKEN="+apiKey+"\r\n", ""), "\x00")+"\x00")
	w.masks(apiKey, "[belay-masked TOKEN from .env]")
}

func TestShapes(t *testing.T) {
	w := newWorkspace(t)
	for text, want := range map[string]string{
		"use " + githubKey + ".": "use [belay-masked GitHub token].",
		privateKey:               strings.Replace(privateKey, keyBody, "[belay-masked private key]", 1),
		"https://x-access-token:" + apiKey + "@shop.io/a":             "https://x-access-token:[belay-masked password in a URL]@shop.io/a",
		"https://" + apiKey + otherKey + "@shop.io/a":                 "https://[belay-masked token in a URL]@shop.io/a",
		"amqp://a:S3cr3t,pw;x@mq/":                                    "amqp://a:[belay-masked password in a URL]@mq/",
		"+ login --password " + apiKey + " -v":                        "+ login --password [belay-masked password] -v",
		"xoxb-" + "123456789012-1234567890123-" + apiKey:              "[belay-masked Slack token]",
		"mysql://root:s3cr3t-Pw@db/a":                                 "mysql://root:[belay-masked password in a URL]@db/a",
		"> Authorization: Bearer " + apiKey + "\r\n":                  "> Authorization: Bearer [belay-masked authorization header]\r\n",
		`["DB_PASSWORD=` + apiKey + `","A=1"]`:                        `["DB_PASSWORD=[belay-masked DB_PASSWORD]","A=1"]`,
		"k: " + base64.StdEncoding.EncodeToString([]byte(privateKey)): "k: [belay-masked private key]",
	} {
		w.masks(text, want)
	}
	w.leaves(
		"AKIA"+"IOSFODNN7EXAMPLE", "ghp_"+strings.Repeat("x", 36), "sk-fading-circle-with-a-long-name", "npm_package_devDependencies_typescriptEslintParserPlugin",
		"postgres://user:password@localhost/db", "https://${USER}:${TOKEN}@host", "http://host:8080/a@b",
		"http://localhost:3000?to=me@shop.io", "docker://alpine:3.18.4@sha256:3f9a", "sk-ssh-ed25519-cert-v01@openssh.com",
		"Authorization: Bearer $TOKEN", "jdbc:sqlserver://db:1433;user=me@shop.io", "the password "+apiKey,
		"Authorization: Bearer YOUR_ACCESS_TOKEN_HERE", `const apiKey = process.env.STRIPE_API_KEY_V2`, "password = readPasswordFromStdin2(prompt)",
		`"-----BEGIN PRIVATE KEY-----" + base64EncodedKeyMaterial + "-----END PRIVATE KEY-----"`,
		`"integrity": "sha512-`+strings.Fields(keyBody)[1]+`=="`, "cache key: 3f9a2c71b8d04e6f3f9a2c71b8d04e6f", `"nextPageToken": "`+apiKey+`"`,
		strings.ReplaceAll(privateKey, "PRIVATE", "PUBLIC"),
	)
}

func TestFixturesStayOnceCommitted(t *testing.T) {
	w := newWorkspace(t)
	text := githubKey + " " + privateKey + apiKey + " dev-only-signing-words"
	w.write("auth_test.go", githubKey+" "+otherKey)
	w.write("testdata/key.pem", privateKey)
	w.write(".env.test", "API_KEY="+apiKey)
	w.write(".env.example", "SECRET=dev-only-signing-words")
	w.write(".env", "SECRET=dev-only-signing-words\nTOKEN="+otherKey)
	w.write("main.go", "sk-"+apiKey+otherKey[:9])
	w.call.Tool.Command = "cat auth_test.go testdata/key.pem"
	w.commit("README.md")
	if _, found := w.masker().Mask(text); len(found) != 4 {
		t.Errorf("before the commit, only these are masked: %v", found)
	}
	w.commit(".")
	w.leaves(text)
	w.masks(otherKey, "[belay-masked TOKEN from .env]")
	w.write(".env.test", "")
	w.masks("sk-"+apiKey+otherKey[:9], "[belay-masked model API key]")
}

func TestADependencyExcusesOnlyWhatItHolds(t *testing.T) {
	w := newWorkspace(t)
	w.write("node_modules/octo/README.md", githubKey)
	w.leaves("node_modules/octo/README.md:3:" + githubKey)
	w.write("~/go/pkg/mod/tls/server.key", privateKey)
	w.call.Tool.Command = "cat ~/go/pkg/mod/tls/server.key"
	w.leaves(privateKey)
	w.call.Tool.Command = "cat node_modules/octo/README.md; ./leak"
	w.masks(githubKey+" sk-"+apiKey, githubKey+" [belay-masked model API key]")
}

func FuzzMask(f *testing.F) {
	f.Add("k9$Lm#2p\\", `a\\u00e9%2 `+privateKey[:60])
	w := newWorkspace(f)
	s := w.settings()
	f.Fuzz(func(t *testing.T, value, text string) {
		value = "x" + strings.TrimSpace(value) + apiKey
		for _, name := range []string{".env", "a.json", "netrc", "pgpass", "a.csv", "a"} {
			pairsIn(name, text)
		}
		m := New(t.Context(), s, w.call, false)
		m.load(thorough)
		source{known: &m.known, pairs: []pair{{"PASSWORD", text}}}.gather()
		source{known: &m.known}.add("PASSWORD", value)
		m.index = newIndex(m.values)
		if masked, _ := m.Mask(text + value + text); strings.Contains(masked, value) {
			t.Errorf("%q survives in %q", value, masked)
		}
	})
}
