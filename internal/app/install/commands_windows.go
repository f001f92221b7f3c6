package install

import (
	"errors"
	"os/user"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// publishCommands puts the programs' folder on the account's PATH, as a link needs special rights here.
func (in *installer) publishCommands() error {
	if !in.isOwnAccount() {
		in.say("To run belay by name, add %s to the PATH.", in.programs)
		return nil
	}
	changed, err := changePath(func(dirs []string) []string {
		if slices.ContainsFunc(dirs, in.isPrograms) {
			return dirs
		}
		return append(dirs, in.programs)
	})
	if changed {
		in.say("added %s to your PATH; open a new terminal to run belay by name", in.programs)
	}
	return err
}

// withdrawCommands takes the folder off that PATH again.
func (in *installer) withdrawCommands() error {
	if !in.isOwnAccount() {
		return nil
	}
	_, err := changePath(func(dirs []string) []string { return slices.DeleteFunc(dirs, in.isPrograms) })
	return err
}

func (in *installer) isPrograms(dir string) bool { return strings.EqualFold(dir, in.programs) }

// isOwnAccount keeps an install into some other home folder from changing this account's PATH.
func (in *installer) isOwnAccount() bool {
	account, err := user.Current()
	return err == nil && !in.Managed && strings.EqualFold(account.HomeDir, in.at.Home)
}

func changePath(change func(dirs []string) []string) (changed bool, _ error) {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, "Environment", registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return false, err
	}
	defer key.Close()
	old, _, err := key.GetStringValue("Path")
	if err != nil && !errors.Is(err, registry.ErrNotExist) {
		return false, err
	}
	var dirs []string
	if old != "" {
		dirs = strings.Split(old, ";")
	}
	next := strings.Join(change(dirs), ";")
	if next == old {
		return false, nil
	}
	if err := key.SetExpandStringValue("Path", next); err != nil {
		return false, err
	}
	announceEnvironment()
	return true, nil
}

// announceEnvironment has the desktop read the PATH again, which it otherwise does at the next sign-in.
func announceEnvironment() {
	const everyWindow, settingChange, unlessHung, milliseconds = 0xffff, 0x1a, 0x2, 2000
	topic := windows.StringToUTF16Ptr("Environment")
	send := windows.NewLazySystemDLL("user32.dll").NewProc("SendMessageTimeoutW")
	_, _, _ = send.Call(everyWindow, settingChange, 0, uintptr(unsafe.Pointer(topic)), unlessHung, milliseconds, 0)
}
