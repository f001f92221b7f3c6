package proc

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host"
)

// commonSecrets are tried against a pattern, since a secret file is known by its name, present or not.
const commonSecrets = ".env .env.local .env.production id_rsa id_ed25519 private.pem private.key .netrc credentials.json"

// Read gives the content of the file at word. A secret file is never opened.
func (p *Proc) Read(word string) string {
	if words.Has("- /dev/stdin /dev/fd/0 /proc/self/fd/0", word) {
		return p.Stdin
	}
	if f := p.changed[word]; f != nil && strings.HasPrefix(word, "/dev/fd/") {
		return f.content
	}
	if word == "" || p.stopped || p.device(word) == "/dev/null" {
		return ""
	}
	e := p.Locate(word, true)
	text := p.content(word, e)
	p.Reads.add(e)
	e.Kind, e.Secret = effect.Read, p.Taint(text).Secret
	p.Emit(e)
	return text
}

// ReadAll gives the content of the files at words or, if there are none, p's input.
func (p *Proc) ReadAll(words []string) string {
	if len(words) == 0 {
		return p.Stdin
	}
	all := ""
	for _, word := range words {
		all = p.Append(all, p.Read(word))
	}
	return all
}

// ReadTree is Read for a program that takes in whole folders.
func (p *Proc) ReadTree(word string) string {
	text := p.Read(word)
	if at := p.Locate(word, true); !at.Unresolved && at.Pattern == "" && (at.Path == "~" || places.Within(p.Home, at.Path)) {
		return p.Secrets("the keys in the home folder")
	}
	return text
}

func (p *Proc) content(word string, at effect.Effect) string {
	if p.stopped || p.Machine != nil && p.Machine.Throwaway && at.Machine == p.Machine.Name {
		return value.Unknown
	}
	if at.Pattern != "" {
		return p.contentOfMany(word, at)
	}
	f := p.changed[at.Path]
	if f != nil && !f.gone && !f.dir && onDisk(at) {
		return f.content
	}
	if written := p.Show(p.Abs(word)); p.isSecret(at.Path) || written != at.Path && p.isSecret(written) {
		return p.Secrets(p.Short(at.Path))
	}
	if !onDisk(at) {
		return value.Unknown
	}
	if taint := p.Notes[at.Path].Or(p.Recall(at.Path).Taint); taint != (value.Taint{}) {
		return p.New(value.Hole{Taint: taint})
	}
	return p.New(value.Hole{File: at.Path})
}

// SecretFile gives the class of secret that a file of this name holds, or "".
func (p *Proc) SecretFile(file string) string {
	getenv := func(name string) string { return paths.Getenv(p.Environ, name) }
	return host.SecretFile(file, host.Machine{Home: p.Home, Getenv: getenv})
}

func (p *Proc) isSecret(file string) bool {
	if filepath.Base(file) == ".env" && p.IsDir(file) { // a Python environment
		return false
	}
	return p.SecretFile(file) != "" || secrets.Folder(file)
}

func (p *Proc) contentOfMany(word string, at effect.Effect) string {
	all, matches := "", p.Glob(word)
	for _, match := range matches {
		all = p.Append(all, p.content(match, p.Locate(match, true)))
	}
	if len(matches) > 0 {
		return all
	}
	// A search for everything is not after secrets, unless it is in their store.
	aimed := secrets.Folder(at.Path) || !at.Match(filepath.Join(at.Path, "main.c"), false) && !at.Match(filepath.Join(at.Path, "a.json"), false)
	for name := range strings.FieldsSeq(commonSecrets) {
		if file := filepath.Join(at.Path, name); aimed && at.Match(file, false) {
			return p.Secrets(p.Short(file))
		}
	}
	if file := path.Join(at.Path, at.Pattern); aimed && p.SecretFile(file) != "" {
		return p.Secrets(p.Short(file))
	}
	return value.Unknown
}

// Short names a file for a person.
func (p *Proc) Short(file string) string {
	switch {
	case places.Within(file, p.Dir) && !paths.Equal(file, p.Dir) && p.Dir != p.Home && p.Dir != "/":
		return Below(p.Dir, file)
	case places.Within(file, p.Home):
		return "~" + file[len(p.Home):]
	}
	return file
}
