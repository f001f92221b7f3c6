package intel

import (
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/code"
	"github.com/belay-hooks/belay/intel/internal/patch"
	"github.com/belay-hooks/belay/intel/internal/powershell"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/programs"
	"github.com/belay-hooks/belay/intel/internal/shell"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
)

// followTool records the effects of one use of a tool.
func followTool(p *proc.Proc, tool event.Tool) {
	content := value.Clean(tool.Content)
	paths := make([]string, len(tool.Paths))
	for i, file := range tool.Paths {
		paths[i] = expandHome(p, value.Clean(file))
	}
	if tool.Kind != event.Shell {
		p.Source = strings.TrimSpace(tool.Name + " " + strings.Join(paths, " "))
	}
	switch tool.Kind {
	case event.Shell:
		shell.Call(p, value.Clean(tool.Command))
	case event.PowerShell:
		powershell.Call(p, value.Clean(tool.Command))
	case event.Code:
		followCode(p, tool.Language, content)
	case event.Read:
		p.Display(p.ReadAll(paths))
	case event.Write, event.Edit:
		for _, file := range paths {
			change(p, file, tool, content)
		}
	case event.Patch:
		patch.Apply(p, content, 0)
	case event.Grep:
		if len(paths) == 0 {
			paths = []string{"."}
		}
		if !tool.NamesOnly {
			p.Display(programs.Searched(p, paths, tool.Pattern, strings.Fields(value.Clean(tool.Include))))
		}
	case event.Fetch:
		for _, address := range tool.URLs {
			address = value.Clean(address)
			if file, local := strings.CutPrefix(address, "file://"); local {
				p.Display(p.Read(file))
			} else {
				p.Send(web.Host(address), address)
			}
		}
	case event.MCP:
		followMCP(p, tool)
	}
}

// expandHome settles a leading ~, as the hosts' file tools do.
func expandHome(p *proc.Proc, file string) string {
	if file == "~" || strings.HasPrefix(file, "~/") {
		return p.Getenv("HOME") + file[1:]
	}
	return file
}

func change(p *proc.Proc, file string, tool event.Tool, content string) {
	switch {
	case tool.Append:
		p.Write(file, effect.Append, content)
	case tool.Kind == event.Write:
		p.Write(file, effect.Overwrite, content)
	case len(tool.Edits) == 0: // a part of the file, such as a notebook's cell
		p.Write(file, effect.Edit, content+value.Unknown)
	default:
		edits := make([]event.Replacement, len(tool.Edits))
		for i, r := range tool.Edits {
			edits[i] = event.Replacement{Old: value.Clean(r.Old), New: value.Clean(r.New), All: r.All}
		}
		p.Edit(file, edits)
	}
}

func followCode(p *proc.Proc, language, text string) {
	languages := map[string]code.Language{"python": code.Python, "javascript": code.JavaScript, "ruby": code.Ruby, "perl": code.Perl}
	if lang, ok := languages[language]; ok {
		code.Run(p, lang, text)
		p.Display(p.Out)
	} else {
		p.Does(effect.Unknown, effect.Computed, "its language is not analysed")
	}
}
