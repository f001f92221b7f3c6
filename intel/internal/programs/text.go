package programs

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

var textHandlers = []handler{
	{
		names: list{"envsubst"}, run: envsubst,
		hit: "echo '$API_KEY' | envsubst", miss: "echo '$PORT' | envsubst",
	},
	{
		names: list{"echo", "print"}, run: echo,
		hit: "echo $API_KEY", miss: "echo $HOME",
	},
	{
		names: list{"printf"}, run: printf,
		hit: `printf %s "$API_KEY"`, miss: `printf %s "$HOME"`,
	},
	{
		names: list{"yes"}, run: yes,
		hit: "yes $API_KEY", miss: "yes n",
	},
	{
		names: list{":", "true", "false", "sleep", "wait", "rmdir"}, run: doNothing,
		hit: "true && rm -rf src", miss: "true rm -rf src",
	},
	{
		names: list{"cat", "bat", "batcat", "less", "more", "most", "pv"}, run: cat,
		hit: "cat .env", miss: "cat .env.example",
	},
	{
		names: list{"head", "tail", "sort", "uniq", "tac", "shuf"}, run: pickLines,
		hit: "head .env", miss: "head -c 4 .env",
	},
	{
		names: list{
			"nl", "od", "hexdump", "hd", "strings", "fold", "fmt", "column", "paste", "expand", "pr", "diff", "sdiff", "colordiff",
			"comm", "cmp", "iconv", "dos2unix", "base32", "basenc", "uuencode", "split", "look", "view",
		},
		run: reformat,
		hit: "strings .env", miss: "diff -q .env .env.example",
	},
	{
		names: list{"wc", "md5sum", "sha1sum", "sha256sum", "sha512sum", "shasum", "cksum", "md5", "file", "stat", "du"}, run: measure,
		hit: "rm -rf $(stat -c %N src)", miss: "wc -l .env",
	},
	{
		names: list{"base64", "xxd", "rev", "tr"}, run: recode,
		hit: "base64 .env", miss: "base64 README.md",
	},
	{
		names: list{"cut"}, run: cut,
		hit: "cut -d= -f2 .env", miss: "cut -d= -f1 .env",
	},
	{
		names: list{"grep", "egrep", "fgrep", "ggrep", "zgrep", "rg", "ag", "ack"}, run: search,
		hit: "grep KEY .env", miss: "grep -c KEY .env",
	},
	{
		names: list{"sed", "gsed"}, run: sed,
		hit: "sed -n 1p .env", miss: "sed 's/=.*//' .env",
	},
	{
		names: list{"awk", "gawk", "mawk", "nawk"}, run: awk,
		hit: "awk '{print}' .env", miss: "awk -F= '{print $1}' .env",
	},
	{
		names: list{"jq", "yq", "gojq"}, run: query,
		hit: "jq . credentials.json", miss: "jq keys credentials.json",
	},
}

func yes(p *proc.Proc) { p.Print(cmp.Or(strings.Join(p.Args, " "), "y") + "\n") }

func doNothing(*proc.Proc) {}

func cat(p *proc.Proc) { p.Print(p.ReadAll(parse(p, "").Operands)) }

func reformat(p *proc.Proc) {
	line := parse(p, "-w -t -f -s -d -n -N -A -U -x --exclude")
	if text := p.ReadAll(line.Operands); !line.Has("-q --brief") && p.Name != "cmp" {
		p.Print(decoded(p, text))
	}
}

func measure(p *proc.Proc) { p.Print(value.Unknown) }

func cut(p *proc.Proc) {
	line := parse(p, "-d -f -c -b --delimiter --fields")
	if text := p.ReadAll(line.Operands); line.Value("-d --delimiter") != "=" || line.Value("-f --fields") != "1" {
		p.Print(decoded(p, text))
	} else {
		p.Print(value.Unknown)
	}
}

func echo(p *proc.Proc) {
	argv, end, escapes := p.Args, "\n", false
	for len(argv) > 0 && len(argv[0]) > 1 && argv[0][0] == '-' && strings.Trim(argv[0][1:], "neE") == "" {
		if escapes = escapes || strings.Contains(argv[0], "e"); strings.Contains(argv[0], "n") {
			end = ""
		}
		argv = argv[1:]
	}
	text := strings.Join(argv, " ")
	if escapes {
		text = value.Unescape(text)
	}
	p.Print(withConnections(p, text) + end)
}

