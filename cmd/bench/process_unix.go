//go:build unix

package main

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// stopWithChildren asks first, so that eprime can end its solver, which has a process group of its own.
func stopWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGTERM) }
}

// peakMegabytes is the peak of the largest process in the run.
func peakMegabytes(state *os.ProcessState) int64 {
	usage, _ := state.SysUsage().(*syscall.Rusage)
	if runtime.GOOS == "darwin" {
		return usage.Maxrss >> 20
	}
	return usage.Maxrss >> 10
}
