package programs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/internal/base/words"
)

// wrapper is a program that runs the rest of its command line.
type wrapper struct {
	names  string
	verbs  string // the leading words that make it a wrapper, if it needs any; "|" separates choices
	valued string // its options that take a value
	skip   int    // operands before the command
	chdir  string // the option that names the command's folder
	shell  string // the option whose value is shell code
	inert  string // options with which it runs nothing
	tasks  string // where the command may be the name of a script: see [runScript]
	joins  bool   // the command's words are shell code
}

var wrappers = []wrapper{
	{names: "sudo sudo-rs", valued: "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir --role --type", chdir: "-D --chdir", inert: "-l --list -e --edit -V"},
	{names: "doas pkexec run0", valued: "-u -C --user"},
	{names: "nice ionice renice", valued: "-n -c --adjustment --class --classdata"},
	{names: "timeout gtimeout", valued: "-s -k --signal --kill-after", skip: 1},
	{names: "time gtime", valued: "-f -o --format --output"},
	{names: "nohup setsid unbuffer chronic busybox toybox eatmydata fakeroot torsocks proxychains proxychains4 command builtin exec arch catchsegv valgrind dbus-run-session corepack wsl", inert: "-v -V"},
	{names: "stdbuf", valued: "-i -o -e"},
	{names: "caffeinate", valued: "-t -w"},
	{names: "strace ltrace dtruss", valued: "-e -o -p -s -u -E -P"},
	{names: "taskset chrt gosu su-exec setuidgid faketime chroot", skip: 1},
	{names: "flock", valued: "-w -E -c --timeout --command", skip: 1, shell: "-c --command"},
	{names: "unshare nsenter setpriv prlimit firejail numactl systemd-inhibit", valued: "-t --target"},
	{names: "systemd-run", valued: "-u -p -E --unit --property --uid --on-calendar --on-active"},
	{names: "sshpass", valued: "-p -f -d -P"},
	{names: "xvfb-run", valued: "-n -s -e -f --server-args"},
	{names: "sandbox-exec", valued: "-f -p -n -D"},
	{names: "rtk", verbs: "proxy|"},
	{names: "npx pnpx bunx", valued: "-p -c --package --call --registry --cache", shell: "-c --call"},
	{names: "npm", verbs: "exec|x", valued: "-c -w --package --call --workspace --prefix", shell: "-c --call"},
	{names: "pnpm yarn bun", verbs: "exec|dlx|x", valued: "-p -C -F --package --filter --dir --cwd", chdir: "-C --dir --cwd"},
	{names: "bundle rbenv pyenv nodenv asdf opam stack cabal composer fnm", verbs: "exec"},
	{names: "uv", verbs: "run|tool run", valued: "-p -w --with --python --project --directory --extra --group --env-file --package --from", chdir: "--directory"},
	{names: "uvx", valued: "-p --from --with --python"},
	{names: "poetry pipx volta foreman honcho coverage toolbox", verbs: "run", valued: "--spec -e -f -c"},
	{names: "pdm", verbs: "run|", valued: "-p --project", tasks: "pyproject.toml:tool.pdm.scripts"},
	{names: "hatch", verbs: "run", valued: "-e", tasks: "pyproject.toml:tool.hatch.envs.default.scripts hatch.toml:envs.default.scripts"},
	{names: "rye", verbs: "run", tasks: "pyproject.toml:tool.rye.scripts"},
	{names: "pipenv", verbs: "run", tasks: "Pipfile:scripts"},
	{names: "pixi", verbs: "run", valued: "-e", tasks: "pixi.toml:tasks pyproject.toml:tool.pixi.tasks"},
	{names: "devbox", verbs: "run", tasks: "devbox.json:shell.scripts"},
	{names: "sops", verbs: "exec-env|exec-file", skip: 1, joins: true},
	{names: "watchexec", valued: "-w -e -i -f -d -s --watch --exts --ignore --filter", joins: true},
	{names: "nodemon", valued: "-w -e -i -x --watch --ext --ignore --exec", shell: "-x --exec"},
	{names: "lerna", verbs: "exec", valued: "--scope", joins: true},
	{names: "perf", verbs: "stat|record|trace", valued: "-e -o -F -r"},
	{names: "tini dumb-init chpst daemonize cpulimit retry backoff run-one nocache trickle mpirun mpiexec srun ifne", valued: "-u -l -n -t -d -c -np"},
	{names: "envchain envdir with-env", skip: 1},
	{names: "nvm", verbs: "exec", skip: 1},
	{names: "rustup", verbs: "run", skip: 1},
	{names: "conda mamba micromamba", verbs: "run", valued: "-n -p --name --prefix --cwd", chdir: "--cwd"},
	{names: "dotenv dotenvx env-cmd", verbs: "run|", valued: "-e -f -c -v --file"},
	{names: "doppler op infisical railway sops", verbs: "run", valued: "-p -c -e -s --project --config --env --env-file --service --environment --command", shell: "--command"},
	{names: "aws-vault chamber direnv", verbs: "exec", skip: 1},
	{names: "mise rtx", verbs: "exec|x", valued: "-c -C", shell: "-c"},
	{names: "nix-shell", valued: "-p --run --command", shell: "--run --command"},
	{names: "xcrun spring"},
}

