package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/intel/internal/value"
)

func (sh *shell) command(cmd syntax.Command, in *state) result {
	st := *in
	switch cmd := cmd.(type) {
	case nil:
		return succeeds(in)
	case *syntax.CallExpr:
		return sh.simple(cmd, &st)
	case *syntax.DeclClause:
		sh.declare(cmd, &st)
		return succeeds(&st)
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
			return sh.pipeline(cmd, in)
		}
		return sh.andOr(cmd, in)
	case *syntax.Block:
		return sh.list(cmd.Stmts, in)
	case *syntax.Subshell:
		return mayFail(sh.subshell(in, false, func(sub *shell, st *state) result { return sub.list(cmd.Stmts, st) }))
	case *syntax.IfClause:
		return sh.ifClause(cmd, in)
	case *syntax.CaseClause:
		return sh.caseClause(cmd, &st)
	case *syntax.WhileClause:
		return sh.while(cmd, in)
	case *syntax.ForClause:
		return sh.forClause(cmd, &st)
	case *syntax.FuncDecl:
		return sh.define(cmd, in)
	case *syntax.TestClause:
		return sh.testClause(cmd, &st)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return sh.stmt(cmd.Stmt, in)
		}
	case *syntax.CoprocClause:
		sh.output([]*syntax.Stmt{cmd.Stmt}, in)
	default:
		sh.scan(cmd, &st)
	}
	return mayFail(&st)
}

// chain unrolls a left-leaning tree of the given operators, which may be too deep to recurse into.
func chain(cmd *syntax.BinaryCmd, ops ...syntax.BinCmdOperator) (first *syntax.Stmt, rest []*syntax.BinaryCmd) {
	for {
		rest = append(rest, cmd)
		left, ok := cmd.X.Cmd.(*syntax.BinaryCmd)
		if !ok || !slices.Contains(ops, left.Op) || cmd.X.Negated || len(cmd.X.Redirs) > 0 {
			slices.Reverse(rest)
			return cmd.X, rest
		}
		cmd = left
	}
}

func (sh *shell) andOr(cmd *syntax.BinaryCmd, st *state) result {
	first, rest := chain(cmd, syntax.AndStmt, syntax.OrStmt)
	r := sh.condition([]*syntax.Stmt{first}, st)
	for _, link := range rest {
		if link.Op == syntax.AndStmt {
			r = sh.joinResults(result{fail: r.fail}, sh.condition([]*syntax.Stmt{link.Y}, r.ok))
		} else {
			r = sh.joinResults(result{ok: r.ok}, sh.condition([]*syntax.Stmt{link.Y}, r.fail))
		}
	}
	r.guarded = true
	return r
}

func (sh *shell) condition(stmts []*syntax.Stmt, st *state) result {
	tested := sh.tested
	sh.tested = true
	defer func() { sh.tested = tested }()
	return sh.list(stmts, st)
}

func (sh *shell) pipeline(cmd *syntax.BinaryCmd, st *state) result {
	first, rest := chain(cmd, syntax.Pipe, syntax.PipeAll)
	stdin, piped := sh.p.Stdin, sh.p.Piped
	stage := func(stmt *syntax.Stmt) func(*shell, *state) result {
		return func(sub *shell, st *state) result {
			sub.p.Stdin, sub.p.Piped, sub.stage = stdin, piped, stmt
			return sub.stmt(stmt, st)
		}
	}
	for _, link := range rest {
		stdin, piped = sh.capture(st, true, stage(first)), true
		first = link.Y
	}
	out := sh.capture(st, true, stage(first))
	after := *st
	sh.print(&after, out)
	return mayFail(&after)
}

func (sh *shell) ifClause(cmd *syntax.IfClause, st *state) result {
	var all result
	for ; cmd != nil && st != nil; cmd = cmd.Else {
		test := sh.condition(cmd.Cond, st)
		all = sh.joinResults(all, sh.list(cmd.Then, test.ok))
		st = test.fail
	}
	return sh.joinResults(all, succeeds(st))
}

// caseClause follows each branch that may match, and stops at one that surely does.
func (sh *shell) caseClause(cmd *syntax.CaseClause, st *state) result {
	word := sh.word(cmd.Word, st)
	sh.trace(st, word)
	var all result
	var falling *state
	for _, branch := range cmd.Items {
		var may, must bool
		for _, w := range branch.Patterns {
			pattern := sh.pattern(w, st)
			known := value.Known(word) && value.OnlyWildcards(pattern) && !st.anyCaseMatch
			known = known && sh.p.Search(len(pattern)*len(word))
			fits := pattern == value.Star || known && value.Match(pattern, word)
			may, must = may || fits || !known, must || fits
		}
		entry := falling
		if may {
			entry = sh.join(entry, st)
		}
		r := sh.list(branch.Stmts, entry)
		all, falling = sh.joinResults(all, r), nil
		if branch.Op != syntax.Break {
			falling = sh.either(r)
		} else if must {
			return all
		}
	}
	return sh.joinResults(all, succeeds(st))
}

// scan follows the substitutions in a node whose own value does not matter, such as arithmetic.
func (sh *shell) scan(node syntax.Node, st *state) {
	depth := 0
	syntax.Walk(node, func(node syntax.Node) bool {
		if node == nil {
			depth--
			return false
		}
		if depth > 50*maxNesting {
			sh.p.Stop("it is nested too deeply")
			return false
		}
		var assigned syntax.ArithmExpr
		switch node := node.(type) {
		case *syntax.Word:
			sh.word(node, st)
			return false
		case *syntax.UnaryArithm:
			assigned = node.X
		case *syntax.BinaryArithm:
			if op := node.Op.String(); op[len(op)-1] == '=' {
				assigned = node.X
			}
		}
		if name, ok := assigned.(*syntax.Word); ok && name.Lit() != "" {
			sh.set(st, name.Lit(), value.Number)
		}
		depth++
		return true
	})
}
