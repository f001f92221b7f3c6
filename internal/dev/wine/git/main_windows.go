// Command git stands in for git.exe under Wine: it hands its work to the Linux git, with the
// paths translated. Wine can start a Linux program but cannot wait for it, so all goes through files.
package main

import (
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unsafe"
)

func main() {
	dir, err := os.MkdirTemp(`C:\windows\temp`, "git-")
	if err != nil {
		log.Fatal(err)
	}
	status, err := forward(dir)
	if err = errors.Join(err, os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}
	os.Exit(status)
}

func forward(dir string) (status int, err error) {
	at := func(name string) string { return filepath.Join(dir, name) }
	cwd, err := os.Getwd()
	if err != nil {
		return 0, err
	}
	command := []string{"env", "-i", "-C", quote(cwd), "PATH=/usr/bin:/bin"}
	for _, pair := range os.Environ() {
		if strings.HasPrefix(pair, "GIT_") || strings.HasPrefix(pair, "HOME=") {
			command = append(command, quote(pair))
		}
	}
	command = append(command, "git")
	for _, arg := range os.Args[1:] {
		command = append(command, quote(arg))
	}
	script := "cd " + quote(dir) + "\n" + strings.Join(command, " ") + " <in >out 2>err\necho $? >ended && mv ended status\n"
	input, _ := io.ReadAll(os.Stdin) // there may be none
	if err := errors.Join(os.WriteFile(at("in"), input, 0o600), os.WriteFile(at("script"), []byte(script), 0o600)); err != nil {
		return 0, err
	}
	if _, _, err := syscall.StartProcess(`Z:\bin\sh`, []string{"sh", onLinux(at("script"))}, &syscall.ProcAttr{Files: make([]uintptr, 3)}); err != nil {
		return 0, err
	}
	for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(2 * time.Millisecond) {
		if text, err := os.ReadFile(at("status")); err == nil {
			status, err = strconv.Atoi(strings.TrimSpace(string(text)))
			return status, errors.Join(err, relay(at("out"), os.Stdout), relay(at("err"), os.Stderr))
		}
	}
	return 0, errors.New("git did not end")
}

func relay(file string, to io.Writer) error {
	data, err := os.ReadFile(file)
	if err == nil && len(data) > 0 {
		_, err = to.Write(data)
	}
	return err
}

var windowsPath = regexp.MustCompile(`\b[A-Z]:[\\/].*`)

func quote(word string) string {
	return "'" + strings.ReplaceAll(windowsPath.ReplaceAllStringFunc(word, onLinux), "'", `'\''`) + "'"
}

// onLinux asks Wine where a drive lies.
func onLinux(path string) string {
	kernel := syscall.NewLazyDLL("kernel32.dll")
	root, _ := syscall.UTF16PtrFromString(path[:2] + `\`)
	found, _, _ := kernel.NewProc("wine_get_unix_file_name").Call(uintptr(unsafe.Pointer(root)))
	name := make([]byte, 4096)
	_, _, _ = kernel.NewProc("lstrcpynA").Call(uintptr(unsafe.Pointer(&name[0])), found, uintptr(len(name)))
	drive, _, _ := strings.Cut(string(name), "\x00")
	return strings.TrimSuffix(drive, "/") + filepath.ToSlash(path[2:])
}