// unwrap follows the command inside a wrapper, and reports whether p is one.
func unwrap(p *proc.Proc) bool {
	for _, w := range wrappers {
		if !words.Has(w.names, p.Name) {
			continue
		}
		if argv, ok := w.afterVerb(p.Args); ok {
			w.run(p, argv)
			return true
		}
	}
	return false
}

// afterVerb gives the arguments without the verb that makes the program a wrapper.
func (w wrapper) afterVerb(argv []string) ([]string, bool) {
	operands := args.Leading(argv, w.valued).Operands
	for verb := range strings.SplitSeq(w.verbs, "|") {
		if parts := strings.Fields(verb); len(operands) >= len(parts) && slices.Equal(operands[:len(parts)], parts) {
			return slices.Concat(argv[:len(argv)-len(operands)], operands[len(parts):]), true
		}
	}
	return nil, false
}

func (w wrapper) run(p *proc.Proc, argv []string) {
	line := args.Leading(argv, w.valued)
	if line.Has(w.inert) || line.Has("--help --version") {
		return
	}
	in(p, line.Value(w.chdir))
	command, script := line.From(w.skip), line.Value(w.shell)
	if w.skip > 0 { // options may go on after the operand
		rest := args.Leading(command, w.valued)
		command, script = rest.Operands, cmp.Or(script, rest.Value(w.shell))
	}
	if len(command) > 1 && strings.Contains(command[0], "@") && command[1] == "--" { // mise exec node@20 -- ...
		command = command[2:]
	}
	if w.joins {
		script = strings.Join(command, " ")
	}
	switch {
	case len(command) > 0 && runScript(p, w.tasks, command[0], command[1:]):
	case len(argv) == len(p.Args) && w.tasks != "": // without its verb it runs only scripts
	case script != "":
		p.Print(p.Shell(script))
	case len(command) == 0 && p.Name == "sudo" && line.Has("-i -s --login --shell"):
		p.Exec("sh")
	default:
		execAssigning(p, command)
	}
}

// execAssigning follows a command that may start with NAME=value words, or name a package.
func execAssigning(p *proc.Proc, argv []string) {
	for len(argv) > 0 {
		name, text, ok := strings.Cut(argv[0], "=")
		if !ok || strings.ContainsAny(name, "/ ") {
			p.Exec(append([]string{packageProgram(argv[0])}, argv[1:]...)...)
			return
		}
		p.Vars, argv = p.Vars.Export(name, text), argv[1:]
	}
}

// packageProgram gives the program that a package such as prisma@5 or @railway/cli runs.
func packageProgram(name string) string {
	if at := strings.LastIndexByte(name, '@'); at > 0 && !strings.Contains(name[at:], "/") {
		name = name[:at]
	}
	if scope, program, ok := strings.Cut(name, "/"); ok && strings.HasPrefix(scope, "@") {
		if program == "cli" {
			return scope[1:]
		}
		return program
	}
	return name
}
