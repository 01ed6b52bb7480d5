//go:build !unix

package process

import (
	"os/exec"
	"strconv"
)

// isolate returns what kills the command, with its children if it is still running.
func isolate(command *exec.Cmd) func() error {
	return func() error {
		if command.ProcessState == nil && exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run() == nil {
			return nil
		}
		return command.Process.Kill()
	}
}
