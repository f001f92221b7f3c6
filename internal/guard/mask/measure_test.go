package mask

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/words"
)

var realText = flag.String("text", "", "measure the false masks in these folders, which are separated as in PATH")

// eachText visits the text files below the folders of -text.
func eachText(visit func(path, text string)) {
	for _, root := range filepath.SplitList(*realText) {
		_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, _ fs.DirEntry, _ error) error {
			if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && info.Size() < 32<<20 {
				if data, _ := os.ReadFile(path); utf8.Valid(data) && !bytes.Contains(data, []byte{0}) {
					visit(path, string(data))
				}
			}
			return nil
		})
	}
}

// TestFalseMasks reads each file as an agent would, and takes every mask in published code for a false one.
// It also lists what is masked where nothing says which file the text comes from.
func TestFalseMasks(t *testing.T) {
	if *realText == "" {
		t.Skip("needs real text: make measure-masking")
	}
	w := newWorkspace(t).typical()
	var size, masks, blind int
	s := w.settings()
	eachText(func(path, text string) {
		size += len(text)
		w.call.Tool = event.Tool{}
		hits := New(t.Context(), s, w.call, true).hits(text)
		for _, h := range hits {
			t.Logf("%s: %s: %q", path, h.kind, words.Cut(text[max(h.start-30, 0):h.end], 90))
		}
		if blind += len(hits); len(hits) > 0 {
			w.call.Tool = event.Tool{Kind: event.Read, Paths: []string{path}}
			if left := len(New(t.Context(), s, w.call, true).hits(text)); left > 0 {
				masks += left
				t.Logf("%s: %d of those although it is named", path, left)
			}
		}
	})
	t.Logf("%d masks in %d MB; %d where the file is not named", masks, size/1e6, blind)
	if masks*10e6 > size {
		t.Error("that is more than one in 10 MB")
	}
}

const (
	digits  = "0123456789"
	capital = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnum   = digits + capital + "abcdefghijklmnopqrstuvwxyz"
	hexes   = digits + "abcdef"
	urlSafe = alnum + "-_"
)

type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 15))} }

func (d dice) draw(alphabet string, n int) string {
	letters, text := []rune(alphabet), make([]rune, n)
	for i := range text {
		text[i] = letters[d.IntN(len(letters))]
	}
	return string(text)
}

func pick[T any](d dice, items ...T) T { return items[d.IntN(len(items))] }

// password is one of the kinds of value that people and machines choose.
func (d dice) password() string {
	word := func() string {
		return pick(d, "maple", "orbit", "tiger", "velvet", "harbor", "quartz", "lantern", "copper")
	}
	switch d.IntN(7) {
	case 0:
		return d.draw(hexes, pick(d, 16, 32, 40, 64))
	case 1:
		return d.draw(alnum+"+/", 42) + "=="
	case 2:
		return d.draw(alnum+"!@#$%^&*()-_=+[]{}<>?/\\|;:,.\"`~", 12+d.IntN(20))
	case 3:
		return word() + pick(d, "-", " ", "_") + word() + "-" + word()
	case 4:
		return strings.ToUpper(word()[:1]) + word() + d.draw(digits, 2) + d.draw("!?#", 1)
	case 5:
		return d.draw(alnum+"äöüßéñ€пароль🔑", 14)
	}
	return d.draw(alnum, 8+d.IntN(40))
}

// stored puts a value into one of the places that are read.
func (d dice) stored(w *workspace, value string) {
	quoted, _ := json.Marshal(value)
	login := url.UserPassword("shop", value).String()
	name := pick(d, "API_KEY", "DB_PASSWORD", "SESSION_SECRET", "DEPLOY_TOKEN", "SMTP_PASS")
	switch d.IntN(9) {
	case 0:
		w.environ = append(w.environ, name+"="+value)
	case 1:
		w.write("services/api/.env.local", "DATABASE_URL=postgres://"+login+"@db:5432/shop\r\n")
	case 2:
		w.write("~/.aws/credentials", "[default]\naws_secret_access_key = "+string(quoted)+"\n")
	case 3:
		w.write("credentials.json", `{"web": {"client_id": "shop", "client_secret": `+string(quoted)+"}}")
	case 4:
		w.write("config/secrets.yml", "production:\n  password: '"+value+"'\n")
	case 5:
		w.write("~/.git-credentials", "https://"+login+"@git.shop.io\n")
	case 6:
		w.write("~/.docker/config.json", `{"auths": {"r.io": {"auth": "`+base64.StdEncoding.EncodeToString([]byte("shop:"+value))+`"}}}`)
	default:
		w.write(".env", "PORT=3000\nexport "+name+"='"+value+"' # rotated in May\n")
	}
}

