package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/cmdexe"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
	"github.com/belay-hooks/belay/internal/base/words"
)

// act records the effect of a library function whose first argument is first.
func (r *reader) act(does action, name string, first val, arguments []val) val {
	p, file := r.p, first.text
	second := argument(arguments, 1, "dst mode data")
	switch does {
	case deletes, deletesTree, deletesAsTold:
		recursive, _ := option(arguments, "recursive")
		for _, target := range append([]val{first}, first.items...) {
			if words.Has("rscript r", p.Name) { // R expands a tilde by itself
				target.text = r.expand(target.text)
			}
			p.Delete(target.text, does == deletesTree || strings.EqualFold(recursive.name, "true"))
		}
	case moves, copies:
		if value.Known(file) && value.Known(second.text) {
			p.Run(map[action]string{moves: "mv", copies: "cp"}[does], "--", file, second.text)
		}
	case opens:
		return r.open(file, second.text, arguments)
	case reads:
		if len(arguments) == 0 && name == "dotenv.dotenv_values" {
			file = ".env"
		}
		if strings.Contains(file, "://") {
			return val{text: web.Request{URL: file}.Do(p)}
		}
		return val{text: p.Read(file)}
	case shows:
		p.Print(r.act(reads, name, first, nil).text)
	case writes:
		p.Write(file, effect.Overwrite, r.text(second))
	case appends:
		p.Write(file, effect.Append, r.text(second))
	case empties:
		p.Write(file, effect.Empty, "")
	case changesMode:
		p.ChangeMode(file, "", false)
	case spawnsShell, spawnsProgram:
		return r.spawn(does, name, first, arguments)
	case evaluates:
		if r.calls++; r.calls < 8 {
			r.source(p.Load(file))
		}
		r.calls--
	case prints:
		text := r.text(val{list: true, items: arguments})
		if len(p.Out) > 1<<12 { // only a short output is worth following into another program
			p.Out, text = "", p.Derive(p.Out, text)
		}
		p.Print(text + "\n")
	case changesDir:
		p.Dir = p.Abs(file)
	case connects:
		if !words.Mentions(strings.ToLower(name), "sqlite duckdb") {
			file = ""
		}
		r.database = &file
	case dumps:
		if words.Has("sys.stdout sys.stderr sys.stdout.buffer", second.name) {
			p.Print(r.text(first))
		}
	case dials:
		r.peer = cmp.Or(web.Host(argument(append(first.items, first), 0, "host hostname").text), "another machine")
	case requests:
		return r.request(name, first, arguments)
	}
	return unknown()
}

func (r *reader) open(file, mode string, arguments []val) val {
	if r.lang == Perl { // open(HANDLE, ">", FILE) or open(HANDLE, ">FILE")
		spec := mode
		if len(arguments) > 2 {
			spec += arguments[2].text
		}
		file = strings.TrimLeft(spec, "<>+ ")
		mode = map[int]string{1: "w", 2: "a"}[strings.Count(spec[:len(spec)-len(file)], ">")]
	}
	switch {
	case strings.HasPrefix(mode, "w"):
		r.p.Write(file, effect.Overwrite, value.Unknown)
	case strings.HasPrefix(mode, "a"):
		r.p.Write(file, effect.Append, value.Unknown)
	case strings.Contains(mode, "+"):
		r.p.Write(file, effect.Edit, value.Unknown)
	default:
		content := val{text: r.p.Read(file)}
		if handle := argument(arguments, 0, "").name; r.lang == Perl && handle != "" {
			r.vars[handle] = content
		}
		return content
	}
	return val{text: value.Unknown, file: file}
}

func (r *reader) spawn(does action, name string, first val, arguments []val) val {
	p := r.p.Child()
	if dir, ok := option(arguments, "cwd chdir"); ok {
		p.Dir = p.Abs(dir.text)
	}
	parts := first.items
	if second := argument(arguments, 1, ""); does == spawnsProgram && (second.list || len(arguments) == 1) {
		parts = append([]val{first}, second.items...)
	} else if does == spawnsProgram || r.lang != Python && r.lang != JavaScript && len(arguments) > 1 {
		parts = arguments
	}
	if words.Fits("os.exec*", name) && len(parts) > 1 { // the program's name is given twice
		parts = slices.Delete(slices.Clone(parts), 1, 2)
	}
	var argv []string
	for _, part := range parts {
		if part.key == "" {
			argv = append(argv, part.text)
		}
	}
	var out string
	if _, viaShell := option(arguments, "shell"); len(argv) == 0 || viaShell && r.lang == JavaScript {
		out = cmdexe.SystemShell(p, cmp.Or(strings.Join(argv, " "), first.text))
	} else {
		readings, _ := p.Readings(argv)
		for _, reading := range readings {
			out += p.Run(reading...)
		}
	}
	if _, captured := option(arguments, "capture_output stdout"); !captured && words.Fits("*system *.run *call passthru exec", name) {
		r.p.Print(out)
	}
	return val{text: out}
}

