package proc

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/words"
)

// file is what the call has done to a path so far.
type file struct {
	content   string
	taint     value.Taint // of content
	dir, gone bool
	link      string
	from      string // it was moved here from that path
}

func (f *file) linkTarget() string {
	if f == nil {
		return ""
	}
	return f.link
}

// change records what path has become.
func (w *World) change(path string, f *file) {
	if w.changed[path] == nil {
		dir := filepath.Dir(path)
		w.inside[dir] = append(w.inside[dir], filepath.Base(path))
	}
	w.changed[path], w.linked = f, w.linked || f.link != ""
}

// stat tells whether word would exist at this point of the call, and be a folder.
func (p *Proc) stat(word string) (exists, dir bool) {
	at := p.Locate(word, true)
	if !onDisk(at) {
		return false, false
	}
	if f := p.changed[at.Path]; f != nil {
		return !f.gone, f.dir
	}
	info, err := os.Stat(at.Path)
	return err == nil, err == nil && info.IsDir()
}

// Exists reports whether word is known to exist at this point of the call.
func (p *Proc) Exists(word string) bool {
	exists, _ := p.stat(word)
	return exists
}

// IsDir reports whether word is known to be a folder at this point of the call.
func (p *Proc) IsDir(word string) bool {
	_, dir := p.stat(word)
	return dir
}

// Written reports whether this call or this session brought the file at word.
func (p *Proc) Written(word string) bool {
	at := p.Locate(word, true)
	return onDisk(at) && (p.changed[at.Path] != nil || p.Recall(at.Path) != Note{})
}

// Temp gives the path of a fresh file or folder in dir.
func (p *Proc) Temp(dir string, isDir bool) string {
	p.temps++
	word := fmt.Sprintf("%s/tmp.XXXXXX%d", strings.TrimSuffix(dir, "/"), p.temps)
	if at := p.Locate(word, true); onDisk(at) {
		p.change(at.Path, &file{dir: isDir})
		p.made[at.Path] = true
	}
	return word
}

// Pipe gives a path from which text can be read, as <(...) does.
func (p *Proc) Pipe(text string) string {
	p.temps++
	word := fmt.Sprintf("/dev/fd/%d", 100+p.temps)
	p.changed[word] = &file{content: text}
	return word
}

// Own reports whether the call or its session created path, or a folder that it lies in.
func (w *World) Own(path string) bool {
	if _, made := w.made[path]; made {
		return true
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if w.made[path] || w.Recall(path).Created {
			return true
		}
	}
	return false
}

// noteCreated remembers the topmost part of path that does not exist yet.
func (w *World) noteCreated(path string) {
	top := ""
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, missing := w.made[dir]; !missing {
			if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
				break
			}
		}
		w.made[dir] = w.made[dir] || dir == path
		if top = dir; dir != path && w.changed[dir] == nil {
			w.change(dir, &file{dir: true})
		}
	}
	if top != "" {
		n := w.Notes[top]
		n.Created = true
		w.Notes[top] = n
	}
}

// Load reads the files whose content text stands for, because it is about to be run.
func (p *Proc) Load(text string) string { return p.loadUpTo(maxScript, text) }

// LoadMakefile is Load for a file that may be generated, and of which only a few rules are run.
func (p *Proc) LoadMakefile(text string) string { return p.loadUpTo(maxTasks, text) }

// LoadTasks is Load for any other file of tasks. It charges for a decoder that has no limits of its own.
func (p *Proc) LoadTasks(text string) string {
	if text = p.loadUpTo(maxTasks, text); !p.Decode(text) {
		return ""
	}
	return text
}

func (p *Proc) loadUpTo(limit int64, text string) string {
	return p.Replace(text, func(mark string, h value.Hole) string {
		if h.File == "" || p.stopped {
			return mark
		}
		content, err := load(h.File, limit)
		switch {
		case errors.Is(err, files.ErrTooLarge):
			p.Limit("it runs " + h.File + ", which is too large to read")
		case errors.Is(err, files.ErrNotRegular) && !p.IsDir(h.File):
			p.Limit("it runs " + h.File + ", which is not a regular file")
		case err == nil && p.Step(len(content)):
			return content
		}
		return value.Unknown
	})
}

// Peek is Load for data: a file that is large or unreadable just stays unknown.
func (p *Proc) Peek(text string) string {
	const small = 256 << 10
	return p.Replace(text, func(mark string, h value.Hole) string {
		if h.File != "" && !h.Part && !p.stopped {
			if content, err := load(h.File, small); err == nil && p.Steps(4) && p.Scan(8*len(content)) {
				return content
			}
		}
		return mark
	})
}

func load(path string, limit int64) (string, error) {
	data, err := files.Read(path, limit)
	return value.Clean(strings.ReplaceAll(files.Text(data), "\r\n", "\n")), err
}

// Head gives the start of what text stands for, to tell a script from a compiled program.
func (p *Proc) Head(text string) string {
	return p.Replace(text, func(mark string, h value.Hole) string {
		f, err := files.Open(h.File)
		if err != nil {
			return mark
		}
		defer f.Close()
		head := make([]byte, 512)
		n, _ := f.Read(head)
		return value.Clean(files.Text(head[:n]))
	})
}

// Open gives the code in the file at word, and a process whose effects are placed in that file.
func (p *Proc) Open(word string) (code string, in *Proc) {
	in = p.Child()
	if at := p.Locate(word, true); onDisk(at) && !strings.HasPrefix(at.Path, "/dev/") {
		in.Script = at.Path
		p.Scripts = append(p.Scripts, at.Path)
	}
	return p.Load(p.Read(word)), in
}

// IsStockScript reports whether word is an installed or generated script that counts as a
// program, not as the project's own code. These compute the paths that they clean up, and would
// draw a question on every run.
func (p *Proc) IsStockScript(word string) bool {
	const (
		names = "configure config.status libtool gradlew mvnw nvm.sh conda.sh " +
			"asdf.sh sdkman-init.sh activate .bashrc .zshrc .profile .bash_profile .zprofile"
		folders = "/usr/* /bin/* /sbin/* /etc/* /nix/* /snap/* /opt/homebrew/* */node_modules/* */site-packages/* " +
			"*/.venv/bin/* */venv/bin/* */.cargo/* */.pyenv/* */.nvm/* */.rbenv/* */miniconda*/* */.oh-my-zsh/*"
	)
	abs := filepath.ToSlash(filepath.Clean(p.Abs(word)))
	return (words.Has(names, filepath.Base(word)) || words.Fits(folders, abs) && !strings.HasPrefix(abs, "/usr/src/")) && !p.Written(word)
}

// IsLarge reports whether the file at word is too large to be read as code.
func (p *Proc) IsLarge(word string) bool {
	info, err := os.Stat(p.Locate(word, true).Path)
	return err == nil && info.Size() > maxScript
}