// printed gives a value in one of the encodings, and a part of that which must not survive.
func (d dice) printed(value string) (text, telling string) {
	switch d.IntN(7) {
	case 0:
		text = pick(d, url.QueryEscape, url.PathEscape)(value)
	case 1:
		quoted, _ := json.Marshal(value)
		text = strings.ReplaceAll(string(quoted[1:len(quoted)-1]), "/", pick(d, "/", `\/`))
	case 2:
		quoted := fmt.Sprintf("%+q", strings.ReplaceAll(value, "🔑", "\x01"))
		text = strings.ReplaceAll(quoted[1:len(quoted)-1], `\x01`, `\ud83d\udd11`)
	case 3, 4:
		lead := d.draw(alnum, d.IntN(70)) + ":"
		text = pick(d, base64.StdEncoding, base64.RawURLEncoding).EncodeToString([]byte(lead + value + pick(d, "", "\n", "\nPORT=1\n")))
		from := len(lead)*4/3 + 2
		if telling = text[from : from+6]; len(text) > 76 && d.IntN(2) == 0 {
			if text = text[:76] + "\n" + text[76:]; !strings.Contains(text, telling) {
				telling = text[from : from+7]
			}
		}
		return text, telling
	default:
		text = value
	}
	return text, text[len(text)/2-3 : len(text)/2+3]
}

// token is a secret that only its shape gives away, with the lengths and alphabets of real ones.
func (d dice) token() (kind, text, secret string) {
	b64 := base64.RawURLEncoding.EncodeToString
	tokens := [][2]string{
		{"AKIA", d.draw(capital+"234567", 16)}, {"ASIA", d.draw(capital+"234567", 16)}, {"ghp_", d.draw(alnum, 36)},
		{"github_pat_", d.draw(alnum, 22) + "_" + d.draw(alnum, 59)}, {"glpat-", d.draw(urlSafe, 20)},
		{"xoxb-", d.draw(digits, 12) + "-" + d.draw(digits, 13) + "-" + d.draw(alnum, 24)}, {"sk_live_", d.draw(alnum, pick(d, 24, 99))},
		{"sk-ant-api03-", d.draw(urlSafe, 93) + "AA"}, {"sk-proj-", d.draw(urlSafe, 156)}, {"sk-", d.draw(alnum, 48)}, {"AIza", d.draw(urlSafe, 35)},
		{"npm_", d.draw(alnum, 36)}, {"hf_", d.draw(alnum[10:], 34)}, {"SG.", d.draw(urlSafe, 22) + "." + d.draw(urlSafe, 43)},
		{"dop_v1_", d.draw(hexes, 64)}, {"shpat_", d.draw(hexes, 32)}, {"pypi-AgE", d.draw(urlSafe, 150)}, {"hvs.", d.draw(urlSafe, 90)},
		{b64([]byte(`{"alg":"HS256"}`)) + "." + b64([]byte(`{"sub":"`+d.draw(digits, 6)+`"}`)) + ".", d.draw(urlSafe, 43)},
	}
	switch d.IntN(8) {
	case 0:
		secret = d.draw(alnum, 10+d.IntN(20))
		return "URL passwords", pick(d, "postgres://app:", "redis://:", "https://ci:") + secret + pick(d, "@db:5432/shop", "@cache.shop.io"), secret
	case 1:
		secret = d.draw(pick(d, alnum, hexes, urlSafe), 24+d.IntN(40))
		if d.IntN(3) == 0 {
			secret = base64.StdEncoding.EncodeToString([]byte("ci:" + secret[:12]))
			return "headers", "Authorization: Basic " + secret, secret
		}
		return "headers", pick(d, "Authorization: Bearer ", "authorization: token ", `"Authorization": "Bearer `, "X-Api-Key: ") + secret, secret
	case 2:
		lines := []string{d.draw(alnum+"+/", 64), d.draw(alnum+"+/", 64), d.draw(alnum+"+/", 64), d.draw(alnum+"+/", 6+4*d.IntN(14)) + "=="}
		end, label := pick(d, "\n", "\r\n", `\n`, "\n    ", "\nkey.pem:7:", "\n+"), pick(d, "", "RSA ", "OPENSSH ", "EC ")+"PRIVATE KEY-----"
		return "private keys", "-----BEGIN " + label + end + strings.Join(lines, end) + end + "-----END " + label, pick(d, lines...)
	case 3:
		secret = d.draw(pick(d, alnum, hexes, alnum+"+/"), 20+d.IntN(30))
		return "named values", pick(d, "DB_PASSWORD=", "AWS_SECRET_ACCESS_KEY=", `"client_secret": "`, "api_key: ") + secret, secret
	}
	token := pick(d, tokens...)
	return "providers' tokens", token[0] + token[1], token[1]
}

