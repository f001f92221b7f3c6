package programs

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
	"github.com/belay-hooks/belay/internal/base/words"
)

var archiveHandlers = []handler{
	{
		names: list{"tar", "gtar", "bsdtar"}, run: tar,
		hit: "tar czf /tmp/a.tgz --remove-files src", miss: "tar czf /tmp/a.tgz src",
	},
	{
		names: list{"zip", "7z", "7za", "7zz"}, run: zip,
		hit: "zip -rm /tmp/a.zip src", miss: "zip -r /tmp/a.zip src",
	},
	{
		names: list{"cpio", "pax"}, run: copyIn,
		hit: "cpio -idu < a.cpio", miss: "cpio -id < a.cpio",
	},
	{
		names: list{"unrar", "rar"}, run: unrar,
		hit: "unrar x -o+ a.rar", miss: "unrar x -o- a.rar",
	},
	{
		names: list{"zipfile", "tarfile"}, run: unpackWithPython,
		hit: "python3 -m zipfile -e backup.zip .", miss: "python3 -m zipfile -l backup.zip",
	},
	{
		names: list{"unzip"}, run: unzip,
		hit: "unzip a.zip -d out && rm -rf out src", miss: "unzip a.zip -d out && rm -rf out",
	},
	{
		names: list{"gzip", "gunzip", "bzip2", "bunzip2", "xz", "unxz", "zstd", "pigz", "zcat", "bzcat", "xzcat", "brotli", "lz4"},
		run:   compress,
		hit:   "gzip -c .env", miss: "gzip -c README.md",
	},
	{
		names: list{"rsync", "scp"}, run: synchronise,
		hit: "rsync -a --delete docs/ ~/Documents/", miss: "rsync -an --delete docs/ ~/Documents/",
	},
	{
		names: list{"gpg", "gpg2", "age", "openssl"}, run: crypt,
		hit: "openssl rsa -in tls.key", miss: "openssl rsa -in tls.key -pubout",
	},
}

func unzip(p *proc.Proc) {
	if line := parse(p, "-d -x -P"); !line.Has("-l -t -p -Z -v") {
		into := cmp.Or(line.Value("-d"), ".")
		// Without -o it asks before it replaces a file.
		unpacking{archive: line.Operand(0), into: into, members: line.From(1), keeps: !line.Has("-o"), insists: true}.follow(p)
		p.Write(into, effect.MakeDir, "")
	}
}

func readTrees(p *proc.Proc, list []string) string {
	texts := make([]string, len(list))
	for i, word := range list {
		texts[i] = readTree(p, word)
	}
	return p.Derive(texts...)
}

func tar(p *proc.Proc) {
	argv := slices.Clone(p.Args)
	if len(argv) > 0 && !strings.HasPrefix(argv[0], "-") { // the old form, in which f takes the next word wherever it stands
		argv[0] = "-" + strings.ReplaceAll(argv[0], "f", "") + strings.Repeat("f", min(1, strings.Count(argv[0], "f")))
	}
	line := styleOf(p.Name).Parse(argv, "-f -C -T -X -I --file --directory --exclude --files-from --transform --strip-components")
	archive, dir := cmp.Or(line.Value("-f --file"), "-"), line.Value("-C --directory")
	switch {
	case line.Has("-c -r -u --create --append"):
		inside := in(p.Child(), dir)
		content := readTrees(inside, line.Operands)
		if archive == "-" {
			p.Print(archiveOf(p, line.Operands, content))
		} else {
			if !isArchiveName(archive) && p.Exists(archive) { // the archive's name was left out, and a file to be packed took its place
				p.Write(archive, effect.Empty, content)
			}
			p.Write(archive, effect.Overwrite, content)
		}
		for _, word := range line.Operands {
			if line.Has("--remove-files") {
				inside.Delete(word, true)
			}
		}
	case line.Has("-O --to-stdout"):
		p.Print(decoded(p, p.Read(archive)))
	case line.Has("-x --extract --get"):
		strip, _ := strconv.Atoi(line.Value("--strip-components"))
		unpacking{
			archive: archive, into: cmp.Or(dir, "."), members: line.Operands, strip: strip,
			keeps:   line.Has("-k --keep-old-files --skip-old-files --keep-newer-files --backup"),
			insists: line.Has("-U --overwrite --unlink-first --recursive-unlink"),
		}.follow(p)
		// Some names may be unknown, so the folder itself is judged too.
		p.Write(cmp.Or(dir, ".")+"/"+value.Unknown, effect.Create, value.Unknown)
	}
}

func zip(p *proc.Proc) {
	if p.Name != "zip" && len(p.Args) > 0 && words.Has("x e", p.Args[0]) {
		unpackWith7z(p)
		return
	}
	line := parse(p, "-P -x -i")
	operands := line.Operands
	if p.Name != "zip" {
		if operands = line.From(1); line.Operand(0) != "a" {
			return
		}
	}
	if len(operands) == 0 {
		return
	}
	if content := readTrees(p, operands[1:]); operands[0] == "-" {
		p.Print(content)
	} else {
		p.Write(operands[0], effect.Append, content)
	}
	for _, word := range operands[1:] {
		if line.Has("-m --move -sdel") {
			p.Delete(word, true)
		}
	}
}

func unpackWith7z(p *proc.Proc) {
	line := parse(p, "-o -p -a -x")
	replaces := slices.Contains(p.Args, "-y") || slices.Contains(p.Args, "-aoa")
	unpacking{archive: line.Operand(1), into: cmp.Or(line.Value("-o"), "."), members: line.From(2), keeps: !replaces, insists: true}.follow(p)
}

