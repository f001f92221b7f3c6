package powershell

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/cmdexe"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
	"github.com/belay-hooks/belay/internal/base/words"
)

func (in *interpreter) staticProperty(class, name string) objects {
	switch shortType(class) + "::" + name {
	case "environment::currentdirectory":
		return str(in.p.Dir)
	case "environment::newline":
		return str("\n")
	case "environment::systemdirectory":
		return str(in.getenv("SystemRoot") + "/System32")
	case "path::directoryseparatorchar":
		return str("/")
	case "string::empty":
		return str("")
	case "registry::localmachine", "registry::currentuser", "registry::classesroot", "registry::users":
		return objects{{kind: managed, text: registryKey}}
	}
	if words.Fits("searchoption *specialfolder environmentvariabletarget encoding storename filemode fileaccess", shortType(class)) {
		return str(name)
	}
	return unknown()
}

// staticMethod follows [class]::name(args).
func (in *interpreter) staticMethod(class, name string, args []objects) objects {
	padded := slices.Concat(args, make([]objects, 3))
	first, second := padded[0], padded[1]
	switch class + "::" + name {
	case "string::isnullorempty", "string::isnullorwhitespace":
		return truthValue(truth(str(strings.TrimSpace(in.text(first)))).not())
	case "string::join":
		return str(in.joinTexts(in.texts(second), in.text(first)))
	case "string::concat":
		return str(in.joinTexts(in.textsOfAll(args), ""))
	case "string::format":
		return in.format(in.text(first), in.textsOfAll(args[min(1, len(args)):]))
	case "regex::match", "regex::matches":
		return in.match(in.text(first), in.text(second))
	case "regex::ismatch":
		return truthValue(unsure())
	case "regex::replace":
		return in.replace(str(in.text(first)), []string{in.text(second), in.text(padded[2])}, true)
	case "regex::split":
		return in.split(first, in.text(second), true)
	case "regex::escape":
		return in.transform(first, regexp.QuoteMeta)
	case "math::min", "math::max":
		return someNumber()
	case "guid::newguid", "path::getrandomfilename":
		return in.freshName()
	case "convert::frombase64string":
		return str(in.fromBase64(in.text(first)))
	case "convert::tobase64string":
		return in.transform(str(in.text(first)), func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) })
	case "protecteddata::unprotect":
		return in.storedSecret()
	case "registrykey::openbasekey", "registrykey::openremotebasekey":
		return objects{{kind: managed, text: registryKey}}
	}
	switch {
	case class == "path":
		return in.pathMethod(name, args)
	case in.filtering:
		return unknown()
	case name == "new":
		return in.construct(class, args)
	case words.Has("file directory filesystem zipfile", class):
		return in.fileFunction(name, padded)
	case class == "environment":
		return in.environmentMethod(name, padded)
	case class == "scriptblock" && name == "create":
		return in.compile(in.text(first), "")
	case class == "process" && name == "start":
		return in.startDescribed(first, second)
	case class == "process" && name == "getprocesses":
		return objects{{kind: process, text: value.Star, inList: true}}
	case class == "process" && name == "getprocessesbyname":
		return objects{{kind: process, text: strings.ToLower(in.text(first))}}
	case class == "registry" && name == "setvalue":
		in.changeRegistry(in.text(first))
	case class == "console" && strings.HasPrefix(name, "write"):
		in.p.Display(in.text(first))
	case class == "assembly" && name == "load":
		in.load(first)
	case class == "assembly" && words.Has("loadfile loadfrom", name):
		in.load(in.read(in.processPaths(first, false)))
	case words.Has("webrequest httpwebrequest", class) && strings.HasPrefix(name, "create"):
		return str(in.request(web.Request{URL: in.text(first)}))
	case class == "eventlog" && name == "delete":
		in.native([]string{"remove-eventlog"}, nil)
	case name == "setsuspendstate":
		in.native([]string{"stop-computer"}, nil)
	default:
		return in.ownMethod(nil, name, args)
	}
	return nil
}

func (in *interpreter) textsOfAll(args []objects) (texts []string) {
	for _, arg := range args {
		texts = append(texts, in.texts(arg)...)
	}
	return texts
}

// freshName gives a random name. It is known text, so that a folder of that name counts as the call's own.
func (in *interpreter) freshName() objects {
	return str(in.pathPart(in.p.Temp(value.Unknown, false), "name"))
}

