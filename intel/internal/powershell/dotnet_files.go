package powershell

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

func (in *interpreter) temporaryFile() objects {
	if in.filtering {
		return unknown()
	}
	return objects{{kind: file, text: in.p.Temp(in.getenv("TEMP"), false)}}
}

// fileFunction follows the static methods of File, Directory, ZipFile and Visual Basic's FileSystem.
func (in *interpreter) fileFunction(name string, args []objects) objects {
	target := in.processPaths(args[0], false)
	switch {
	case name == "delete":
		in.remove(target, truth(args[1]).yes)
	case name == "deletedirectory" || name == "deletefile":
		in.remove(target, name == "deletedirectory")
	case name == "open":
		return in.openStream(target, in.text(args[1]), in.text(args[2]))
	case words.Fits("readall* readlines opentext openread", name):
		return in.anyLine(in.read(target), strings.HasSuffix(name, "lines"))
	case strings.HasPrefix(name, "writeall"):
		in.overwrite(target, strings.TrimSuffix(in.lines(args[1]), "\n"))
	case words.Has("create createtext openwrite", name):
		in.overwrite(target, value.Unknown)
	case strings.HasPrefix(name, "append"):
		in.write(target, effect.Append, in.text(args[1]))
	case name == "createdirectory":
		in.write(target, effect.MakeDir, "")
		return in.items(target)
	case words.Fits("move* copy*", name):
		in.transfer(strings.HasPrefix(name, "move"), target, in.processPaths(args[1], false), truth(args[2]).yes)
	case name == "replace":
		in.transfer(true, target, in.processPaths(args[1], false), true)
	case name == "extracttodirectory":
		in.unpack(target, in.processPaths(args[1], false), truth(args[2]).yes)
	case name == "createtempsubdirectory":
		return objects{{kind: folder, text: in.p.Temp(in.getenv("TEMP"), true)}}
	case name == "createfromdirectory":
		in.archive(target, in.processPaths(args[1], false), effect.Create)
	case words.Fits("getfiles getdirectories getfilesystementries enumerate*", name):
		return in.listDirectory(name, args)
	case name == "getcurrentdirectory":
		return str(in.p.Dir)
	case name == "getparent":
		return objects{{kind: folder, text: in.pathPart(in.text(args[0]), "parent")}}
	}
	return unknown()
}

// anyLine gives a file's content as a list of lines, or as one text.
func (in *interpreter) anyLine(content objects, asLines bool) objects {
	if asLines {
		return content
	}
	return str(in.joinTexts(in.texts(content), "\n"))
}

// listDirectory follows GetFiles(folder, pattern, option) and its kin.
func (in *interpreter) listDirectory(method string, args []objects) objects {
	args = append(args, nil, nil)
	return in.list(in.processPaths(args[0], false), listing{
		filters: in.texts(args[1]),
		recurse: args[2] != nil && !strings.EqualFold(in.text(args[2]), "TopDirectoryOnly"),
		files:   strings.HasSuffix(method, "files"),
		folders: strings.HasSuffix(method, "directories"),
	})
}

// fileMethod follows the methods of files and folders, of Scripting.FileSystemObject, and of the script's own classes.
func (in *interpreter) fileMethod(of objects, name string, args []objects) objects {
	first := append(args, nil)[0]
	items := slices.DeleteFunc(slices.Clone(of), func(o object) bool { return !o.isItem() })
	switch {
	case name == "delete":
		in.remove(in.paths(items, false), truth(first).yes)
	case name == "invokeverb" && strings.EqualFold(in.text(first), "delete"):
		in.remove(in.paths(items, false), true)
	case words.Has("getfolder getfile parsename", name):
		return in.items(in.processPaths(first, false))
	case name == "remove" && len(args) == 2 && args[1].is(boolean): // of the providers' Item
		in.remove(in.paths(first, true), truth(args[1]).yes)
	case name == "createshortcut" || name == "createtextfile":
		in.overwrite(in.processPaths(first, false), value.Unknown)
	case words.Has("create createtext openwrite", name):
		in.overwrite(in.paths(items, false), value.Unknown)
	case name == "deletefolder" || name == "deletefile":
		in.remove(in.processPaths(first, true), name == "deletefolder")
	case name == "moveto" || name == "copyto":
		in.transfer(name == "moveto", in.paths(items, false), in.processPaths(first, false), len(args) > 1)
	case name == "opentext" || name == "openread":
		return in.read(in.paths(items, false))
	case words.Fits("getfiles getdirectories enumerate*", name) && len(items) > 0:
		return in.listDirectory(name, append([]objects{items}, args...))
	case name == "save" && len(args) == 1:
		in.overwrite(in.processPaths(first, false), in.text(in.derive(of)))
	default:
		return in.ownMethod(of, name, args)
	}
	return nil
}

// openStream follows the opening of a file with a FileMode and a FileAccess.
func (in *interpreter) openStream(paths []string, mode, access string) objects {
	switch mode = strings.ToLower(mode); {
	case words.Has("truncate create 2 5", mode):
		in.overwrite(paths, value.Unknown)
	case mode == "append":
		in.write(paths, effect.Append, value.Unknown)
	case strings.EqualFold(access, "write"):
		in.write(paths, effect.Edit, value.Unknown)
	default:
		return in.anyLine(in.read(paths), false)
	}
	return unknown()
}
