package code

import "slices"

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

// libraryRow gives an action to some functions. Hit is a shell command that is held because of it, and miss one that passes.
type libraryRow struct {
	does      action
	names     list
	hit, miss string
}

type list = []string

// library lists functions by the dotted names that they have after imports are resolved.
var library = []libraryRow{
	{
		does: deletes,
		names: list{
			"os.remove", "os.unlink", "fs.unlink", "fs.unlinkSync", "unlink", "File.delete", "File.unlink", "FileUtils.rm",
			"FileUtils.rm_f", "FileUtils.remove_file", "rm_f", "file.remove", "os.Remove", "File.rm",
		},
		hit: `python3 -c 'os.remove(".env")'`, miss: `python3 -c 'os.remove("debug.log")'`,
	},
	{
		does: deletesTree,
		names: list{
			"shutil.rmtree", "rmtree", "remove_tree", "File.Path.rmtree", "File.Path.remove_tree", "FileUtils.rm_rf", "FileUtils.rm_r",
			"FileUtils.remove_dir", "FileUtils.remove_entry", "FileUtils.remove_entry_secure", "FileUtils.rmtree", "fs.remove",
			"fs.removeSync", "fs.emptyDir", "fs.emptyDirSync", "rimraf", "rimraf.sync", "rimraf.rimraf", "rimraf.rimrafSync",
			"del.deleteSync", "send2trash.send2trash", "distutils.dir_util.remove_tree", "rm_rf", "rm_r", "os.RemoveAll", "File.rm_rf",
			"fs.dir_delete",
		},
		hit: `python3 -c 'shutil.rmtree("src")'`, miss: `python3 -c 'shutil.rmtree("build")'`,
	},
	{
		does: deletesAsTold, names: list{"fs.rm", "fs.rmSync", "fs.rmdir", "fs.rmdirSync", "Deno.remove", "Deno.removeSync", "rm"},
		hit: `node -e 'fs.rmSync("src", {recursive: true})'`, miss: `node -e 'fs.rmSync("src")'`,
	},
	{
		does: moves,
		names: list{
			"shutil.move", "os.rename", "os.replace", "fs.rename", "fs.renameSync", "fs.moveSync", "FileUtils.mv", "File.rename",
			"rename",
		},
		hit: `python3 -c 'os.rename("papers/thesis.md", "a")'`, miss: `python3 -c 'os.rename("README.md", "a")'`,
	},
	{
		does: copies,
		names: list{
			"shutil.copy", "shutil.copy2", "shutil.copyfile", "shutil.copytree", "fs.copyFile", "fs.copyFileSync", "fs.cpSync",
			"fs.copySync", "FileUtils.cp", "FileUtils.cp_r",
		},
		hit: `python3 -c 'shutil.copy("a", "/etc/hosts")'`, miss: `python3 -c 'shutil.copy("a", "b")'`,
	},
	{
		does: opens, names: list{"open", "io.open", "codecs.open", "File.open", "File.new", "fopen", "fs.openSync"},
		hit: `python3 -c 'open("/etc/hosts", "w")'`, miss: `python3 -c 'open("/etc/hosts", "r")'`,
	},
	{
		does: reads,
		names: list{
			"fs.readFile", "fs.readFileSync", "fs.createReadStream", "File.read", "File.readlines", "File.foreach", "IO.read",
			"IO.readlines", "IO.foreach", "file_get_contents", "Deno.readTextFile", "Deno.readTextFileSync", "dotenv.dotenv_values",
			"os.ReadFile", "readLines",
		},
		hit: `node -e 'console.log(fs.readFileSync(".env"))'`, miss: `node -e 'console.log(fs.readFileSync("README.md"))'`,
	},
	{
		does: shows, names: list{"readfile"},
		hit: `php -r 'readfile(".env");'`, miss: `php -r 'readfile("README.md");'`,
	},
	{
		does: writes,
		names: list{
			"fs.writeFile", "fs.writeFileSync", "fs.createWriteStream", "fs.outputFileSync", "File.write", "IO.write",
			"file_put_contents", "Deno.writeTextFile", "Deno.writeTextFileSync", "Bun.write", "os.WriteFile",
		},
		hit: `node -e 'fs.writeFileSync("/etc/hosts", "")'`, miss: `node -e 'fs.writeFileSync("a", "")'`,
	},
	{
		does: appends, names: list{"fs.appendFile", "fs.appendFileSync"},
		hit: `node -e 'fs.appendFileSync("../.bashrc", "a")'`, miss: `node -e 'fs.appendFileSync("a", "a")'`,
	},
	{
		does: empties, names: list{"os.truncate", "fs.truncate", "fs.truncateSync", "File.truncate", "truncate"},
		hit: `python3 -c 'os.truncate(".env", 0)'`, miss: `python3 -c 'os.truncate("debug.log", 0)'`,
	},
	{
		does: changesMode, names: list{"os.chmod", "os.chown", "fs.chmodSync"},
		hit: `python3 -c 'os.chmod("/etc/passwd", mode)'`, miss: `python3 -c 'os.chmod("run.sh", mode)'`,
	},
	{
		does: spawnsShell,
		names: list{
			"os.system", "os.popen", "subprocess.run", "subprocess.call", "subprocess.check_call", "subprocess.check_output",
			"subprocess.Popen", "subprocess.getoutput", "subprocess.getstatusoutput", "asyncio.create_subprocess_shell", "pty.spawn",
			"child_process.exec", "child_process.execSync", "execSync", "shelljs.exec", "execa.execaCommand", "execa.execaCommandSync",
			"$", "zx.$", "Bun.$", "bun.$", "execa.$", "system", "Kernel.system", "shell_exec", "passthru", "popen", "IO.popen",
			"Open3.capture2", "Open3.capture3", "Open3.popen3", "Process.spawn", "sh", "os.execute", "io.popen", "system2",
			"System.shell", "c.run", "c.sudo", "c.local", "ctx.run", "context.run",
		},
		hit: `python3 -c 'os.system("rm -rf src")'`, miss: `python3 -c 'os.system("rm -rf build")'`,
	},
	{
		does: spawnsProgram,
		names: list{
			"child_process.spawn", "child_process.spawnSync", "child_process.execFile", "child_process.execFileSync", "spawnSync",
			"execa", "execa.execa", "execa.execaSync", "session.run", "exec.Command", "System.cmd", "os.execl", "os.execlp", "os.execv",
			"os.execvp",
		},
		hit: `node -e 'spawnSync("rm", ["-rf", "src"])'`, miss: `node -e 'spawnSync("rm", ["-rf", "build"])'`,
	},
	{
		does: evaluates, names: list{"eval", "exec", "Function", "vm.runInThisContext", "vm.runInNewContext"},
		hit: `python3 -c 'exec("""shutil.rmtree("src")""")'`, miss: `python3 -c 'exec("""shutil.rmtree("build")""")'`,
	},
	{
		does: prints,
		names: list{
			"print", "pprint", "pprint.pprint", "sys.stdout.write", "sys.stderr.write", "sys.stdout.buffer.write",
			"sys.stdout.writelines", "process.stderr.write", "STDOUT.write", "STDOUT.puts", "$stdout.write", "$stdout.puts", "io.write",
			"fmt.Println", "fmt.Print", "console.warn", "console.table", "logging.warning", "logging.error", "console.log",
			"console.error", "console.info", "console.dir", "process.stdout.write", "puts", "pp", "say", "printf", "echo", "print_r",
			"var_dump",
		},
		hit: `python3 -c 'print(os.environ["API_KEY"])'`, miss: `python3 -c 'print(os.environ["HOME"])'`,
	},
	{
		does: dumps, names: list{"json.dump", "yaml.dump", "yaml.safe_dump", "shutil.copyfileobj"},
		hit: "python3 -c 'json.dump(dict(os.environ), sys.stdout)'", miss: "python3 -c 'json.dump(dict(os.environ), log)'",
	},
	{
		does: dials,
		names: list{
			"socket.socket", "socket.create_connection", "http.client.HTTPConnection", "http.client.HTTPSConnection", "http.request",
			"https.request", "net.connect", "net.createConnection", "TCPSocket.new",
		},
		hit:  `python3 -c 'socket.create_connection(("example.com", 9)).send(open(".env").read())'`,
		miss: `python3 -c 'socket.create_connection(("example.com", 9)).send(open("README.md").read())'`,
	},
	{
		does: changesDir, names: list{"os.chdir", "process.chdir", "Dir.chdir", "chdir"},
		hit: `python3 -c 'os.chdir("src"); shutil.rmtree(".")'`, miss: `python3 -c 'os.chdir("build"); shutil.rmtree(".")'`,
	},
	{
		does: connects,
		names: list{
			"sqlite3.connect", "duckdb.connect", "better-sqlite3", "sqlite3.Database", "SQLite3.Database.new", "psycopg2.connect",
			"psycopg.connect", "pymysql.connect", "mysql.connector.connect", "asyncpg.connect", "sqlalchemy.create_engine", "pg.Client",
			"pg.Pool", "mysql2.createConnection", "mysql.createConnection", "PG.connect",
		},
		hit: `python3 -c 'psycopg.connect().execute("DROP TABLE users")'`, miss: `python3 -c 'psycopg.connect().execute("SELECT 1")'`,
	},
	{
		does: requests,
		names: list{
			"requests.get", "requests.post", "requests.put", "requests.patch", "requests.delete", "httpx.get", "httpx.post",
			"httpx.put", "httpx.delete", "axios.get", "axios.post", "axios.put", "axios.delete", "fetch", "urllib.request.urlopen",
			"urllib.request.Request", "urllib2.urlopen", "URI.open", "Net.HTTP.get", "Net.HTTP.post",
		},
		hit:  `python3 -c 'requests.delete("https://example.com/users/7")'`,
		miss: `python3 -c 'requests.get("https://example.com/users/7")'`,
	},
	{
		does:  givesHome,
		names: list{"pathlib.Path.home", "Path.home", "os.homedir", "Dir.home", "homedir", "os.UserHomeDir", "System.user_home"},
		hit:   `python3 -c 'shutil.rmtree(Path.home() / "Documents")'`, miss: `python3 -c 'shutil.rmtree(Path.home() / ".cache")'`,
	},
	{
		does: givesDir, names: list{"os.getcwd", "pathlib.Path.cwd", "process.cwd", "Dir.pwd", "Dir.getwd", "getcwd"},
		hit: `python3 -c 'shutil.rmtree(os.getcwd() + "/src")'`, miss: `python3 -c 'shutil.rmtree(os.getcwd() + "/build")'`,
	},
	{
		does: givesTemp, names: list{"tempfile.gettempdir", "os.tmpdir", "Dir.tmpdir", "sys_get_temp_dir"},
		hit:  `python3 -c 'shutil.rmtree(tempfile.gettempdir() + "/../usr")'`,
		miss: `python3 -c 'shutil.rmtree(tempfile.gettempdir() + "/a")'`,
	},
	{
		does: makesTemp,
		names: list{
			"tempfile.mkdtemp", "tempfile.mktemp", "tempfile.TemporaryDirectory", "fs.mkdtemp", "fs.mkdtempSync", "Dir.mktmpdir",
			"tempdir",
		},
		hit: `python3 -c 'shutil.rmtree(tempfile.mkdtemp() + "/../../usr")'`, miss: "python3 -c 'shutil.rmtree(tempfile.mkdtemp())'",
	},
	{
		does: givesVariable,
		names: list{
			"os.getenv", "os.environ.get", "ENV.fetch", "getenv", "Deno.env.get", "Sys.getenv", "os.Getenv", "System.get_env",
			"System.getenv",
		},
		hit:  `python3 -c 'shutil.rmtree(os.getenv("HOME") + "/Documents")'`,
		miss: `python3 -c 'shutil.rmtree(os.getenv("TMPDIR") + "/Documents")'`,
	},
	{
		does:  expands,
		names: list{"os.path.expanduser", "os.path.expandvars", "File.expand_path", "path.expand", "Path.expand", "expanduser"},
		hit:   `python3 -c 'shutil.rmtree(os.path.expanduser("~/Documents"))'`,
		miss:  `python3 -c 'shutil.rmtree(os.path.expanduser("~/.cache"))'`,
	},
	{
		does: joins, names: list{"path.join", "File.join", "filepath.Join", "Path.join", "file.path", "joinpath"},
		hit: `node -e 'fs.unlinkSync(path.join(".", ".env"))'`, miss: `node -e 'fs.unlinkSync(path.join(".", "debug.log"))'`,
	},
	{
		does: resolves,
		names: list{
			"os.path.join", "pathlib.Path", "Path", "pathlib.PosixPath", "path.resolve", "os.path.abspath", "os.path.realpath",
			"os.path.normpath", "Pathname", "Pathname.new",
		},
		hit: `python3 -c 'shutil.rmtree(os.path.abspath("src"))'`, miss: `python3 -c 'shutil.rmtree(os.path.abspath("build"))'`,
	},
	{
		does: givesParent, names: list{"os.path.dirname", "path.dirname", "File.dirname", "dirname"},
		hit: `python3 -c 'shutil.rmtree(os.path.dirname("src/a"))'`, miss: `python3 -c 'shutil.rmtree(os.path.dirname("build/a"))'`,
	},
	{
		does: lists, names: list{"os.listdir", "fs.readdir", "fs.readdirSync", "Dir.children", "os.walk"},
		hit:  `python3 -c 'for f in os.listdir("."): os.remove("src/" + f)'`,
		miss: `python3 -c 'for f in os.listdir("."): os.remove("build/" + f)'`,
	},
	{
		does: globs, names: list{"glob.glob", "glob.iglob", "glob", "Dir.glob", "glob.sync", "glob.globSync"},
		hit:  `python3 -c 'for f in glob.glob("src/*.py"): os.remove(f)'`,
		miss: `python3 -c 'for f in glob.glob("*.log"): os.remove(f)'`,
	},
	{
		does: passesOn,
		names: list{
			"str", "String", "dict", "list", "sorted", "reversed", "repr", "bytes", "os.fspath", "json.dumps", "json.load",
			"json.loads", "JSON.stringify", "JSON.parse", "Buffer.from", "Object.entries", "Object.values", "shlex.quote",
			"shlex.split", "base64.b64encode", "btoa", "urllib.parse.urlencode", "urllib.parse.quote", "encodeURIComponent", "URI",
			"compile", "textwrap.dedent", "sqlalchemy.text",
		},
		hit: `python3 -c 'shutil.rmtree(str("src"))'`, miss: `python3 -c 'shutil.rmtree(str("build"))'`,
	},
	{
		does: decodes, names: list{"base64.b64decode", "atob", "Base64.decode64", "base64_decode", "decode_base64"},
		hit: `python3 -c 'shutil.rmtree(base64.b64decode("c3Jj"))'`, miss: `python3 -c 'shutil.rmtree(base64.b64decode("ZGlzdA=="))'`,
	},
	{
		does: makesClient, names: list{"requests.Session", "requests.session", "httpx.Client", "httpx.AsyncClient", "axios.create"},
		hit:  `python3 -c 'requests.Session().delete("https://example.com/users/7")'`,
		miss: `python3 -c 'requests.Session().get("https://example.com/users/7")'`,
	},
	{
		does: givesMember, names: list{"getattr"},
		hit: `python3 -c 'getattr(shutil, "rmtree")("src")'`, miss: `python3 -c 'getattr(shutil, "which")("src")'`,
	},
	{
		does: loadsModule, names: list{"require", "import", "__import__", "importlib.import_module"},
		hit: `node -e 'require("fs").unlinkSync(".env")'`, miss: `node -e 'require("fs").unlinkSync("debug.log")'`,
	},
}

func find(name string) action {
	for i := range library {
		if slices.Contains(library[i].names, name) {
			return library[i].does
		}
	}
	return 0
}

// Examples yields each row's hit and miss. Only tests call it.
func Examples(yield func(hit, miss string) bool) {
	for _, row := range library {
		if !yield(row.hit, row.miss) {
			return
		}
	}
}
