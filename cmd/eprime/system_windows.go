package main

import (
	"errors"
	"math"
	"syscall"
)

func addressSpace() uint64 { return math.MaxUint64 }

func isClosedPipe(err error) bool {
	const pipeBeingClosed = syscall.Errno(232)
	return errors.Is(err, syscall.ERROR_BROKEN_PIPE) || errors.Is(err, pipeBeingClosed)
}
