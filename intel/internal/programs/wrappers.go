package programs

// wrapper is a program that runs the rest of its command line.
type wrapper struct {
	names        list
	verbs        list // the leading words that make it a wrapper, if it needs any
	verbOptional bool
	valued       list       // its options that take a value
	skip         int        // operands before the command
	sets         string     // the variable that the first of those stands for
	program      string     // the command's program, if only its arguments are given
	chdir        list       // the options that name the command's folder
	shell        list       // the options whose value is shell code
	inert        list       // options with which it runs nothing
	tasks        taskTables // where the command may be the name of a script
	joins        bool       // the command's words are shell code

	hit, miss string
}

var wrappers = []wrapper{
	{
		names: list{"sudo", "sudo-rs"},
		valued: list{
			"-u", "-g", "-h", "-p", "-C", "-D", "-R", "-T", "-U", "-r", "-t", "--user", "--group", "--host", "--prompt", "--chdir",
			"--role", "--type",
		},
		chdir: list{"-D", "--chdir"}, inert: list{"-l", "--list", "-e", "--edit", "-V"},
		hit: "sudo rm -rf src", miss: "sudo rm -rf build",
	},
	{
		names: list{"doas", "pkexec", "run0"}, valued: list{"-u", "-C", "--user"},
		hit: "doas rm -rf src", miss: "doas rm -rf build",
	},
	{
		names: list{"nice", "ionice", "renice"}, valued: list{"-n", "-c", "--adjustment", "--class", "--classdata"},
		hit: "nice -n 5 rm -rf src", miss: "nice -n 5 rm -rf build",
	},
	{
		names: list{"timeout", "gtimeout"}, valued: list{"-s", "-k", "--signal", "--kill-after"}, skip: 1,
		hit: "timeout 5 rm -rf src", miss: "timeout 5 rm -rf build",
	},
	{
		names: list{"time", "gtime"}, valued: list{"-f", "-o", "--format", "--output"},
		hit: "/usr/bin/time -f %e rm -rf src", miss: "/usr/bin/time -f %e rm -rf build",
	},
	{
		names: list{
			"nohup", "setsid", "unbuffer", "chronic", "busybox", "toybox", "eatmydata", "fakeroot", "torsocks", "proxychains",
			"proxychains4", "command", "builtin", "exec", "arch", "catchsegv", "valgrind", "dbus-run-session", "corepack",
		},
		inert: list{"-v", "-V"},
		hit:   "nohup rm -rf src", miss: "nohup rm -rf build",
	},
	{
		names: list{"stdbuf"}, valued: list{"-i", "-o", "-e"},
		hit: "stdbuf -o L rm -rf src", miss: "stdbuf -o L rm -rf build",
	},
	{
		names: list{"caffeinate"}, valued: list{"-t", "-w"},
		hit: "caffeinate -t 60 rm -rf src", miss: "caffeinate -t 60 rm -rf build",
	},
	{
		names: list{"strace", "ltrace", "dtruss"}, valued: list{"-e", "-o", "-p", "-s", "-u", "-E", "-P"},
		hit: "strace -e file rm -rf src", miss: "strace -e file rm -rf build",
	},
	{
		names: list{"taskset", "chrt", "gosu", "su-exec", "setuidgid", "faketime", "chroot"}, skip: 1,
		hit: "taskset 1 rm -rf src", miss: "taskset 1 rm -rf build",
	},
	{
		names: list{"flock"}, valued: list{"-w", "-E", "-c", "--timeout", "--command"}, skip: 1, shell: list{"-c", "--command"},
		hit: "flock /tmp/lock rm -rf src", miss: "flock /tmp/lock rm -rf build",
	},
	{
		names:  list{"unshare", "nsenter", "setpriv", "prlimit", "firejail", "numactl", "systemd-inhibit"},
		valued: list{"-t", "--target"},
		hit:    "unshare -r rm -rf src", miss: "unshare -r rm -rf build",
	},
	{
		names: list{"systemd-run"}, valued: list{"-u", "-p", "-E", "--unit", "--property", "--uid", "--on-calendar", "--on-active"},
		hit: "systemd-run -u job rm -rf src", miss: "systemd-run -u job rm -rf build",
	},
	{
		names: list{"sshpass"}, valued: list{"-p", "-f", "-d", "-P"},
		hit: "sshpass -f /tmp/pw rm -rf src", miss: "sshpass -f /tmp/pw rm -rf build",
	},
	{
		names: list{"xvfb-run"}, valued: list{"-n", "-s", "-e", "-f", "--server-args"},
		hit: "xvfb-run -n 9 rm -rf src", miss: "xvfb-run -n 9 rm -rf build",
	},
	{
		names: list{"sandbox-exec"}, valued: list{"-f", "-p", "-n", "-D"},
		hit: "sandbox-exec -n pure rm -rf src", miss: "sandbox-exec -n pure rm -rf build",
	},
	{
		names: list{"rtk"}, verbs: list{"proxy"}, verbOptional: true,
		hit: "rtk proxy rm -rf src", miss: "rtk proxy rm -rf build",
	},
	{
		names: list{"npx", "pnpx", "bunx"}, valued: list{"-p", "-c", "--package", "--call", "--registry", "--cache"},
		shell: list{"-c", "--call"},
		hit:   "npx -p shx rm -rf src", miss: "npx -p shx rm -rf build",
	},
	{
		names: list{"npm"}, verbs: list{"exec", "x"}, valued: list{"-c", "-w", "--package", "--call", "--workspace", "--prefix"},
		shell: list{"-c", "--call"},
		hit:   "npm exec -- rm -rf src", miss: "npm exec -- rm -rf build",
	},
	{
		names: list{"pnpm", "yarn", "bun"}, verbs: list{"exec", "dlx", "x"},
		valued: list{"-p", "-C", "-F", "--package", "--filter", "--dir", "--cwd"}, chdir: list{"-C", "--dir", "--cwd"},
		hit: "pnpm exec rm -rf src", miss: "pnpm exec rm -rf build",
	},
	{
		names: list{"bundle", "rbenv", "pyenv", "nodenv", "asdf", "opam", "stack", "cabal", "composer", "fnm"}, verbs: list{"exec"},
		hit: "bundle exec rm -rf src", miss: "bundle exec rm -rf build",
	},
	{
		names: list{"uv"}, verbs: list{"run", "tool run"},
		valued: list{
			"-p", "-w", "--with", "--python", "--project", "--directory", "--extra", "--group", "--env-file", "--package", "--from",
		},
		chdir: list{"--directory"},
		hit:   "uv run --with rich rm -rf src", miss: "uv run --with rich rm -rf build",
	},
	{
		names: list{"uvx"}, valued: list{"-p", "--from", "--with", "--python"},
		hit: "uvx --from tools rm -rf src", miss: "uvx --from tools rm -rf build",
	},
	{
		names: list{"poetry", "pipx", "volta", "foreman", "honcho", "coverage", "toolbox"}, verbs: list{"run"},
		valued: list{"--spec", "-e", "-f", "-c"},
		hit:    "poetry run rm -rf src", miss: "poetry run rm -rf build",
	},
	{
		names: list{"pdm"}, verbs: list{"run"}, verbOptional: true, valued: list{"-p", "--project"},
		tasks: taskTables{{file: "pyproject.toml", place: "tool.pdm.scripts"}},
		hit:   "pdm run rm -rf src", miss: "pdm run rm -rf build",
	},
	{
		names: list{"hatch"}, verbs: list{"run"}, valued: list{"-e"},
		tasks: taskTables{
			{file: "pyproject.toml", place: "tool.hatch.envs.default.scripts"},
			{file: "hatch.toml", place: "envs.default.scripts"},
		},
		hit: "hatch run rm -rf src", miss: "hatch run rm -rf build",
	},
	{
		names: list{"rye"}, verbs: list{"run"}, tasks: taskTables{{file: "pyproject.toml", place: "tool.rye.scripts"}},
		hit: "rye run rm -rf src", miss: "rye run rm -rf build",
	},
	{
		names: list{"pipenv"}, verbs: list{"run"}, tasks: taskTables{{file: "Pipfile", place: "scripts"}},
		hit: "pipenv run rm -rf src", miss: "pipenv run rm -rf build",
	},
	{
		names: list{"pixi"}, verbs: list{"run"}, valued: list{"-e"},
		tasks: taskTables{{file: "pixi.toml", place: "tasks"}, {file: "pyproject.toml", place: "tool.pixi.tasks"}},
		hit:   "pixi run rm -rf src", miss: "pixi run rm -rf build",
	},
	{
		names: list{"devbox"}, verbs: list{"run"}, tasks: taskTables{{file: "devbox.json", place: "shell.scripts"}},
		hit: "devbox run rm -rf src", miss: "devbox run rm -rf build",
	},
	{
		names: list{"sops"}, verbs: list{"exec-env", "exec-file"}, skip: 1, joins: true,
		hit: "sops exec-env prod.yaml rm -rf src", miss: "sops exec-env prod.yaml rm -rf build",
	},
	{
		names: list{"watchexec"}, valued: list{"-w", "-e", "-i", "-f", "-d", "-s", "--watch", "--exts", "--ignore", "--filter"},
		joins: true,
		hit:   "watchexec -e py rm -rf src", miss: "watchexec -e py rm -rf build",
	},
	{
		names: list{"nodemon"}, valued: list{"-w", "-e", "-i", "-x", "--watch", "--ext", "--ignore", "--exec"},
		shell: list{"-x", "--exec"},
		hit:   "nodemon -e py -- rm -rf src", miss: "nodemon -e py -- rm -rf build",
	},
	{
		names: list{"repo"}, verbs: list{"forall"}, valued: list{"-c"}, shell: list{"-c"},
		hit: "repo forall -c 'git reset --hard'", miss: "repo forall -c 'git status'",
	},
	{
		names: list{"lerna"}, verbs: list{"exec"}, valued: list{"--scope"}, joins: true,
		hit: "lerna exec -- rm -rf src", miss: "lerna exec -- rm -rf build",
	},
	{
		names: list{"perf"}, verbs: list{"stat", "record", "trace"}, valued: list{"-e", "-o", "-F", "-r"},
		hit: "perf stat rm -rf src", miss: "perf stat rm -rf build",
	},
	{
		names: list{
			"tini", "dumb-init", "chpst", "daemonize", "cpulimit", "retry", "backoff", "run-one", "nocache", "trickle", "mpirun",
			"mpiexec", "srun", "ifne",
		},
		valued: list{"-u", "-l", "-n", "-t", "-d", "-c", "-np"},
		hit:    "tini -- rm -rf src", miss: "tini -- rm -rf build",
	},
	{
		names: list{"envchain", "envdir", "with-env"}, skip: 1,
		hit: "envchain aws rm -rf src", miss: "envchain aws rm -rf build",
	},
	{
		names: list{"nvm"}, verbs: list{"exec"}, skip: 1,
		hit: "nvm exec 22 rm -rf src", miss: "nvm exec 22 rm -rf build",
	},
	{
		names: list{"rustup"}, verbs: list{"run"}, skip: 1,
		hit: "rustup run stable rm -rf src", miss: "rustup run stable rm -rf build",
	},
	{
		names: list{"conda", "mamba", "micromamba"}, verbs: list{"run"}, valued: list{"-n", "-p", "--name", "--prefix", "--cwd"},
		chdir: list{"--cwd"},
		hit:   "conda run -n ml rm -rf src", miss: "conda run -n ml rm -rf build",
	},
	{
		names: list{"dotenv", "dotenvx", "env-cmd"}, verbs: list{"run"}, verbOptional: true,
		valued: list{"-e", "-f", "-c", "-v", "--file"},
		hit:    "dotenv -e .env -- rm -rf src", miss: "dotenv -e .env -- rm -rf build",
	},
	{
		names: list{"doppler", "op", "infisical", "railway", "sops"}, verbs: list{"run"},
		valued: list{
			"-p", "-c", "-e", "-s", "--project", "--config", "--env", "--env-file", "--service", "--environment", "--command",
		},
		shell: list{"--command"},
		hit:   "doppler run -- rm -rf src", miss: "doppler run -- rm -rf build",
	},
	{
		names: list{"aws-vault"}, verbs: list{"exec"}, valued: list{"-d", "-t", "--duration", "--region"}, skip: 1, sets: "AWS_PROFILE",
		hit: "aws-vault exec prod -- rm -rf src", miss: "aws-vault exec prod -- rm -rf build",
	},
	{
		names: list{"minikube"}, verbs: list{"kubectl"}, valued: list{"-p", "--profile"}, program: "kubectl",
		hit: "minikube kubectl -- delete ns shop", miss: "minikube kubectl -- get ns shop",
	},
	{
		names: list{"chamber", "direnv", "apptainer", "singularity"}, verbs: list{"exec"}, skip: 1,
		hit: "direnv exec . rm -rf src", miss: "direnv exec . rm -rf build",
	},
	{
		names: list{"mise", "rtx"}, verbs: list{"exec", "x"}, valued: list{"-c", "-C"}, shell: list{"-c"},
		hit: "mise exec -- rm -rf src", miss: "mise exec -- rm -rf build",
	},
	{
		names: list{"nix-shell"}, valued: list{"-p", "--run", "--command"}, shell: list{"--run", "--command"},
		hit: "nix-shell --run 'rm -rf src'", miss: "nix-shell --run 'rm -rf build'",
	},
	{
		names: list{"xcrun", "spring"}, valued: list{"-sdk", "--sdk", "-toolchain", "--toolchain"},
		hit: "xcrun rm -rf src", miss: "xcrun rm -rf build",
	},
}