func compress(p *proc.Proc) {
	line := parse(p, "-o -S")
	if len(line.Operands) == 0 || line.Has("-c --stdout") || strings.HasSuffix(p.Name, "cat") {
		p.Print(decoded(p, p.ReadAll(line.Operands)))
		return
	}
	for _, word := range line.Operands {
		result := word + ".gz"
		if line.Has("-d --decompress") || strings.Contains(p.Name, "un") {
			result = strings.TrimSuffix(word, path.Ext(word))
		}
		if line.Has("-f --force") && p.Exists(result) {
			p.Write(result, effect.Overwrite, value.Unknown)
		}
		if taint := p.Taint(p.Read(word)); taint != (value.Taint{}) {
			p.Write(result, effect.Create, p.New(value.Hole{Taint: taint}))
		}
	}
}

// remoteEnd splits host:path, and reports whether word is on another machine.
func remoteEnd(word string) (host, file string, ok bool) {
	if strings.Contains(word, "://") {
		return web.Host(word), "/" + value.Unknown, true
	}
	host, file, ok = strings.Cut(word, ":")
	if !ok || strings.Contains(host, "/") || len(host) < 2 {
		return "", word, false
	}
	return host[strings.LastIndexByte(host, '@')+1:], file, true
}

// synchronise follows rsync and scp.
func synchronise(p *proc.Proc) {
	valued := "-i -P -o -F -J -l -c -S"
	if p.Name == "rsync" {
		valued = "-e -f -T -B --rsh --exclude --include --filter --exclude-from --include-from --files-from --chmod --chown --port " +
			"--rsync-path --backup-dir --link-dest --bwlimit --log-file --password-file --suffix"
	}
	line := parse(p, valued)
	if len(line.Operands) < 2 || p.Name == "rsync" && line.Has("-n --dry-run --list-only") {
		return
	}
	host, target, remote := remoteEnd(last(line.Operands))
	far := p
	if remote {
		far = p.Elsewhere(p.Show(host))
	}
	op := effect.Overwrite
	if line.Has("--ignore-existing -b --backup") {
		op = effect.Create
	}
	for _, source := range allButLast(line.Operands) {
		from, file, fetched := remoteEnd(source)
		to := cmp.Or(target, ".")
		merges := p.Name == "rsync" && strings.HasSuffix(file, "/")
		if !merges && (strings.HasSuffix(to, "/") || far.IsDir(to) || p.IsDir(source)) {
			to += "/" + path.Base(file)
		}
		switch {
		case remote:
			p.Send(host, readTree(p, source))
		case fetched && merges:
			p.Write(to, effect.MakeDir, "")
		case fetched:
			p.Write(to, op, p.Download(from))
		default:
			p.Copy(source, to, op)
		}
		if slices.ContainsFunc(line.Options, func(o args.Option) bool { return strings.HasPrefix(o.Name, "--del") }) {
			far.Delete(extraneous(p, source, to, line, remote || fetched), true)
		}
		if line.Has("--remove-source-files") && !fetched {
			p.Move(source, to, effect.Create)
		}
	}
}

// extraneous stands for what rsync --delete removes from to: all that source lacks.
func extraneous(p *proc.Proc, source, to string, line args.Line, elsewhere bool) string {
	if elsewhere || !value.Known(p.Abs(to)+source) {
		return to
	}
	root, from := p.Abs(to), p.Locate(source, true).Path
	lacking := func(file string, _ bool) bool {
		below := proc.Below(p.Clean(root), file)
		for part := range strings.SplitSeq(below, "/") {
			spares := func(pattern string) bool { return value.Match(value.Wild(strings.Trim(pattern, "/")), part) }
			if slices.ContainsFunc(line.Values("--exclude"), spares) {
				return false
			}
		}
		_, err := os.Lstat(path.Join(from, below))
		return err != nil
	}
	return p.New(value.Hole{Found: &value.Found{Root: root, Shown: to, Pattern: "what the source lacks", Match: lacking}})
}

// crypt follows the tools that turn keys and files into other text.
func crypt(p *proc.Proc) {
	const valued = "-in -out -inkey -key -keyout -pass -passin -k -K -iv -subj -connect -signkey -CAkey -o -r -i --output --recipient " +
		"--passphrase"
	line := parse(p, valued)
	var out string
	showsPrivatePart := !line.Has("-pubout -pubin") && (!line.Has("-noout") || line.Has("-text"))
	switch verb := line.Operand(0); {
	case p.Name != "openssl":
		out = cmp.Or(p.Out, decoded(p, p.ReadAll(line.Operands)))
		if line.Has("--import --verify --list-keys --list-secret-keys -k -K --detach-sign -b") {
			out = value.Unknown
		}
	case verb == "s_client":
		p.Send(web.Host(line.Value("-connect")), p.Stdin)
	case verb == "base64" && line.Has("-d"):
		out = decode(p, p.ReadAll(line.Values("-in")), fromBase64)
	case words.Fits("enc base64 aes* des* rsa pkey ec pkcs8 pkcs12", verb) && showsPrivatePart:
		out = decoded(p, p.ReadAll(line.Values("-in")))
	}
	p.Out = ""
	if file := line.Value("-out --output"); file != "" || p.Name != "openssl" && line.Has("-o") {
		p.Stream(cmp.Or(file, line.Value("-o")), effect.Overwrite, cmp.Or(out, value.Unknown))
	} else {
		p.Print(cmp.Or(out, value.Unknown))
	}
}
