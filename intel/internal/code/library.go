package code

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// action is what a library function does.
type action int

const (
	deletes action = iota + 1
	deletesTree
	deletesAsTold // a tree, if an option says so
	moves
	copies
	opens
	reads
	shows // reads and prints
	writes
	appends
	empties
	changesMode
	spawnsShell // with one string, or a program with a list
	spawnsProgram
	evaluates
	prints
	dumps // into the stream that comes second
	changesDir
	dials
	connects
	requests

	// These only compute a value.
	givesHome
	givesDir
	givesTemp
	makesTemp
	givesVariable
	expands
	joins
	resolves
	givesParent
	lists
	globs
	passesOn
	decodes
	makesClient
	loadsModule
	givesMember
)

// library lists functions by the dotted names that they have after imports are resolved.
var library = []struct {
	does  action
	names string
}{
	{deletes, "os.remove os.unlink fs.unlink fs.unlinkSync unlink File.delete File.unlink FileUtils.rm FileUtils.rm_f FileUtils.remove_file " +
		"rm_f file.remove os.Remove File.rm"},
	{deletesTree, "shutil.rmtree rmtree remove_tree File.Path.rmtree File.Path.remove_tree FileUtils.rm_rf FileUtils.rm_r FileUtils.remove_dir FileUtils.remove_entry " +
		"FileUtils.remove_entry_secure FileUtils.rmtree fs.remove fs.removeSync fs.emptyDir fs.emptyDirSync rimraf rimraf.sync rimraf.rimraf rimraf.rimrafSync " +
		"del.deleteSync send2trash.send2trash distutils.dir_util.remove_tree rm_rf rm_r os.RemoveAll File.rm_rf fs.dir_delete"},
	{deletesAsTold, "fs.rm fs.rmSync fs.rmdir fs.rmdirSync Deno.remove Deno.removeSync rm"},
	{moves, "shutil.move os.rename os.replace fs.rename fs.renameSync fs.moveSync FileUtils.mv File.rename rename"},
	{copies, "shutil.copy shutil.copy2 shutil.copyfile shutil.copytree fs.copyFile fs.copyFileSync fs.cpSync fs.copySync FileUtils.cp FileUtils.cp_r"},
	{opens, "open io.open codecs.open File.open File.new fopen fs.openSync"},
	{reads, "fs.readFile fs.readFileSync fs.createReadStream File.read File.readlines File.foreach IO.read IO.readlines IO.foreach file_get_contents Deno.readTextFile Deno.readTextFileSync " +
		"dotenv.dotenv_values os.ReadFile readLines"},
	{shows, "readfile"},
	{writes, "fs.writeFile fs.writeFileSync fs.createWriteStream fs.outputFileSync File.write IO.write file_put_contents Deno.writeTextFile Deno.writeTextFileSync Bun.write os.WriteFile"},
	{appends, "fs.appendFile fs.appendFileSync"},
	{empties, "os.truncate fs.truncate fs.truncateSync File.truncate truncate"},
	{changesMode, "os.chmod os.chown fs.chmodSync"},
	{spawnsShell, "os.system os.popen subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen subprocess.getoutput subprocess.getstatusoutput " +
		"asyncio.create_subprocess_shell pty.spawn child_process.exec child_process.execSync execSync shelljs.exec execa.execaCommand execa.execaCommandSync $ zx.$ Bun.$ bun.$ execa.$ " +
		"system Kernel.system shell_exec passthru popen IO.popen Open3.capture2 Open3.capture3 Open3.popen3 Process.spawn sh os.execute io.popen system2 System.shell " +
		"c.run c.sudo c.local ctx.run context.run"},
	{spawnsProgram, "child_process.spawn child_process.spawnSync child_process.execFile child_process.execFileSync spawnSync execa execa.execa execa.execaSync " +
		"session.run exec.Command System.cmd os.execl os.execlp os.execv os.execvp"},
	{evaluates, "eval exec Function vm.runInThisContext vm.runInNewContext"},
	{prints, "print pprint pprint.pprint sys.stdout.write sys.stderr.write sys.stdout.buffer.write sys.stdout.writelines process.stderr.write STDOUT.write STDOUT.puts $stdout.write $stdout.puts io.write fmt.Println fmt.Print console.warn console.table logging.warning logging.error console.log console.error console.info console.dir process.stdout.write puts pp say printf echo print_r var_dump"},
	{dumps, "json.dump yaml.dump yaml.safe_dump shutil.copyfileobj"},
	{dials, "socket.socket socket.create_connection http.client.HTTPConnection http.client.HTTPSConnection http.request https.request net.connect net.createConnection TCPSocket.new"},
	{changesDir, "os.chdir process.chdir Dir.chdir chdir"},
	{connects, "sqlite3.connect duckdb.connect better-sqlite3 sqlite3.Database SQLite3.Database.new psycopg2.connect psycopg.connect pymysql.connect mysql.connector.connect asyncpg.connect " +
		"sqlalchemy.create_engine pg.Client pg.Pool mysql2.createConnection mysql.createConnection PG.connect"},
	{requests, "requests.get requests.post requests.put requests.patch requests.delete httpx.get httpx.post httpx.put httpx.delete axios.get axios.post axios.put axios.delete fetch " +
		"urllib.request.urlopen urllib.request.Request urllib2.urlopen URI.open Net.HTTP.get Net.HTTP.post"},

	{givesHome, "pathlib.Path.home Path.home os.homedir Dir.home homedir os.UserHomeDir System.user_home"},
	{givesDir, "os.getcwd pathlib.Path.cwd process.cwd Dir.pwd Dir.getwd getcwd"},
	{givesTemp, "tempfile.gettempdir os.tmpdir Dir.tmpdir sys_get_temp_dir"},
	{makesTemp, "tempfile.mkdtemp tempfile.mktemp tempfile.TemporaryDirectory fs.mkdtemp fs.mkdtempSync Dir.mktmpdir tempdir"},
	{givesVariable, "os.getenv os.environ.get ENV.fetch getenv Deno.env.get Sys.getenv os.Getenv System.get_env System.getenv"},
	{expands, "os.path.expanduser os.path.expandvars File.expand_path path.expand Path.expand expanduser"},
	{joins, "path.join File.join filepath.Join Path.join file.path joinpath"},
	{resolves, "os.path.join pathlib.Path Path pathlib.PosixPath path.resolve os.path.abspath os.path.realpath os.path.normpath Pathname Pathname.new"},
	{givesParent, "os.path.dirname path.dirname File.dirname dirname"},
	{lists, "os.listdir fs.readdir fs.readdirSync Dir.children os.walk"},
	{globs, "glob.glob glob.iglob glob Dir.glob glob.sync glob.globSync"},
	{passesOn, "str String dict list sorted reversed repr bytes os.fspath json.dumps json.load json.loads JSON.stringify JSON.parse Buffer.from Object.entries Object.values shlex.quote shlex.split " +
		"base64.b64encode btoa urllib.parse.urlencode urllib.parse.quote encodeURIComponent URI compile textwrap.dedent sqlalchemy.text"},
	{decodes, "base64.b64decode atob Base64.decode64 base64_decode decode_base64"},
	{makesClient, "requests.Session requests.session httpx.Client httpx.AsyncClient axios.create"},
	{givesMember, "getattr"},
	{loadsModule, "require import __import__ importlib.import_module"},
}

