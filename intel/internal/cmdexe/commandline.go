package cmdexe

import (
	"path"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	programEndings = ".com .exe .bat .cmd"
	// activeEndings are the other kinds of file that run code when they are opened.
	activeEndings = ".msi .msix .vbs .vbe .js .jse .wsf .hta .scr .reg .lnk .jar .py"
)

// Quote puts quotes around an argument that has a space outside quotes of its own, and escapes nothing.
func Quote(arg string) string {
	quoted := false
	for _, r := range arg {
		if quoted = quoted != (r == '"'); !quoted && (r == ' ' || r == '\t') {
			return `"` + arg + `"`
		}
	}
	if arg == "" {
		return `""`
	}
	return arg
}

// Split cuts a command line as the C runtime does for most programs. There, a backslash does escape a quote.
func Split(line string) (argv []string) {
	var arg strings.Builder
	quoted, started := false, false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			run := len(line[i:]) - len(strings.TrimLeft(line[i:], `\`))
			if i += run - 1; !strings.HasPrefix(line[i+1:], `"`) {
				arg.WriteString(strings.Repeat(`\`, run))
			} else if arg.WriteString(strings.Repeat(`\`, run/2)); run%2 == 1 {
				i++
				arg.WriteByte('"')
			}
		case c == '"' && quoted && strings.HasPrefix(line[i+1:], `"`):
			i++
			arg.WriteByte('"')
		case c == '"':
			quoted = !quoted
		case !quoted && (c == ' ' || c == '\t'):
			if started {
				argv = append(argv, arg.String())
			}
			arg.Reset()
			started = false
			continue
		default:
			arg.WriteByte(c)
		}
		started = true
	}
	if started {
		argv = append(argv, arg.String())
	}
	return argv
}

// splitWords cuts text as cmd's own commands do, and leaves the quotes in.
func splitWords(text string) []string {
	quoted := false
	return strings.FieldsFunc(text, func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && strings.ContainsRune(delimiters, r)
	})
}

// cutProgram gives the first word of a command line as a path, and the rest.
func cutProgram(line string) (program, tail string) {
	line = strings.TrimLeft(line, " \t")
	quoted := false
	end := strings.IndexFunc(line+" ", func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && (r == ' ' || r == '\t')
	})
	if end < 0 {
		end = len(line)
	}
	return pathOf(line[:end]), line[end:]
}

// find looks for a program in the working folder first, as Windows does, under each ending.
func find(p *proc.Proc, program string) string {
	for ending := range strings.SplitSeq(" "+programEndings, " ") {
		file := program + ending
		if path.Ext(file) != "" && (p.Exists(file) || p.Written(file)) && !p.IsDir(file) {
			if !strings.Contains(file, "/") {
				return "./" + file
			}
			return file
		}
	}
	return program
}

// Start follows a command line that Windows itself is asked to start, and gives what it prints.
// It may name an address or a document, which is only opened.
func Start(p *proc.Proc, line string) string {
	program, tail := cutProgram(line)
	if strings.Contains(program, "://") {
		web.Request{URL: program}.Do(p)
		return ""
	}
	return launch(p, program, tail)
}

func launch(p *proc.Proc, program, tail string) string {
	file := find(p, program)
	name := strings.ToLower(path.Base(file))
	NoteUnpacked(p, file)
	switch ending := path.Ext(name); {
	case name == "cmd" || name == "cmd.exe": // which reads its command line whole
		if child, ok := p.Enter(append([]string{file}, Split(tail)...)...); ok {
			withCommandLine(child, tail)
			return child.Out
		}
	case strings.TrimSuffix(name, ".exe") == "find" && !strings.Contains(tail, " -"):
		return p.Run(append([]string{"findstr"}, Split(tail)...)...) // Windows' own find searches text
	case words.Has(activeEndings, ending):
		if content := p.Read(file); p.Taint(content).Download != "" {
			p.Opaque(content)
		}
	case ending == "" || words.Has(programEndings, ending) || !p.Exists(file):
		return p.Run(append([]string{file}, Split(tail)...)...)
	}
	return value.Unknown
}

// IsStockScript is [proc.Proc.IsStockScript] with the scripts that tools install on Windows.
func IsStockScript(p *proc.Proc, file string) bool {
	const stock = "*/activate.* */deactivate.bat */gradlew.bat */mvnw.cmd */vcvars*.bat */vsdevcmd.bat */launch-vsdevshell.ps1 " +
		"*/conda-hook.ps1 *profile.ps1 */program?files* */appdata/roaming/npm/* */windows/system32/* */scoop/*"
	lower := strings.ReplaceAll(strings.ToLower(p.Abs(file)), " ", "?")
	return p.IsStockScript(file) || words.Fits(stock, lower) && !p.Written(file)
}

// IsScript reports whether file is there to be read as the project's own code.
func IsScript(p *proc.Proc, file string) bool {
	return (p.Exists(file) || p.Written(file)) && !IsStockScript(p, file)
}

// NoteUnpacked records a download as run if file, which is not there yet, lies in a folder that one is unpacked into.
func NoteUnpacked(p *proc.Proc, file string) {
	if !strings.Contains(file, "/") || p.Exists(file) {
		return
	}
	for dir := path.Dir(file); dir != path.Dir(dir) && !p.Stopped(); dir = path.Dir(dir) {
		if !p.Written(dir) {
			continue
		}
		if content := p.Read(dir); p.Taint(content).Download != "" {
			p.Opaque(content)
		}
	}
}
