//go:build linux

// Package offline keeps the programs that a test starts off the network.
package offline

import (
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const insideVar = "E2E_INSIDE_NAMESPACE"

// Main runs the tests in a network namespace that has only loopback, or not at all.
func Main(m *testing.M) {
	if os.Getenv(insideVar) == "" {
		os.Exit(runIsolated())
	}
	if err := raiseLoopback(); err != nil {
		log.Fatal("no host was started: ", err)
	}
	os.Exit(m.Run())
}

func runIsolated() int {
	cmd := exec.Command("/proc/self/exe", os.Args[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), insideVar+"=1"), os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET}
	if uid, gid := os.Getuid(), os.Getgid(); uid != 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  unix.CLONE_NEWNET | unix.CLONE_NEWUSER,
			UidMappings: []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}},
			AmbientCaps: []uintptr{unix.CAP_NET_ADMIN},
		}
	}
	if err := cmd.Run(); cmd.ProcessState == nil {
		log.Fatal("no host was started, since a network namespace cannot be made: ", err)
	}
	return cmd.ProcessState.ExitCode()
}

func raiseLoopback() error {
	if all, err := net.Interfaces(); err != nil || len(all) != 1 {
		return errors.Join(fmt.Errorf("the network is not loopback alone: %v", all), err)
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
