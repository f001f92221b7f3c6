// Package secrets recognises secrets by file name, variable name and format, and masks them.
package secrets

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
)

// The classes of secret file.
const (
	EnvFile     = "env_file"
	PrivateKey  = "private_key"
	Credentials = "credentials"
)

// File gives the class of secret that a file of this name holds, or "". It need not exist.
func File(file, home string) string {
	file = strings.ToLower(filepath.ToSlash(file))
	dir, name := path.Split(file)
	if ending := path.Ext(name); ending != name && slices.Contains(copyEndings, ending) {
		file, name = strings.TrimSuffix(file, ending), strings.TrimSuffix(name, ending)
	}
	for i := range stores {
		if endsIn(file, stores[i].tails) {
			return stores[i].class
		}
	}
	switch rest, inHome := strings.CutPrefix(file, strings.ToLower(filepath.ToSlash(home))+"/"); {
	case slices.Contains(sourceEndings, path.Ext(name)):
		return ""
	case inHome && isLoginInHome(rest):
		return Credentials
	case hasAny(templateWords, words.Split(name)):
		return ""
	case strings.HasSuffix(dir, "/.ssh/") && name != "" && !fitsAny(publicInSSH, name):
		return PrivateKey
	case hasAny(sampleFolders, strings.Split(dir, "/")):
		return ""
	}
	for i := range namedFiles {
		if fitsAny(namedFiles[i].names, name) {
			return namedFiles[i].class
		}
	}
	if isKeyInPEM(name) {
		return PrivateKey
	}
	return ""
}

// isLoginInHome also knows the logins of programs that no table lists, by the usual names in their folders of settings.
func isLoginInHome(rest string) bool {
	if fitsAny(homeOnly, rest) {
		return true
	}
	for _, settings := range settingsFolders {
		if inside, ok := strings.CutPrefix(rest, settings); ok {
			names := strings.Split(inside, "/") // the program's folder, perhaps one more, and the file
			switch len(names) {
			case 1:
				return settings == "." && saysSecret(names[0])
			case 2:
				return names[0] != "ssh" && fitsAny(loginNames, names[1])
			case 3: // where a plain word may be the name of anything
				return slices.Contains(loginFolders, names[1]) || strings.ContainsAny(names[2], "._-") && fitsAny(loginNames, names[2])
			}
			return false
		}
	}
	return false
}

// saysSecret knows the files into which people put their keys, such as .bash_secrets.
func saysSecret(name string) bool {
	parts := words.Split(name)
	return hasAny(secretWords, parts) || hasAny(list{"key", "keys"}, parts) && slices.Contains(parts, "api")
}

// IsCopy reports whether a file's name says that it is a copy of another one.
func IsCopy(file string) bool {
	return slices.ContainsFunc(words.Split(filepath.Base(file)), func(word string) bool { return slices.Contains(copyEndings, "."+word) })
}

// Folder reports whether dir is a store of keys or credentials.
func Folder(dir string) bool { return endsIn(strings.ToLower(filepath.ToSlash(dir)), storeFolders) }

// isKeyInPEM takes a .pem file for a key, unless its name is that of a certificate.
func isKeyInPEM(name string) bool {
	hints := func(hint string) bool { return strings.Contains(name, hint) }
	return path.Ext(name) == ".pem" && (hints("key") || !slices.ContainsFunc(certificateHints, hints))
}

// endsIn reports whether the last names of file fit one of tails.
func endsIn(file string, tails list) bool {
	for {
		_, rest, more := strings.Cut(file, "/")
		if file = rest; !more || fitsAny(tails, rest) {
			return more
		}
	}
}

func fitsAny(patterns list, text string) bool {
	for _, pattern := range patterns {
		// The first letter settles nearly all of them, and every file that a call names is looked up.
		if text != "" && (pattern[0] == text[0] || pattern[0] == '*') && words.Glob(pattern, text) {
			return true
		}
	}
	return false
}

func hasAny(known list, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(known, part) })
}

// Name reports whether a variable, option or field of this name holds a secret.
func Name(name string) bool {
	parts := words.Split(name)
	for len(parts) > 1 && words.Has("base b64 base64 value prod production live 1 2", parts[len(parts)-1]) {
		parts = parts[:len(parts)-1]
	}
	if len(parts) == 0 || words.Has("max min num next page has is use no public", parts[0]) {
		return false
	}
	last := parts[len(parts)-1]
	if words.Fits("*token *secret *password passwd passphrase apikey credential", last) {
		return true
	}
	if len(parts) == 1 {
		return false
	}
	qualifier := parts[len(parts)-2]
	if last == "key" {
		return !slices.Contains(plainKeys, qualifier)
	}
	return words.Has("pass pwd pat", last) && !words.Has("old first second last", qualifier)
}
