//go:build unix

package main

import (
	"errors"
	"math"
	"syscall"
)

// addressSpace returns the memory that `ulimit -v` leaves for the heap. The runtime reserves much of it at start.
func addressSpace() uint64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil {
		return math.MaxUint64
	}
	return limit.Cur / 5
}

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }
