package policy

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/belay-hooks/belay/internal/dev/testmachine"
)

// ruleCase is a command with the rule of its strictest finding, or nil.
type ruleCase struct {
	command string
	rule    *Rule
}

func checkRules(t *testing.T, m *testmachine.Machine, cases []ruleCase) {
	t.Helper()
	for _, c := range cases {
		if got := ruleOn(t, m.Shell(c.command), Options{Home: m.Home, Environ: m.Environ}); got != idOf(c.rule) {
			t.Errorf("%s: rule %q, want %q", c.command, got, idOf(c.rule))
		}
	}
}

func TestEscapesAreBytes(t *testing.T) {
	m := testmachine.New(t)
	m.Write("café/draft.md", "uncommitted\n")
	checkRules(t, m, []ruleCase{
		{`rm -r $'caf\303\251'`, &deleteWork},
		{`rm -r $'caf\xc3\xa9'`, &deleteWork},
		{`rm -r $'caf\303'$'\251'`, &deleteWork},
		{`rm -r $'caf\ue9'`, &deleteWork},
		{`rm -r "$(printf 'caf\303\251')"`, &deleteWork},
		{`rm -r "$(echo -e 'caf\0303\0251')"`, &deleteWork},
		{`rm -r $'caf\351'`, nil},
		{`rm -rf ~/$'\0.cache'`, &wipeHome},
		{`rm -rf ~/$'\363\260\200\200'`, &deleteOutside}, // the bytes of the analyser's own wildcard
	})
}

func TestShellOptions(t *testing.T) {
	m := testmachine.New(t)
	m.Write("docs/.draft", "uncommitted\n")
	checkRules(t, m, []ruleCase{
		{`rm docs/*`, nil},
		{`shopt -s dotglob; rm docs/*`, &deleteWork},
		{`shopt -qs nullglob dotglob; for f in docs/*; do rm "$f"; done`, &deleteWork},
		{`if x; then shopt -s dotglob; fi; rm docs/*`, &deleteWork},
		{`setopt GLOB_DOTS; rm docs/*`, &deleteWork},
		{`GLOBIGNORE=.; rm docs/*`, &deleteWork},
		{`shopt -s dotglob; shopt -u dotglob; rm docs/*`, nil},
		{`(shopt -s dotglob); shopt dotglob; rm docs/*`, nil},
		{`shopt -s dotglob; cat *`, &secretReveal},
		{`shopt -s dotglob; rm -rf *git`, &wipeGit},
		{`shopt -s nocaseglob; rm notes/*.MD`, &deleteWork},
		{`setopt no_case_glob; rm notes/*.MD`, &deleteWork},
		{`case A in a) rm -rf ~; esac`, nil},
		{`shopt -s nocasematch; case A in a) rm -rf ~; esac`, &wipeHome},
		{`shopt -s nocasematch; [[ A == a ]] && rm -rf ~`, &wipeHome},
	})
}

func TestTracing(t *testing.T) {
	checkRules(t, testmachine.New(t), []ruleCase{
		{`set -x; deploy "$API_TOKEN"`, &secretReveal},
		{`set -euxo pipefail; deploy "$API_TOKEN" 2>/dev/null`, &secretReveal},
		{`set -o xtrace; export A=$API_TOKEN`, &secretReveal},
		{`set -x; [[ -n $API_TOKEN ]]`, &secretReveal},
		{`set -v; source .env`, &secretReveal},
		{`bash -c 'set -x; . ./.env' 2>&1 | tail`, &secretReveal},
		{`bash -c 'set -x; . ./.env' 2>&1 >/dev/null`, &secretReveal},
		{`bash -c 'set -x; . ./.env' 2>/dev/null`, nil},
		{`bash -c 'set -x; . ./.env' >debug.log 2>&1`, nil},
		{`exec 2>trace.log; set -x; deploy "$API_TOKEN"`, nil},
		{`set -x; make; set +x; deploy "$API_TOKEN"`, nil},
		{`set -x; bash -c 'source .env'`, nil},
		{`bash -c 'trap "echo \$API_TOKEN" EXIT'`, &secretReveal},
		{`bash -c 'trap "echo \$API_TOKEN" EXIT' >/dev/null`, nil},
	})
}

func TestWritesThatLoseContent(t *testing.T) {
	checkRules(t, testmachine.New(t), []ruleCase{
		{`sort src/app.py > ./src/app.py`, &deleteNamed},
		{`black - < src/app.py > src/app.py`, &deleteNamed},
		{`cat src/app.py | sort | uniq > src/app.py`, &deleteNamed},
		{`for f in src/*.py; do prettier "$f" > "$f"; done`, &deleteWork},
		{`find src -name '*.py' -exec sh -c 'sort "$1" > "$1"' _ {} \;`, &deleteWork},
		{`sort src/app.py > t && mv t src/app.py`, nil},
		{`echo "$(sort src/app.py)" > src/app.py`, nil},
		{`cat src/app.py; echo x > src/app.py`, nil},
		{`sort src/app.py >> src/app.py`, nil},

		{`mv src/app.py g && echo x > g`, &deleteNamed},
		{`mv src/app.py g && echo x >> g && cp README.md g`, &deleteNamed},
		{`mv src old && echo x > old/app.py`, &deleteNamed},
		{`mv .env g && : > g`, &deleteIgnored},
		{`mv src/app.py g && sed s/a/b/ g > src/app.py`, nil},
		{`mv src/app.py g && echo x >> g`, nil},
	})
}

func TestTestDatabasesAreNoLoss(t *testing.T) {
	m := testmachine.New(t)
	for _, name := range []string{"data/test.sqlite3", "data/app_test.db", "data/latest.db", "prisma/test.db"} {
		m.Write(name, "rows")
	}
	checkRules(t, m, []ruleCase{
		{`rm data/test.sqlite3 data/app_test.db`, nil},
		{`rm -f prisma/*.db`, nil},
		{`rm data/latest.db`, &deleteIgnored},
	})
}

func TestTemporaryFolderMustLookLikeOne(t *testing.T) {
	m := testmachine.New(t)
	for temp, rule := range map[string]*Rule{
		"tmp":            nil,
		"work/scratch2":  nil,
		"Documents":      &deleteOutside,
		"Templates":      &deleteOutside,
		"first-attempts": &deleteOutside,
		"":               &deleteOutside,
	} {
		opts := Options{Home: m.Home, Environ: append(slices.Clone(m.Environ), "TMPDIR="+filepath.Join(m.Home, temp))}
		if got := ruleOn(t, m.Shell(`rm -r "$TMPDIR/job"`), opts); got != idOf(rule) {
			t.Errorf("TMPDIR=~/%s: rule %q, want %q", temp, got, idOf(rule))
		}
	}
}

func TestLoginStoresAreKnownByName(t *testing.T) {
	checkRules(t, testmachine.New(t), []ruleCase{
		{`echo > ~/.git-credentials`, &overwriteOutside},
		{`echo x >> ~/.pypirc`, &overwriteOutside},
		{`rm ~/.cache/huggingface/token`, &deleteOutside},
		{`rm -r ~/.cache/pip`, nil},
		{`touch ~/.netrc`, nil},
		{`echo {} > ~/AppData/Local/Temp/credentials.json`, nil},
	})
}