func (in *interpreter) pathMethod(name string, args []objects) objects {
	texts := append(in.textsOfAll(args), "")
	switch name {
	case "combine", "join":
		var parts []string
		for _, part := range texts[:len(texts)-1] {
			if name == "combine" && in.p.IsAbs(part) { // which discards all before it
				parts = nil
			}
			parts = append(parts, part)
		}
		return str(in.joinTexts(parts, "/"))
	case "gettemppath":
		return str(in.getenv("TEMP") + "/")
	case "gettempfilename":
		return in.temporaryFile()
	case "getfullpath":
		return str(in.p.Map(texts[0], in.p.Abs))
	case "getdirectoryname":
		return str(in.pathPart(texts[0], "parent"))
	case "getfilename":
		return str(in.pathPart(texts[0], "name"))
	case "getfilenamewithoutextension":
		return str(in.pathPart(texts[0], "basename"))
	case "getextension":
		return str(in.pathPart(texts[0], "extension"))
	case "changeextension":
		stem := in.pathPart(texts[0], "parent") + "/" + in.pathPart(texts[0], "basename")
		if !strings.ContainsAny(texts[0], `/\`) && value.Known(texts[0]) {
			stem = stem[1:]
		}
		return str(stem + "." + strings.TrimPrefix(texts[min(1, len(texts)-1)], "."))
	case "getpathroot":
		return str(in.pathPart(texts[0], "root"))
	}
	return unknown()
}

func (in *interpreter) environmentMethod(name string, args []objects) objects {
	first := in.text(args[0])
	switch name {
	case "getenvironmentvariable":
		return str(in.getenv(first))
	case "getenvironmentvariables":
		return str(in.p.Secrets(proc.Environment))
	case "expandenvironmentvariables":
		return str(cmdexe.Expand(in.process(in.st.dir), first))
	case "getfolderpath":
		return str(in.specialFolder(strings.ToLower(first)))
	case "setenvironmentvariable":
		if args[2] == nil || words.Has("process 0", strings.ToLower(in.text(args[2]))) {
			in.setenv(first, args[1])
		} else {
			in.native([]string{"setx", first, in.text(args[1])}, nil)
		}
		return nil
	}
	return unknown()
}

func (in *interpreter) specialFolder(name string) string {
	home := in.p.Getenv("HOME")
	switch name {
	case "userprofile":
		return home
	case "mydocuments", "personal":
		return home + "/Documents"
	case "desktop", "desktopdirectory":
		return home + "/Desktop"
	case "mypictures", "mymusic", "myvideos":
		return home + "/" + strings.ToUpper(name[2:3]) + name[3:]
	case "applicationdata":
		return in.getenv("APPDATA")
	case "localapplicationdata":
		return in.getenv("LOCALAPPDATA")
	case "startup":
		return in.getenv("APPDATA") + "/Microsoft/Windows/Start Menu/Programs/Startup"
	case "windows":
		return in.getenv("SystemRoot")
	case "system":
		return in.getenv("SystemRoot") + "/System32"
	case "programfiles":
		return in.getenv("ProgramFiles")
	}
	return value.Unknown
}

// construct follows [class]::new(args) and New-Object.
func (in *interpreter) construct(class string, args []objects) objects {
	padded := slices.Concat(args, make([]objects, 3))
	switch class {
	case "fileinfo", "directoryinfo":
		return in.items(in.processPaths(padded[0], false))
	case "streamreader":
		if value.Known(in.text(padded[0])) {
			return in.anyLine(in.read(in.processPaths(padded[0], false)), false)
		}
	case "streamwriter":
		if padded[1].is(boolean) && truth(padded[1]).yes {
			in.write(in.processPaths(padded[0], false), effect.Append, value.Unknown)
		} else {
			in.overwrite(in.processPaths(padded[0], false), value.Unknown)
		}
	case "list", "arraylist", "hashset", "queue", "stack", "stringbuilder":
		return objects{}
	case "hashtable", "dictionary":
		return objects{{kind: table}}
	case "filestream":
		return in.openStream(in.processPaths(padded[0], false), in.text(padded[1]), in.text(padded[2]))
	case "x509store":
		if strings.EqualFold(in.text(padded[0]), "root") {
			return objects{{kind: managed, text: "the trusted certificates"}}
		}
	case "processstartinfo":
		return startInfo(padded[0], padded[1])
	case "process":
		return objects{object{kind: table}.with("StartInfo", startInfo(nil, nil))}
	case "sqlcommand", "npgsqlcommand", "mysqlcommand", "sqlitecommand", "oraclecommand", "odbccommand", "oledbcommand":
		in.runSQL(in.text(padded[0]))
	case "tcpclient":
		in.p.Send(in.text(padded[0]))
		return str(in.p.Download(in.text(padded[0])))
	}
	return in.ownMethod(nil, class, args)
}

// comObject stands for any object of COM, such as WScript.Shell.
func (in *interpreter) comObject() string { return in.p.New(value.Hole{Name: "a COM object"}) }

// fromBase64 gives the text that is encoded, as UTF-16 if it looks so and otherwise as UTF-8.
func (in *interpreter) fromBase64(encoded string) string {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(in.p.Peek(encoded)), ""))
	switch {
	case err != nil:
		return in.decoded(encoded)
	case len(data) >= 2 && data[1] == 0:
		return fromUTF16(data)
	case !utf8.Valid(data): // compressed, say
		return in.decoded(encoded)
	}
	return value.Clean(string(data))
}

func fromUTF16(data []byte) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = uint16(data[2*i]) | uint16(data[2*i+1])<<8
	}
	return value.Clean(string(utf16.Decode(units)))
}
