package policy

import (
	"strings"
	"testing"

	"github.com/belay-hooks/belay/internal/dev/testmachine"
)

func TestLongLoopAroundAScript(t *testing.T) {
	m := testmachine.New(t)
	m.Write("flaky.sh", "unused() {\n"+strings.Repeat("check --one thing;\n", 2000)+"}\n")
	checkRules(t, m, []ruleCase{
		{`for i in {1..500}; do sh flaky.sh $i; done`, nil},
		{`for d in build{1..100}; do sh flaky.sh; rm -rf "$d"; done`, nil},
		{`for d in build{1..100} ~; do sh flaky.sh; rm -rf "$d"; done`, &wipeHome},
	})
}
