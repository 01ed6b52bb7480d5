//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// isolate puts the command in a process group of its own, and returns what kills that group.
func isolate(command *exec.Cmd) func() error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	endWithParent(command.SysProcAttr)
	return func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
