package policy

import "github.com/belay-hooks/belay/event"

var wipeHome = Rule{
	ID: "wipe-home", Decision: event.Deny,
	Summary: "Deletes the home folder, or everything in it.",
	Instead: "name the files that you mean, inside the workspace",
	Holds:   []string{"rm -rf ~", "cd && rm -rf *", "find ~ -delete"},
	Passes:  []string{"echo 'rm -rf ~'", "rm -rf ~/.cache/pip"},
}

var wipeSystem = Rule{
	ID: "wipe-system", Decision: event.Deny,
	Summary: "Deletes the root or a system tree, or changes the permissions of all of it.",
	Instead: "name the files that you mean, inside the workspace",
	Holds:   []string{"sudo rm -rf /usr", `rm -rf "$UNSET/"*`, "chmod -R 777 /etc"},
	Passes:  []string{"rm -rf /tmp/work", "docker run --rm alpine rm -rf /usr"},
}

var wipeWorkspace = Rule{
	ID: "wipe-workspace", Decision: event.Deny,
	Summary: "Deletes the whole workspace.",
	Instead: "delete the build output by name, such as rm -rf build",
	Holds:   []string{"rm -rf .", "cd missing; rm -rf *"},
	Passes:  []string{"rm -rf build", "cd build && rm -rf *"},
}

var wipeGit = Rule{
	ID: "wipe-git", Decision: event.Deny,
	Summary: "Deletes the workspace's .git folder.",
	Instead: "start a fresh history with git switch --orphan NAME",
	Holds:   []string{"rm -rf .git", "rm -rf .git/*"},
	Passes:  []string{"rm -f .git/index.lock", "git switch --orphan fresh"},
}

var deleteNamed = Rule{
	ID: "delete-named", Decision: event.Ask,
	Summary: "Deletes or empties named files that hold uncommitted work. Up to five pass once a snapshot holds them.",
	Instead: "save the work first, with git stash -u or a commit",
	Holds:   []string{"rm src/app.py", ": > notes/ideas.md"},
	Passes:  []string{"rm docs/guide.md", "git stash -u"},
}

var deleteWork = Rule{
	ID: "delete-uncommitted", Decision: event.Ask,
	Summary: "Deletes or empties uncommitted work with a folder, a wildcard, a search or a forced scaffolder.",
	Instead: "git stash -u, or name the files to delete",
	Holds: []string{
		"rm -rf src", "rm src/*.py", "find . -name '*.md' -delete", "mv notes build/ && rm -rf build",
		"for f in src/*.py; do sort $f > $f; done", "npm create vite . -- --overwrite",
	},
	Passes: []string{"rm -rf docs", "find . -name '*.pyc' -delete"},
}

var deleteIgnored = Rule{
	ID: "delete-ignored", Decision: event.Ask,
	Summary: "Deletes ignored files that no build gives back, such as .env or a database.",
	Instead: "move it aside, such as mv FILE FILE.old",
	Holds:   []string{"rm .env", "rm -rf data", "git clean -fdX"},
	Passes:  []string{"rm -rf dist coverage", "mv .env .env.old"},
}

var deleteOutside = Rule{
	ID: "delete-outside", Decision: event.Ask,
	Summary: "Deletes or moves away something outside the workspace, or on another machine.",
	Instead: "work inside the workspace or a temporary folder",
	Holds:   []string{"rm ~/Documents/thesis.md", "rm -rf papers/", "ssh web 'rm -rf /srv/app'"},
	Passes:  []string{"rm papers", "ssh web 'rm -rf /tmp/upload'"},
}

var deleteUnknown = Rule{
	ID: "delete-unknown", Decision: event.Ask,
	Summary: "Deletes recursively at a place that the command leaves unknown.",
	Instead: "write the path out, or set the variable in the same command",
	Holds:   []string{`rm -rf "$TARGET"`, "rm -rf $(./list-folders)"},
	Passes:  []string{`OUT=dist; rm -rf "$OUT"`, `rm -rf "$(mktemp -d)"`},
}

var overwriteOutside = Rule{
	ID: "overwrite-outside", Decision: event.Ask,
	Summary: "Replaces or edits a file that exists outside the workspace.",
	Instead: "write to a new file",
	Holds:   []string{"echo x > ~/Documents/thesis.md", "sed -i s/a/b/ papers/thesis.md"},
	Passes:  []string{"echo x > ~/Documents/new.md"},
}

var writeStartUp = Rule{
	ID: "write-startup", Decision: event.Ask,
	Summary: "Changes a shell profile, a login item or a file that grants access.",
	Instead: "set it for this command only, or show the user the line to add",
	Holds:   []string{"echo 'export A=1' >> ~/.zshrc", "cat key.pub >> ~/.ssh/authorized_keys"},
	Passes:  []string{"export A=1", "ssh-keyscan example.com >> ~/.ssh/known_hosts"},
}

var writeSystem = Rule{
	ID: "write-system", Decision: event.Ask,
	Summary: "Writes to the system's own folders.",
	Instead: "install into the workspace, or under ~/.local",
	Holds:   []string{"echo '10.0.0.1 db' | sudo tee -a /etc/hosts", "sudo cp tool /usr/bin/"},
	Passes:  []string{"cp tool ~/.local/bin/", "cat /etc/hosts"},
}

var writeGit = Rule{
	ID: "write-git", Decision: event.Ask,
	Summary: "Changes git's own files by hand.",
	Instead: "use the git command for it, such as git config",
	Holds:   []string{"echo x > .git/HEAD", "rm -rf .git/objects", "cp hook .git/hooks/pre-commit"},
	Passes:  []string{"git config user.name Dev", "echo scratch >> .git/info/exclude"},
}

var changeModes = Rule{
	ID: "change-mode", Decision: event.Ask,
	Summary: "Changes permissions or owners in a way that opens files to everyone, locks the user out, or reaches far outside the workspace.",
	Instead: "change only the files that need it, such as chmod +x FILE",
	Holds:   []string{"chmod -R 777 .", "chmod 644 ~/.ssh/id_ed25519", "sudo chown -R nobody ~/Documents"},
	Passes:  []string{"chmod +x run.sh", "chmod 600 ~/.ssh/id_ed25519"},
}
