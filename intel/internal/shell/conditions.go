package shell

import (
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/intel/internal/value"
)

func (sh *shell) testClause(cmd *syntax.TestClause, st *state) result {
	switch test := cmd.X.(type) {
	case *syntax.UnaryTest:
		if word, ok := test.X.(*syntax.Word); ok {
			return sh.test([]string{test.Op.String(), sh.word(word, st)}, st)
		}
	case *syntax.BinaryTest:
		left, leftOK := test.X.(*syntax.Word)
		right, rightOK := test.Y.(*syntax.Word)
		if leftOK && rightOK {
			return sh.test([]string{sh.word(left, st), test.Op.String(), sh.pattern(right, st)}, st)
		}
	}
	sh.scan(cmd.X, st)
	return mayFail(st)
}

// test settles a comparison of known texts, so that a script is judged on the branch that its
// arguments select. What is on the disk settles nothing.
func (sh *shell) test(args []string, st *state) result {
	sh.trace(st, args...)
	for item(args, 0) == "!" && item(args, 1) == "!" {
		args = args[2:]
	}
	if item(args, 0) == "!" {
		r := sh.test(args[1:], st)
		return result{ok: r.fail, fail: r.ok}
	}
	if len(args) == 2 && args[0] == "-d" {
		found := *st
		found.testedDir = args[1]
		return result{ok: &found, fail: st}
	}
	holds, known := compare(args)
	switch {
	case !known || st.anyCaseMatch:
		return mayFail(st)
	case holds:
		return succeeds(st)
	}
	return result{fail: st}
}

func compare(args []string) (holds, known bool) {
	for _, arg := range args {
		if !value.Known(arg) {
			return false, false
		}
	}
	if len(args) == 2 {
		return (args[1] == "") == (args[0] == "-z"), args[0] == "-z" || args[0] == "-n"
	}
	if len(args) != 3 {
		return false, false
	}
	a, errA := strconv.Atoi(args[0])
	b, errB := strconv.Atoi(args[2])
	numbers := errA == nil && errB == nil
	switch op := args[1]; op {
	case "=", "==", "!=":
		return (args[0] == args[2]) == (op != "!="), true
	case "-eq", "-ne":
		return (a == b) == (op == "-eq"), numbers
	case "-lt", "-ge":
		return (a < b) == (op == "-lt"), numbers
	case "-gt", "-le":
		return (a > b) == (op == "-gt"), numbers
	}
	return false, false
}