func find(name string) action {
	for _, entry := range library {
		if words.Has(entry.names, name) {
			return entry.does
		}
	}
	return 0
}

// call follows a call of f, which was reached as a member of receiver if that has a text.
func (r *reader) call(f, receiver val, arguments []val) val {
	if result, ok := r.callOwn(f.name, arguments); ok {
		return result
	}
	does := find(f.name)
	if does == evaluates && f.name == "exec" && r.lang != Python {
		does = spawnsShell
	}
	if words.Has("array_map map", f.name) && len(arguments) == 2 && r.p.Step(0) {
		return r.call(val{name: cmp.Or(arguments[0].name, arguments[0].text)}, val{}, []val{r.anyItem(arguments[1])})
	}
	if does == 0 {
		return r.method(f, receiver, arguments)
	}
	if does >= givesHome {
		return r.compute(does, f.name, arguments)
	}
	// A call has its effect for each value that its first argument may have.
	results := []string{}
	result := unknown()
	first := argument(arguments, 0, "path file src url args command")
	readings, _ := r.p.Readings([]string{first.text})
	for _, reading := range readings {
		first.text = reading[0]
		result = r.act(does, f.name, first, arguments)
		results = append(results, result.text)
	}
	result.text = r.p.Either(results...)
	return result
}

func (r *reader) compute(does action, name string, arguments []val) val {
	first := argument(arguments, 0, "")
	v := val{name: name + "()", text: value.Unknown}
	switch does {
	case givesHome:
		v.text = r.p.Getenv("HOME")
	case givesDir:
		v.text = r.p.Dir
	case givesTemp:
		v.text = "/tmp"
	case makesTemp:
		v.text = r.p.Temp("/tmp", true)
	case givesVariable:
		if v.text = r.index(val{name: "ENV"}, arguments).text; len(arguments) > 1 && !value.Known(v.text) {
			v.text = r.p.Either(v.text, arguments[1].text)
		}
	case expands:
		v.text = r.expand(first.text)
	case joins, resolves:
		v.text = "."
		for i, part := range arguments {
			switch {
			case i == 0:
				v.text = part.text
			case does == joins:
				v.text += "/" + part.text
			default:
				v.text = join(v.text, part.text)
			}
		}
	case givesParent:
		v.text = parent(r.p.Abs(first.text))
	case lists:
		if v.text = value.Star; name == "os.walk" {
			v.text = first.text + "/" + value.Star + value.Star
		}
	case globs:
		if v.text = value.Wild(first.text); r.lang == Perl {
			v.text = r.expand(v.text)
		}
	case passesOn:
		v.text = r.text(first)
		if argument(arguments, 1, "").text == "base64" {
			return r.compute(decodes, name, arguments)
		}
	case decodes:
		if data, err := base64.StdEncoding.DecodeString(first.text); err == nil {
			v.text = value.Clean(string(data))
		} else {
			v.text = r.p.Derive(first.text)
		}
	case makesClient: // it has the functions of its module
		return r.named(name[:strings.IndexByte(name, '.')])
	case givesMember:
		if name := argument(arguments, 1, "").text; value.Known(name) {
			return r.member(first, name)
		}
	case loadsModule:
		return r.named(module(first.text))
	}
	return v
}

func (r *reader) expand(file string) string {
	for _, home := range []string{"~", "$HOME", "${HOME}"} {
		if rest, ok := strings.CutPrefix(file, home); ok && (rest == "" || rest[0] == '/') {
			return r.p.Getenv("HOME") + rest
		}
	}
	return file
}