func (d dice) inOutput(text string) string {
	return fmt.Sprintf(pick(d, "%s", "%s\n", "+ curl -H 'X: %s' localhost\n", `{"Env":["A=1","B=%s"]}`, "panic: cannot log in with %s.\n\ngoroutine 1",
		"src/a.log:12:v=%s&x=1", "\x1b[31m%s\x1b[0m", `"first line\n%s\n"`), text)
}

// TestRecall plants generated secrets in output. One counts as found if no telling part of it is left.
func TestRecall(t *testing.T) {
	rounds := 300
	if *realText != "" {
		rounds = 5000
	}
	tried, missed := map[string]int{}, map[string]int{}
	try := func(m *Masker, kind, text, telling string) {
		tried[kind]++
		if masked, _ := m.Mask(text); strings.Contains(masked, telling) {
			missed[kind]++
			t.Logf("missed among %s: %q", kind, text)
		}
	}
	d, top := newDice(uint64(rounds)), t.TempDir()
	for i := range rounds {
		w, value := workspaceIn(t, filepath.Join(top, fmt.Sprint(i))), d.password()
		d.stored(w, value)
		text, telling := d.printed(value)
		m := New(t.Context(), w.settings(), w.call, false)
		try(m, "known values", d.inOutput(text), telling)
		kind, text, secret := d.token()
		try(m, kind, d.inOutput(text), secret)
	}
	for kind, n := range tried {
		t.Logf("%s: %d of %d", kind, n-missed[kind], n)
		if missed[kind]*50 > n+49 || kind == "known values" && missed[kind]*500 > n {
			t.Errorf("too many %s were missed", kind)
		}
	}
}

// sourceText is this module's own code, which is at hand everywhere.
func sourceText(b *testing.B, size int) string {
	paths, _ := filepath.Glob("../../../intel/internal/*/*.go")
	var text []byte
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		text = append(text, data...)
	}
	if len(text) == 0 {
		b.Fatal("no source text")
	}
	return strings.Repeat(string(text), size/len(text)+1)[:size]
}

func BenchmarkLarge(b *testing.B) {
	const size = 16 << 20
	d := newDice(1)
	fill := func(unit string) string { return strings.Repeat(unit, size/len(unit)) }
	for _, c := range []struct{ name, text string }{
		{"code-1MB", sourceText(b, 1<<20)}, {"code", sourceText(b, size)}, {"code-500-values", sourceText(b, size)},
		{"base64", fill(d.draw(alnum+"+/", 1<<16))},
		{"log", fill(`{"time":"2026-01-02T10:00:00Z","url":"https://shop.io/a?key=1","token":null,"id":"` + d.draw(hexes, 32) + "\"}\n")},
		{"near-misses", fill("sk-a eyJ ://a:b token=1 Bearer x -----BEGIN ")},
		{"one-word", fill("token")}, {"secrets", fill("KEY=" + apiKey + " and so on\n")},
	} {
		b.Run(c.name, func(b *testing.B) {
			w := newWorkspace(b).typical()
			if c.name == "code-500-values" {
				for i := range 500 {
					w.environ = append(w.environ, fmt.Sprintf("TOKEN_%d=%s", i, d.draw(alnum, 32)))
				}
			}
			b.SetBytes(int64(len(c.text)))
			for b.Loop() {
				w.masker().Mask(c.text)
			}
		})
	}
}

func BenchmarkSmall(b *testing.B) {
	for name, text := range map[string]string{"quick": "ok  \tshop/cart\t0.012s\n", "thorough": "3f9a2c71 Count the items in the cart\n"} {
		b.Run(name, func(b *testing.B) {
			w := newWorkspace(b).typical()
			s := w.settings()
			for b.Loop() {
				New(b.Context(), s, w.call, true).Mask(text)
			}
		})
	}
}
