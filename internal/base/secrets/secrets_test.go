package secrets

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// The keys are made up, and split so that no scanner takes this file for a leak.
const (
	awsKey    = "AKIA" + "2JW7QX4ZR5TN6BVC"
	githubKey = "ghp_" + "k3Jd8sLq0Zx7Vb2Nm5Rt9Wy4Hc6Fg1Pa8Ue3"
	pemLine   = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7"
)

func TestFile(t *testing.T) {
	for want, names := range map[string]string{
		EnvFile:     "/p/.env /p/.env.production /p/prod.env",
		PrivateKey:  "/h/.ssh/id_rsa /h/.ssh/work /p/tls.key /p/server.pem",
		Credentials: "/h/.aws/credentials /h/.npmrc /root/.kube/config /etc/shadow /proc/1/environ",
		"":          "/p/.env.example /h/.ssh/id_rsa.pub /h/.ssh/config /p/tokenizer.go /p/secrets.py /p/.npmrc /p/cert.pem /p/testdata/a.key /etc/passwd",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := File(name, "/h"); got != want {
				t.Errorf("File(%s) = %q, want %q", name, got, want)
			}
		}
	}
}

func TestName(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "GITHUB_TOKEN AWS_SECRET_ACCESS_KEY PGPASSWORD apiKey SECRET_KEY_BASE DB_PASS",
		false: "PWD OLDPWD PATH key MAX_TOKENS TOKEN_FILE SSH_AUTH_SOCK PUBLIC_KEY AWS_ACCESS_KEY_ID",
	} {
		for name := range strings.FieldsSeq(names) {
			if Name(name) != want {
				t.Errorf("Name(%s) is not %v", name, want)
			}
		}
	}
}

func TestFindSkipsExamples(t *testing.T) {
	for text, want := range map[string]int{
		awsKey + " " + githubKey:                   2,
		"-----BEGIN PRIVATE KEY-----\\n" + pemLine: 1,
		"AKIA" + "IOSFODNN7EXAMPLE ghp_" + strings.Repeat("x", 36) + " task-management-dashboard-2 -----BEGIN PRIVATE KEY-----\n...": 0,
	} {
		if got := Find(text); len(got) != want {
			t.Errorf("Find(%q) = %v", text, got)
		}
	}
}

func TestMask(t *testing.T) {
	for text, want := range map[string]string{
		"token=x;rm -rf y":                                                        "token=REDACTED;rm -rf y",
		"PASSWORD='a b;c' run":                                                    "PASSWORD='REDACTED' run",
		"echo 'token='; rm x; echo ''":                                            "echo 'token='; rm x; echo ''",
		`TOKEN="$(cat f)" TOKEN=$A`:                                               `TOKEN="$(cat f)" TOKEN=$A`,
		`curl -H "Authorization: Bearer abc.def" -u me:pw`:                        `curl -H "Authorization: Bearer REDACTED" -u me:REDACTED`,
		`{"api_key": "abc", "a": 1}`:                                              `{"api_key": "REDACTED", "a": 1}`,
		"psql postgres://me:pw@db:5432/a http://host:80/a@b":                      "psql postgres://me:REDACTED@db:5432/a http://host:80/a@b",
		"mysql -pabc; mkdir -p a; run --password abc --other":                     "mysql -pREDACTED; mkdir -p a; run --password REDACTED --other",
		"echo " + githubKey + ">f task-management-dashboard":                      "echo REDACTED>f task-management-dashboard",
		"-----BEGIN PRIVATE KEY-----\n" + pemLine + "\n-----END PRIVATE KEY-----": "-----BEGIN PRIVATE KEY-----\nREDACTED\n-----END PRIVATE KEY-----",
	} {
		if got := Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
}

// shape lists the statements and redirections of shell text, or gives false if it does not parse.
func shape(text string) (string, bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return "", false
	}
	var b strings.Builder
	for node := range syntax.Preorder(file) {
		switch node.(type) {
		case *syntax.Stmt, *syntax.Redirect, *syntax.CmdSubst, *syntax.ParamExp:
			fmt.Fprintf(&b, "%T ", node)
		}
	}
	return b.String(), true
}

func TestMaskingKeepsShellSyntax(t *testing.T) {
	pieces := []string{"token=", "--password ", "Bearer ", awsKey, "x", " ", " ", ";", "|", "&&", ">f", "'", `"`, "$(a)", "$b", "`c`", "\n", `\`, "://u:p@h"}
	random := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		text := "a "
		for range random.IntN(10) {
			text += pieces[random.IntN(len(pieces))]
		}
		before, ok := shape(text)
		if after, _ := shape(Mask(text)); ok && after != before {
			t.Fatalf("%q became %q", text, Mask(text))
		}
	}
}

func FuzzMask(f *testing.F) {
	f.Add(`mysql -p x token="a" -u a:b c://d:e@f -----BEGIN PRIVATE KEY-----\n` + pemLine)
	f.Fuzz(func(t *testing.T, text string) {
		if masked := Mask(text + " " + awsKey); strings.HasSuffix(masked, awsKey) {
			t.Errorf("the key survives in %q", masked)
		}
		Find(text)
	})
}

// draw gives n characters of an alphabet.
func draw(random *rand.Rand, alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

const base62 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789abcdefghijklmnopqrstuvwxyz"

func (f format) alphabet() string {
	if f.traits&upper != 0 {
		return base62[:36]
	}
	return base62
}

func TestEveryFormatIsFoundAtItsShortest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, f := range formats {
		for prefix := range strings.FieldsSeq(f.prefixes) {
			token := prefix + draw(random, f.alphabet(), f.least)
			if got := shapes("= " + token); len(got) != 1 || got[0].Start != 2 || got[0].End != 2+len(token) || got[0].Kind != f.name {
				t.Errorf("%s: got %v", token, got)
			}
			if got := shapes(token[:len(token)-1] + " and on"); len(got) > 0 && got[0].prefix == len(prefix) {
				t.Errorf("%s less one letter: got %v", token, got)
			}
		}
	}
}

func TestStandInKeepsTheShapeAndNothingElse(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, f := range formats {
		for prefix := range strings.FieldsSeq(f.prefixes) {
			size := max(f.most, f.least, 16)
			one, other := prefix+draw(random, f.alphabet(), size), prefix+draw(random, f.alphabet(), size)
			got := StandIn("use " + one + ";")
			if got != StandIn("use "+other+";") {
				t.Errorf("the stand-in %q depends on the value", got)
			}
			if found := shapes(got); len(found) != 1 || found[0].Kind != f.name || len(got) != len(one)+len("use ;") {
				t.Errorf("%s became %q", one, got)
			}
		}
	}
	for text, want := range map[string]string{
		"xoxb-" + "1122334455-998877665544-k3Jd8sLq0Zx7":                  "xoxb-" + "3074185296-307418529630-St4nD1nQz7Wk",
		"PASSWORD='a b;c' run":                                            "PASSWORD='St4nD' run",
		"-----BEGIN PRIVATE KEY-----\\n" + pemLine + "\\nAB==\\n-----END": "-----BEGIN PRIVATE KEY-----\\n" + filler(pemLine) + "\\nSt4n\\n-----END",
	} {
		if got := StandIn(text); got != want {
			t.Errorf("StandIn(%q) = %q, want %q", text, got, want)
		}
	}
}
