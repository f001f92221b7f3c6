package programs

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// maybe is the outcome of a test that may not be decidable from a file's name and type.
type maybe struct{ yes, no bool }

func surely(b bool) maybe { return maybe{b, !b} }

// visit is one file as find's expression sees it.
type visit struct {
	shown   string
	dir     bool
	reached map[int]bool // the actions that may run
	pruned  bool
}

// findTest evaluates part of an expression. sure says that it is surely reached.
type findTest func(v *visit, sure bool) maybe

// findExpr parses find's expression.
type findExpr struct {
	rest               []string
	actions            [][]string
	names              []string
	narrowed           bool
	minDepth, maxDepth int
	nesting            int
}

// maxFindWords bounds an expression, which is tried on every file that the policy looks at.
const maxFindWords = 1000

const findValued = "-name -iname -path -ipath -wholename -iwholename -regex -iregex -type -xtype -maxdepth -mindepth -mtime -mmin " +
	"-atime -amin -ctime -cmin -newer -newermt -size -user -group -uid -gid -perm -links -inum -samefile -lname -regextype -fstype " +
	"-printf -fprint -fprint0 -fls"

func find(p *proc.Proc) {
	argv, followLinks := p.Args, false
	for len(argv) > 0 && words.Fits("-L -H -P -E -x -s -O*", argv[0]) {
		argv, followLinks = argv[1:], followLinks || argv[0] == "-L"
	}
	split := slices.IndexFunc(argv, func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" })
	if split < 0 {
		split = len(argv)
	}
	if len(argv)-split > maxFindWords {
		p.Stop("its find expression has more than 1,000 words")
		return
	}
	roots := slices.Clone(argv[:split])
	if len(roots) == 0 {
		roots = []string{"."}
	}
	expr := &findExpr{rest: argv[split:], maxDepth: 1 << 30}
	test := expr.or()
	if len(expr.actions) == 0 {
		test = both(test, expr.action("-print"))
	}
	for _, root := range roots {
		expr.run(p, root, test)
		if !followLinks {
			continue
		}
		for _, name := range p.List(root) {
			if entry := root + "/" + name; p.Locate(entry, true).Path != p.Locate(entry, false).Path {
				expr.run(p, entry, test)
			}
		}
	}
}

func (x *findExpr) run(p *proc.Proc, root string, test findTest) {
	for i, action := range x.actions {
		found := x.found(p, root, test, i)
		switch action[0] {
		case "-delete":
			p.Delete(found, !value.Known(root))
		case "-print":
			p.Print(found + "\n")
		default:
			forItems(p, action[1:], "{}", []string{found})
		}
	}
}

// found gives the text that stands for each file on which an action may run.
func (x *findExpr) found(p *proc.Proc, root string, test findTest, action int) string {
	pattern := "*"
	if x.narrowed {
		pattern = cmp.Or(strings.Join(x.names, " or "), "what the search finds")
	}
	if !value.Known(p.Abs(root)) {
		return root + "/" + value.Star + value.Star + "/" + value.Wild(cmp.Or(last(x.names), "*"))
	}
	abs := p.Abs(root)
	return p.New(value.Hole{Found: &value.Found{Root: abs, Shown: root, Pattern: pattern, Match: func(file string, dir bool) bool {
		parts := strings.FieldsFunc(proc.Below(p.Clean(abs), file), func(r rune) bool { return r == '/' })
		if len(parts) < x.minDepth || len(parts) > x.maxDepth {
			return false
		}
		for depth := x.minDepth; ; depth++ {
			shown := strings.Join(append([]string{strings.TrimSuffix(root, "/")}, parts[:depth]...), "/")
			v := &visit{shown: shown, dir: dir || depth < len(parts), reached: map[int]bool{}}
			if test(v, true); depth == len(parts) || v.pruned {
				return depth == len(parts) && v.reached[action]
			}
		}
	}}})
}

func (x *findExpr) next() string {
	if len(x.rest) == 0 {
		return ""
	}
	word := x.rest[0]
	x.rest = x.rest[1:]
	return word
}

func (x *findExpr) or() findTest {
	test := always
	for len(x.rest) > 0 && x.rest[0] != ")" {
		switch word := x.next(); word {
		case "-o", "-or", ",":
			return negate(both(negate(test), negate(x.deeper(x.or))))
		case "-a", "-and":
		default:
			test = both(test, x.primary(word))
		}
	}
	return test
}

// deeper takes an expression that is nested past all reason to match everything and delete it.
func (x *findExpr) deeper(parse func() findTest) findTest {
	if x.nesting++; x.nesting > 1000 {
		x.rest = nil
		return x.action("-delete")
	}
	return parse()
}

func always(*visit, bool) maybe { return surely(true) }

func negate(test findTest) findTest {
	return func(v *visit, sure bool) maybe {
		m := test(v, sure)
		return maybe{m.no, m.yes}
	}
}

func both(first, second findTest) findTest {
	return func(v *visit, sure bool) maybe {
		a := first(v, sure)
		if !a.yes {
			return a
		}
		b := second(v, sure && !a.no)
		return maybe{b.yes, a.no || b.no}
	}
}

func (x *findExpr) action(argv ...string) findTest {
	index := len(x.actions)
	x.actions = append(x.actions, argv)
	return func(v *visit, _ bool) maybe {
		v.reached[index] = true
		return maybe{true, len(argv) > 1}
	}
}

func (x *findExpr) primary(word string) findTest {
	operand := ""
	if words.Has(findValued, word) {
		operand = value.Literal(x.next())
	}
	switch word {
	case "(":
		defer x.next()
		return x.deeper(x.or)
	case "!", "-not":
		x.names = append(x.names, "not")
		return negate(x.deeper(func() findTest { return x.primary(x.next()) }))
	case "-delete":
		return x.action(word)
	case "-print", "-print0", "-printf", "-ls":
		return x.action("-print")
	case "-exec", "-execdir", "-ok", "-okdir":
		argv := []string{word}
		for len(x.rest) > 0 && x.rest[0] != ";" && (x.rest[0] != "+" || last(argv) != "{}") {
			argv = append(argv, x.next())
		}
		x.next()
		return x.action(argv...)
	case "-maxdepth", "-mindepth":
		if depth, err := strconv.Atoi(operand); err == nil && word == "-maxdepth" {
			x.maxDepth = depth
		} else if err == nil {
			x.minDepth = max(depth, 0)
		}
		return always
	case "-prune":
		return func(v *visit, sure bool) maybe {
			v.pruned = v.pruned || sure
			return surely(true)
		}
	case "-type":
		x.narrowed = x.narrowed || !strings.ContainsAny(operand, "fd")
		return func(v *visit, _ bool) maybe {
			return surely(v.dir && strings.Contains(operand, "d") || !v.dir && strings.Contains(operand, "f"))
		}
	case "-depth", "-d", "-xdev", "-mount", "-follow", "-regextype", "-true":
		return always
	}
	x.narrowed = true
	return x.filter(word, operand)
}

func (x *findExpr) filter(word, operand string) findTest {
	fold := func(text string) string { return text }
	if strings.HasPrefix(word, "-i") {
		fold = strings.ToLower
	}
	pattern := value.Wild(fold(operand))
	var fits func(shown string) bool
	switch word {
	case "-name", "-iname":
		x.names = append(x.names, operand)
		fits = func(shown string) bool { return value.Match(pattern, fold(path.Base(shown))) }
	case "-path", "-ipath", "-wholename", "-iwholename":
		fits = func(shown string) bool { return value.Match(pattern, fold(shown)) }
	case "-regex", "-iregex":
		if re := compileLoosely("^(?:"+operand+")$", word == "-iregex"); re != nil {
			fits = re.MatchString
		}
	case "-empty", "-xtype", "-false": // an empty file or a broken link holds nothing to lose
		fits = func(string) bool { return false }
	}
	return func(v *visit, _ bool) maybe {
		if fits == nil {
			return maybe{true, true}
		}
		m := surely(fits(v.shown))
		m.no = m.no || !value.Known(operand)
		return m
	}
}

// compileLoosely compiles a basic or extended regular expression, or gives nil.
func compileLoosely(expr string, ignoreCase bool) *regexp.Regexp {
	if !value.Known(expr) {
		return nil
	}
	expr = strings.NewReplacer(`\|`, "|", `\(`, "(", `\)`, ")", `\+`, "+", `\<`, `\b`, `\>`, `\b`).Replace(expr)
	if ignoreCase {
		expr = "(?i)" + expr
	}
	re, _ := regexp.Compile(expr)
	return re
}

// fd is restated as the find command that does the same.
func fd(p *proc.Proc) {
	own, action := p.Args, []string(nil)
	if at := slices.IndexFunc(own, func(arg string) bool { return words.Has("-x -X --exec --exec-batch", arg) }); at >= 0 {
		own, action = own[:at], append([]string{"-exec"}, own[at+1:]...)
		if !slices.Contains(action, "{}") {
			action = append(action, "{}")
		}
	}
	line := args.Parse(own, "-e -t -d -E -S --extension --type --max-depth --exclude --size --changed-within --changed-before")
	var tests []string
	if pattern := line.Operand(0); line.Has("-g --glob") {
		tests = append(tests, "-name", pattern)
	} else if pattern != "" && pattern != "." {
		tests = append(tests, "-iregex", ".*"+strings.Replace(pattern, "^", "/", 1)+".*")
	}
	if extensions := line.Values("-e --extension"); len(extensions) == 1 {
		tests = append(tests, "-name", "*."+extensions[0])
	}
	p.Args = slices.Concat(line.From(1), []string{"-mindepth", "1"}, tests, action)
	find(p)
}