func printf(p *proc.Proc) {
	argv := p.Args
	if len(argv) > 0 && argv[0] == "--" {
		argv = argv[1:]
	}
	if len(argv) == 0 {
		return
	}
	format, rest := value.Unescape(argv[0]), argv[1:]
	var out strings.Builder
	for before := -1; before != len(rest) && (before < 0 || len(rest) > 0) && p.Step(len(format)); {
		before = len(rest)
		for text := format; text != ""; {
			literal, verb, _ := strings.Cut(text, "%")
			out.WriteString(literal)
			verb = strings.TrimLeft(verb, "-+ #.0123456789")
			switch text = verb[min(1, len(verb)):]; {
			case verb == "":
			case verb[0] == '%':
				out.WriteByte('%')
			case len(rest) > 0 && verb[0] == 'b':
				out.WriteString(value.Unescape(rest[0]))
				rest = rest[1:]
			case len(rest) > 0:
				out.WriteString(rest[0])
				rest = rest[1:]
			}
		}
	}
	p.Print(withConnections(p, out.String()))
}

// someLines stands for a selection of text's lines by all of them.
func someLines(p *proc.Proc, text string) string {
	return p.Replace(text, func(mark string, h value.Hole) string {
		if h.File == "" {
			return mark
		}
		h.Part = true
		return p.New(h)
	})
}

func pickLines(p *proc.Proc) {
	valued := "-n -c --lines --bytes"
	if p.Name == "sort" || p.Name == "uniq" {
		valued = "-k -t -o -S -T --key --output"
	}
	line := parse(p, valued)
	if p.Name == "uniq" && len(line.Operands) == 2 { // the second is its output
		return
	}
	text := someLines(p, p.ReadAll(line.Operands))
	if size, err := strconv.Atoi(line.Value("-c --bytes")); err == nil && size <= 10 {
		text = value.Unknown // too little to give a secret away
	}
	if file := line.Value("-o --output"); file != "" {
		p.Write(file, effect.Overwrite, text)
		return
	}
	p.Print(text)
}

// decoded gives what a program makes of text in a way that is not followed. Paths that a search
// found stay paths, and the result is marked so that running it draws a question.
func decoded(p *proc.Proc, text string) string {
	if listsMany(p, text) {
		return p.New(value.Hole{Name: manyProcesses, Taint: p.Taint(text)})
	}
	h := value.Hole{Taint: p.Taint(text)}
	h.Decoded = h.Secret == ""
	for _, r := range value.Marks(text) {
		h.Found = cmp.Or(h.Found, p.Hole(r).Found)
	}
	return p.New(h)
}

// decode applies a decoding to text if text is known.
func decode(p *proc.Proc, text string, convert func(string) ([]byte, error)) string {
	if known := p.Peek(text); value.Known(known) {
		if data, err := convert(known); err == nil && utf8.Valid(data) {
			return value.Clean(string(data))
		}
	}
	return decoded(p, text)
}

func fromBase64(text string) ([]byte, error) {
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(text), ""), "="))
}

func recode(p *proc.Proc) {
	line := parse(p, "-w -l -c --wrap")
	if p.Name == "tr" {
		p.Print(translate(p, parse(p, "")))
		return
	}
	text := p.ReadAll(line.Operands)
	switch {
	case p.Name == "base64" && line.Has("-d -D --decode"):
		p.Print(decode(p, text, fromBase64))
	case p.Name == "xxd" && line.Has("-r"):
		p.Print(decode(p, text, func(s string) ([]byte, error) { return hex.DecodeString(strings.Join(strings.Fields(s), "")) }))
	case p.Name == "rev":
		p.Print(decode(p, text, func(s string) ([]byte, error) {
			runes := []rune(strings.TrimSuffix(s, "\n"))
			slices.Reverse(runes)
			return []byte(string(runes) + "\n"), nil
		}))
	default:
		p.Print(decoded(p, text))
	}
}

// translate follows the uses of tr that only change separators.
func translate(p *proc.Proc, line args.Line) string {
	from, to := value.Unescape(line.Operand(0)), value.Unescape(line.Operand(1))
	if len(from) != 1 || len(to) > 1 || line.Has("-c -C") || to == "" && !line.Has("-d") {
		return decoded(p, p.Stdin)
	}
	return strings.ReplaceAll(p.Stdin, from, to)
}

// query follows jq and yq.
func query(p *proc.Proc) {
	argv := slices.Clone(p.Args)
	for i := 0; i+2 < len(argv); i++ {
		if words.Has("--arg --argjson --slurpfile --rawfile", argv[i]) {
			argv = slices.Delete(argv, i, i+3)
			i--
		}
	}
	line := args.Parse(argv, "--indent -o")
	if line.Begins("e eval") {
		line.Operands = line.From(1)
	}
	filter, files := strings.TrimSpace(line.Operand(0)), line.From(1)
	if line.Has("-i --inplace --in-place") {
		for _, file := range files {
			p.Write(file, effect.Edit, value.Unknown)
		}
		return
	}
	switch text := p.ReadAll(files); {
	case filter == "env" || filter == "$ENV":
		p.Print(p.Secrets(proc.Environment))
	case p.Taint(text).Secret == resolvedSettings && picksPlainFields(filter),
		words.Fits("*keys *keys[] *keys_unsorted *length has(*", filter):
		p.Print(value.Unknown)
	default:
		p.Print(decoded(p, text))
	}
}
