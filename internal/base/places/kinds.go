package places

import (
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	systemTrees = "/bin /boot /dev /etc /lib /lib32 /lib64 /nix /opt /proc /run /sbin /snap /srv /sys /usr /var " +
		"/Applications /Library /System /private/etc /private/var C:/Windows C:/ProgramData"
	// Inside those trees, these hold people's own projects and files.
	workFolders = "/usr/src/* /var/home/* /var/www/*/* /opt/*/*/src/* /run/media/* /run/user/*"

	// startUp lists what runs, or grants access, without being asked to, by its path in a home folder.
	startUp = ".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin .zlogout .kshrc .cshrc .tcshrc .login " +
		".xinitrc .xprofile .xsession .pam_environment .bashrc.d/* .config/fish/config.fish .config/fish/conf.d/* .config/environment.d/* .config/autostart/* " +
		".config/systemd/* .local/share/systemd/* Library/LaunchAgents/* .gitconfig .config/git/config .git-templates/* .ssh/* .aws/* .kube/config .gnupg/* .docker/config.json"
)

// IsSystem reports whether path belongs to the operating system or its installed software.
func IsSystem(path string) bool {
	path = filepath.ToSlash(path)
	for tree := range strings.FieldsSeq(systemTrees) {
		if Within(path, tree) {
			return !words.Fits(workFolders, path)
		}
	}
	return false
}

// IsStartUp reports whether path is run at a login, or says who and what may act as the user.
func IsStartUp(path, home string) bool {
	rest, ok := strings.CutPrefix(filepath.ToSlash(path), filepath.ToSlash(home)+"/")
	return ok && words.Fits(startUp, rest) && !strings.HasPrefix(rest, ".ssh/known_hosts")
}

// CanBeWorkspace reports whether dir is absolute, and neither a root, the home folder nor above it.
func CanBeWorkspace(dir, home string) bool {
	return filepath.IsAbs(dir) && dir != filepath.Dir(dir) && !Within(home, dir)
}

// IsShared reports whether dir is a folder that every user and program of a machine has a stake in.
// Some are kept in git, as etckeeper does, and that does not make them one project.
func IsShared(dir string) bool {
	return words.Has(systemTrees+" /tmp /var/tmp /private/tmp /usr/local /home /Users /mnt /media /Volumes", filepath.ToSlash(dir))
}
