// Command git stands in for git.exe under Wine: it hands its work to the Linux git, with the paths
// translated. Wine can start a Linux program, but can neither wait for it nor give it a pipe, so
// bash connects the streams and the exit status through loopback sockets.
package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"
	"unsafe"
)

func main() {
	status, err := forward()
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(status)
}

func forward() (status int, err error) {
	command, err := linuxCommand()
	if err != nil {
		return 0, err
	}
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	_ = listener.SetDeadline(time.Now().Add(time.Minute))
	socket := "/dev/tcp/" + strings.Replace(listener.Addr().String(), ":", "/", 1)
	script := fmt.Sprintf("exec 2>/dev/null; %s <%[2]s >%[2]s 2>%[2]s; echo $? >%[2]s", command, socket)
	if _, _, err := syscall.StartProcess(`Z:\bin\bash`, []string{"bash", "-c", script}, &syscall.ProcAttr{Files: make([]uintptr, 3)}); err != nil {
		return 0, err
	}
	var streams [3]*net.TCPConn
	for i := range streams {
		if streams[i], err = listener.AcceptTCP(); err != nil {
			return 0, err
		}
	}
	relay(streams[0], streams[1], streams[2])
	ending, err := listener.Accept()
	if err == nil {
		_, err = fmt.Fscan(ending, &status)
	}
	return status, err
}

// relay returns once git has closed its output. A stream that breaks has merely ended.
func relay(in, out, errs *net.TCPConn) {
	go func() {
		_, _ = io.Copy(struct{ io.Writer }{in}, struct{ io.Reader }{os.Stdin}) // Wine cannot send a pipe as a file
		_ = in.CloseWrite()
	}()
	var copying sync.WaitGroup
	copying.Go(func() { _, _ = io.Copy(os.Stdout, out) })
	copying.Go(func() { _, _ = io.Copy(os.Stderr, errs) })
	copying.Wait()
}

// linuxCommand spells this process's folder, arguments and git's variables for bash.
func linuxCommand() (string, error) {
	cwd, err := os.Getwd()
	command := []string{"/usr/bin/env", "-i", "-C", quote(cwd), "PATH=/usr/bin:/bin"}
	for _, pair := range os.Environ() {
		if strings.HasPrefix(pair, "GIT_") || strings.HasPrefix(pair, "HOME=") {
			command = append(command, quote(pair))
		}
	}
	command = append(command, "git")
	for _, arg := range os.Args[1:] {
		command = append(command, quote(arg))
	}
	return strings.Join(command, " "), err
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
