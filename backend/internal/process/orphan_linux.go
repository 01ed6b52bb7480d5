package process

import "syscall"

// endWithParent covers the case that this process is killed outright.
func endWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