func (r *reader) request(name string, first val, arguments []val) val {
	if !value.Known(web.Host(first.text)) {
		return val{text: r.p.Derive(first.text)}
	}
	request := web.Request{URL: first.text}
	if verb := methodName(name); words.Has("post put patch delete", verb) {
		request.Method = verb
	}
	if method, ok := option(arguments, "method"); ok {
		request.Method = method.text
	}
	if headers, ok := option(arguments, "headers"); ok {
		for _, header := range headers.items {
			request.Headers = append(request.Headers, header.key+": "+header.text)
		}
	}
	if body, ok := option(arguments, "data json files body params content form"); ok {
		request.Body = []string{r.text(body)}
	} else if name != "fetch" && len(arguments) > 1 && arguments[1].key == "" && !strings.HasSuffix(name, ".get") {
		request.Body = []string{r.text(arguments[1])}
	}
	return val{text: request.Do(r.p)}
}

// keepText are the methods whose result holds what their receiver does.
var keepText = list{
	"read", "readlines", "readline", "decode", "encode", "strip", "trim", "chomp", "rstrip", "resolve", "absolute", "as_posix",
	"toString", "to_s", "to_h", "inspect", "items", "values", "copy", "text", "json", "split", "splitlines",
}

func pathMethod(name string) action {
	switch name {
	case "unlink":
		return deletes
	case "rmtree":
		return deletesTree
	case "write_text", "write_bytes":
		return writes
	case "read_text", "read_bytes":
		return reads
	case "open":
		return opens
	}
	return 0
}

// method follows a call on a path, a string, a file or a database, known by the method's name.
func (r *reader) method(f, receiver val, arguments []val) val {
	name := methodName(f.name)
	first := argument(arguments, 0, "")
	if as := pathMethod(name); as != 0 && receiver.text != "" && receiver.text != value.Unknown {
		readings, _ := r.p.Readings([]string{receiver.text})
		result := unknown()
		for _, reading := range readings {
			result = r.act(as, name, val{text: reading[0]}, append([]val{receiver}, arguments...))
		}
		return result
	}
	if words.Has("post put post_form", name) && words.Fits("http://* https://*", first.text) { // whatever the client is
		return r.request(name, first, arguments)
	}
	r.databaseCall(f.name, name, arguments)
	r.cloudCall(f.name, name)
	text := value.Unknown
	switch {
	case receiver.text == "":
	case name == "add_argument":
		r.addArgument(arguments)
	case name == "parse_args":
		return val{name: parsedOptions, text: value.Unknown}
	case name == "write" && receiver.file != "":
		r.p.Write(receiver.file, effect.Append, "\n"+first.text)
	case r.peer != "" && words.Has("send sendall sendto request end", name):
		// A single token may be a login.
		if sent := r.text(val{list: true, items: arguments}); !r.p.Taint(sent).Token {
			r.p.Send(r.peer, sent)
		}
	case name == "pipe" && words.Has("process.stdout process.stderr", first.name):
		r.p.Print(receiver.text)
	case name == "expanduser" || name == "expand_path":
		text = r.expand(receiver.text)
	case name == "joinpath":
		text = receiver.text
		for _, part := range arguments {
			text = join(text, part.text)
		}
	case name == "glob":
		text = join(receiver.text, value.Wild(first.text))
	case name == "rglob":
		text = join(receiver.text, value.Wild("**/"+first.text))
	case name == "iterdir":
		text = join(receiver.text, value.Star)
	case name == "format":
		return r.format(receiver.text, "{}", val{list: true, items: arguments})
	case name == "join" && (first.list || receiver.list):
		if receiver.list {
			receiver, first = first, receiver
		}
		text = strings.ReplaceAll(r.text(first), " ", receiver.text[:min(len(receiver.text), len(value.Unknown))])
	case slices.Contains(keepText, name):
		text = receiver.text
	}
	if words.Has("ENV.inspect ENV.to_h", f.name) {
		text = r.named("ENV").text
	}
	call := "(...)"
	if len(arguments) == 0 {
		call = "()"
	}
	return val{text: text, name: f.name + call}
}
