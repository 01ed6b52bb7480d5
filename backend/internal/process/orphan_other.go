//go:build unix && !linux

package process

import "syscall"

// endWithParent does nothing: not every Unix has a signal for it.
func endWithParent(*syscall.SysProcAttr) {}
