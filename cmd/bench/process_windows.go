package main

import (
	"os"
	"os/exec"
)

func stopWithChildren(*exec.Cmd) {}

// peakMegabytes is not measured on Windows.
func peakMegabytes(*os.ProcessState) int64 { return 0 }
