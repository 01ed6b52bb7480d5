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
	const reserved, least = 1200 << 20, 128 << 20
	return max(limit.Cur, reserved+least) - reserved
}

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }
