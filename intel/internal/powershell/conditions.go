package powershell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/powershell/syntax"
	"github.com/belay-hooks/belay/internal/base/words"
)

// maybe is the outcome of a test that may not be decidable.
type maybe struct{ yes, no bool }

func surely(b bool) maybe { return maybe{b, !b} }

func unsure() maybe { return maybe{true, true} }

func (m maybe) not() maybe { return maybe{m.no, m.yes} }

func (m maybe) or(other maybe) maybe { return maybe{m.yes || other.yes, m.no && other.no} }

func truthValue(m maybe) objects {
	switch {
	case !m.no:
		return objects{{kind: boolean, text: "True"}}
	case !m.yes:
		return objects{{kind: boolean, text: "False"}}
	}
	return objects{{kind: boolean, text: value.Unknown}}
}

// truth tells how a condition takes v. A list may hold less than it seems to, and so may be empty.
func truth(v objects) maybe {
	if len(v) == 0 {
		return surely(false)
	}
	switch o := v[0]; {
	case v.isList() || !value.Known(o.text) || o.kind == process || o.kind == managed || o.isItem():
		return unsure()
	case o.kind == boolean:
		return surely(o.text == "True")
	case o.kind == number:
		return surely(strings.Trim(o.text, "0.") != "")
	default:
		return surely(o.text != "" || o.kind != plain)
	}
}

// test follows a condition, and gives the states in which it holds and does not.
func (in *interpreter) test(n syntax.Node) (yes, no state) {
	defer func() { in.nesting-- }()
	if !in.descend() || in.st.dead {
		return in.st, in.st
	}
	switch n := n.(type) {
	case *syntax.Paren:
		return in.test(n.Inner)
	case *syntax.Variable:
		if n.Name == "?" {
			return in.outcomes()
		}
	case *syntax.Unary:
		if n.Op == "!" || n.Op == "-not" {
			no, yes = in.test(n.Operand)
			return yes, no
		}
	case *syntax.Binary:
		if n.Op == "-and" {
			in.st, no = in.test(n.Left)
			yes, later := in.test(n.Right)
			return yes, in.join(no, later)
		}
		if n.Op == "-or" {
			yes, in.st = in.test(n.Left)
			later, no := in.test(n.Right)
			return in.join(yes, later), no
		}
	}
	v := in.value(n)
	m := truth(v)
	yes, no = in.st, in.st
	yes.dead, no.dead = yes.dead || !m.yes, no.dead || !m.no
	if variable, whenYes := assuredBy(n); variable != nil && whenYes {
		yes = in.assure(yes, variable.Name)
	} else if variable != nil {
		no = in.assure(no, variable.Name)
	}
	if v.is(boolean) {
		if tested, ok := v[0].field(testedPath); ok {
			yes.tested = tested[0].text
		}
	}
	return yes, no
}

// assuredBy gives the variable that a test shows not to be empty, and whether it does so when it holds or when it fails.
func assuredBy(n syntax.Node) (variable *syntax.Variable, whenYes bool) {
	isNull := func(n syntax.Node) bool {
		v, ok := n.(*syntax.Variable)
		return ok && strings.EqualFold(v.Name, "null")
	}
	subject, whenYes := n, true
	switch n := n.(type) {
	case *syntax.Binary:
		if whenYes = n.Op == "-ne"; isNull(n.Left) && (whenYes || n.Op == "-eq") {
			subject = n.Right
		} else if isNull(n.Right) && (whenYes || n.Op == "-eq") {
			subject = n.Left
		}
	case *syntax.Member:
		if name, ok := n.Name.(*syntax.String); ok && len(n.Args) == 1 && strings.HasPrefix(strings.ToLower(name.Value), "isnullor") {
			subject, whenYes = n.Args[0], false
		}
	case *syntax.Pipeline:
		if c, ok := n.Stages[0].Node.(*syntax.Command); ok && len(c.Args) > 0 {
			if name, ok := c.Name.(*syntax.String); ok && strings.EqualFold(name.Value, "test-path") {
				subject = c.Args[len(c.Args)-1]
			}
		}
	}
	variable, _ = subject.(*syntax.Variable)
	return variable, whenYes
}

// assure gives st with the empty text taken from the choices in a variable.
func (in *interpreter) assure(st state, name string) state {
	if st.dead || in.filtering || strings.Contains(name, ":") {
		return st
	}
	outer := in.st
	in.st = st
	if v := in.get(name); len(v) == 1 {
		if o := v[0]; in.nonEmpty(o.text) != o.text || in.listingIn(v) != nil {
			o.text, o.assured = in.nonEmpty(o.text), true
			in.update(name, objects{o})
		}
	}
	st, in.st = in.st, outer
	return st
}

// nonEmpty takes the empty text from the choices in text, if there is another.
func (in *interpreter) nonEmpty(text string) string {
	if len(text) != len(value.Unknown) {
		return text
	}
	readings, _ := in.p.Readings([]string{text})
	choices := slices.Concat(readings...)
	if len(choices) == 1 || !slices.Contains(choices, "") {
		return text
	}
	return in.p.Either(slices.DeleteFunc(choices, func(choice string) bool { return choice == "" })...)
}

// comparison applies an operator such as -like. With a list on its left, it picks the elements that fit.
func (in *interpreter) comparison(op string, left, right objects) objects {
	name, exact := syntax.Comparison(op)
	name, negated := strings.CutPrefix(name, "not")
	if name == "ne" {
		name, negated = "eq", true
	}
	outcome := func(m maybe) maybe {
		if negated {
			return m.not()
		}
		return m
	}
	if name == "in" {
		name, left, right = "contains", right, left
	}
	switch {
	case name == "contains":
		found := surely(false)
		for _, o := range left {
			found = found.or(in.compare("eq", exact, o.alone(), right))
		}
		return truthValue(outcome(found))
	case left.isList():
		return in.someOf(slices.DeleteFunc(slices.Clone(left), func(o object) bool {
			return !outcome(in.compare(name, exact, o.alone(), right)).yes
		})).asList()
	case name == "match" && !in.filtering:
		in.set("matches", in.groups(in.text(left), in.text(right)))
	}
	return truthValue(outcome(in.compare(name, exact, left, right)))
}

func (in *interpreter) compare(name string, exact bool, left, right objects) maybe {
	if left.is(boolean) || right.is(boolean) {
		if a, b := truth(left), truth(right); name == "eq" && a != unsure() && b != unsure() {
			return surely(a == b)
		}
		return unsure()
	}
	a, b := in.text(left), in.text(right)
	if !value.Known(a) || !value.Known(b) || right.isList() || !in.charge(len(a)*(1+len(b)/16)) {
		return unsure()
	}
	if name == "match" {
		if re := in.pattern(b, exact); re != nil {
			return surely(re.MatchString(a))
		}
	}
	if !exact {
		a, b = strings.ToLower(a), strings.ToLower(b)
	}
	switch {
	case name == "like":
		return surely(value.Match(value.Wild(b), a))
	case name != "eq", (left == nil || right == nil) && (a == b && len(left) != len(right) || left.is(file) || right.is(file)):
		return unsure()
	case left.is(number) && a != b: // 1 and 1.0 are equal
		_, leftErr := strconv.Atoi(a)
		_, rightErr := strconv.Atoi(b)
		return maybe{leftErr != nil || rightErr != nil, true}
	}
	return surely(a == b)
}

// pattern compiles a regular expression, or gives nil for one that is unknown, long or only .NET's.
func (in *interpreter) pattern(expr string, exact bool) *regexp.Regexp {
	const longest, most = 500, 500
	if !exact {
		expr = "(?i)" + expr
	}
	re, seen := in.patterns[expr]
	if !seen && value.Known(expr) && len(expr) <= longest && len(in.patterns) < most {
		re, _ = regexp.Compile(expr)
		in.patterns[expr] = re
	}
	return re
}

// groups gives $Matches. In a line of a secret file, a group before the = is a name, and no secret.
func (in *interpreter) groups(text, expr string) objects {
	groups, part := object{kind: table}, str(in.p.Derive(text))
	if re := in.pattern(expr, false); re != nil && value.Known(text) && in.charge(len(text)) {
		for i, group := range re.FindStringSubmatch(text) {
			groups = groups.with(strconv.Itoa(i), str(group)).with(re.SubexpNames()[i], str(group))
		}
		return objects{groups}
	}
	before, _, assigns := strings.Cut(strings.NewReplacer("^=", "^", "#=", "#").Replace(expr), "=")
	if assigns && strings.Contains(before, ")") && in.isStore(text) {
		groups = groups.with("1", unknown()).with("name", unknown()).with("key", unknown())
	}
	return objects{groups.with(value.Unknown, part)}
}

// match gives a Match of .NET. In a line of a secret file, one that ends before the = holds no secret.
func (in *interpreter) match(text, expr string) objects {
	whole := str(in.p.Derive(text))
	name := strings.TrimSuffix(strings.NewReplacer("[^=]", "", "[^#=]", "").Replace(expr), "=")
	if strings.HasPrefix(name, "^") && !words.Mentions(name, `. = \S [^`) && in.isStore(text) {
		whole = unknown()
	}
	groups := in.groups(text, expr)
	list := slices.Concat(whole, in.property(groups, "1"), in.property(groups, "2"))
	if words.Mentions(expr, "(?<") || strings.Count(expr, "(") >= len(list) { // more groups than these
		list = whole.asList()
	}
	return objects{whole[0].with("Value", whole).with("Groups", list).with("Success", truthValue(unsure()))}
}

// isStore reports whether text comes from a file of secrets, and is not a single credential.
func (in *interpreter) isStore(text string) bool {
	taint := in.p.Taint(text)
	return taint.Secret != "" && !taint.Token
}
