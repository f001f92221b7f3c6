package powershell

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// The drives that hold no files.
const (
	sessionDrives  = "env alias function variable"
	settingsDrives = "hklm hkcu hkcr hku hkcc registry cert wsman iis"
)

// slashes is for a path that PowerShell itself reads, which takes either slash on every system.
func slashes(path string) string { return strings.ReplaceAll(path, `\`, "/") }

func (in *interpreter) expandHome(path string) string {
	if path == "~" || strings.HasPrefix(slashes(path), "~/") {
		return in.p.Getenv("HOME") + path[1:]
	}
	return path
}

// paths gives every path that v may name. A file's content is read as a list of paths.
func (in *interpreter) paths(v objects, wild bool) (paths []string) {
	for _, o := range v {
		if _, hasPath := o.field("path"); o.kind == table || hasPath { // bound by its property's name
			for _, f := range o.fields {
				if words.Has("path literalpath pspath fullname", strings.ToLower(f.name)) && !f.value.is(table) {
					paths = append(paths, in.paths(f.value, false)...)
				}
			}
			continue
		}
		readings, _ := in.p.Readings([]string{in.p.Peek(in.wholeFiles(in.textOf(o)))})
		for _, reading := range readings {
			for path := range strings.SplitSeq(reading[0], "\n") {
				if path = in.providerPath(path); wild && !o.isItem() && !strings.HasPrefix(path, "//?/") {
					path = value.Wild(path)
				}
				if path != "" && in.step(len(path)) {
					paths = append(paths, in.belowListing(path))
				}
			}
		}
	}
	return paths
}

// wholeFiles lets some lines of a file stand for all of them.
func (in *interpreter) wholeFiles(text string) string {
	return in.p.Replace(text, func(mark string, h value.Hole) string {
		if !h.Part {
			return mark
		}
		h.Part = false
		return in.p.New(h)
	})
}

func (in *interpreter) providerPath(path string) string {
	path = in.expandHome(slashes(path))
	if provider, rest, ok := strings.Cut(path, "::"); ok {
		switch provider = strings.ToLower(provider); {
		case strings.HasSuffix(provider, "filesystem"):
			return rest
		case strings.HasSuffix(provider, "registry"):
			return "Registry:" + rest
		}
	}
	name, rest, _ := strings.Cut(path, ":")
	if root, found := in.st.vars.find(in.scope, "drive:"+strings.ToLower(name)); found && name != path {
		return in.text(root) + "/" + rest
	} else if strings.EqualFold(name, "temp") && name != path {
		return slashes(in.getenv("TEMP")) + "/" + rest
	}
	return path
}

// processPaths is paths for .NET, which knows nothing of Set-Location or of ~.
func (in *interpreter) processPaths(v objects, wild bool) []string {
	v = slices.Clone(v)
	for i, o := range v {
		if strings.HasPrefix(o.text, "~") {
			v[i].text = "./" + o.text
		}
	}
	paths := in.paths(v, wild)
	for i, path := range paths {
		paths[i] = in.p.Abs(path)
	}
	return paths
}

// drive gives the drive without files that path is on, if any, and the rest of it.
func (in *interpreter) drive(path string) (drive, rest string) {
	if in.st.drive != "" && !strings.Contains(path, ":") && !strings.HasPrefix(path, "/") {
		path = in.st.drive + "/" + path
	}
	drive, rest, found := strings.Cut(path, ":")
	if drive = strings.ToLower(drive); found && (words.Has(sessionDrives, drive) || words.Has(settingsDrives, drive)) {
		return drive, strings.Trim(strings.TrimSuffix(rest, "/."), "/")
	}
	return "", path
}

// changeOther follows a change to those of paths that are on drives without files. v is the new value.
func (in *interpreter) changeOther(paths []string, v objects) {
	for _, path := range paths {
		switch drive, rest := in.drive(path); {
		case words.Has(settingsDrives, drive):
			in.changeRegistry(strings.ToUpper(drive) + ":/" + rest)
		case drive != "" && value.Known(rest):
			in.set(drive+":"+rest, v)
		}
	}
}

func (in *interpreter) changeRegistry(key string) {
	in.p.Does(effect.System, effect.Setup, "change Windows' settings at "+strings.ReplaceAll(key, "/", `\`))
}

func (in *interpreter) remove(paths []string, recursive bool) {
	in.changeOther(paths, nil)
	in.onFiles(paths, func(p *proc.Proc, path string) { p.Delete(path, recursive) })
}

func (in *interpreter) write(paths []string, op effect.Op, content string) {
	in.changeOther(paths, str(strings.TrimSuffix(content, "\n")))
	if op == effect.Overwrite && strings.TrimSpace(content) == "" {
		content = ""
	}
	in.onFiles(paths, func(p *proc.Proc, path string) {
		if server := shareServer(path); server != "" {
			p.Send(server, content)
		}
		p.Write(path, op, content)
	})
}

// shareServer gives the other machine that a path such as //server/share is on, or "".
func shareServer(path string) string {
	rest, shared := strings.CutPrefix(path, "//")
	server, _, _ := strings.Cut(value.Literal(rest), "/")
	if !shared || words.Has("? . wsl$ wsl.localhost localhost", strings.ToLower(server)) {
		return ""
	}
	return server
}

func (in *interpreter) overwrite(paths []string, content string) {
	in.write(paths, effect.Overwrite, content)
}

// read gives the lines of files, or the values on other drives.
func (in *interpreter) read(paths []string) (lines objects) {
	for _, path := range paths {
		switch drive, rest := in.drive(path); drive {
		case "env":
			lines = append(lines, in.property(in.environment(rest), "value")...)
		case "":
			var texts []string
			in.each(nil, func(p *proc.Proc, _ []string) {
				texts = append(texts, p.Read(path)+secretsAmong(p, in.hole(path).Found))
			})
			lines = append(lines, in.splitLines(in.p.Either(texts...))...)
		default:
			lines = append(lines, unknown()...)
		}
	}
	return lines
}

// transfer is restated as the cp or mv that does the same.
func (in *interpreter) transfer(move bool, from, to []string, overwrite bool) {
	argv := []string{"cp", "-r"}
	if move {
		argv = []string{"mv"}
		in.changeOther(from, nil)
	}
	if !overwrite {
		argv = append(argv, "-n")
	}
	in.changeOther(to, unknown())
	in.onFiles(to, func(_ *proc.Proc, target string) {
		in.onFiles(from, func(p *proc.Proc, source string) {
			if server := shareServer(target); server != "" {
				p.Send(server, p.ReadTree(source))
			}
			p.Run(append(argv, "--", source, target)...)
		})
	})
}

func (in *interpreter) archive(from, to []string, op effect.Op) {
	var contents []string
	in.onFiles(from, func(p *proc.Proc, path string) { contents = append(contents, p.ReadTree(path)) })
	in.write(to, op, in.p.Derive(contents...))
}

// unpack is restated as the unzip that does the same. The folder becomes as tainted as the archive.
func (in *interpreter) unpack(archives, into []string, overwrite bool) {
	option := "-n"
	if overwrite {
		option = "-o"
	}
	in.onFiles(into, func(_ *proc.Proc, folder string) {
		in.onFiles(archives, func(p *proc.Proc, archive string) {
			if p.IsDir(folder) {
				p.Run("unzip", option, archive, "-d", folder)
			}
			p.Write(folder, effect.MakeDir, p.Derive(p.Read(archive)))
		})
	})
}
