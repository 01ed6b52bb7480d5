package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/eprime-go/toolchain/internal/budget"
)

var (
	errTimeLimit   = errors.New("stopped at the time limit")
	errInterrupted = errors.New("stopped by a signal")
)

type limitFlags struct {
	TimeLimit   timeLimit `placeholder:"30s" help:"Stop after this long, translation included."`
	MemoryLimit byteSize  `placeholder:"4G" help:"Refuse work that needs more memory. Default: half of what is available."`
}

type timeLimit time.Duration

func (t *timeLimit) UnmarshalText(text []byte) error {
	d, err := time.ParseDuration(string(text))
	if err != nil {
		d, err = time.ParseDuration(string(text) + "s")
	}
	if *t = timeLimit(d); err != nil || d <= 0 {
		return fmt.Errorf("%q is not a time such as 30s, 5m or 2h", text)
	}
	return nil
}

type byteSize int64

func (b *byteSize) UnmarshalText(text []byte) error {
	digits := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(string(text)), "B"), "I")
	number := strings.TrimRight(digits, "KMGT")
	size, err := strconv.ParseFloat(number, 64)
	if unit := digits[len(number):]; len(unit) == 1 {
		size *= math.Pow(1024, float64(1+strings.Index("KMGT", unit)))
	}
	if err != nil || len(digits) > len(number)+1 || !(size >= 1<<20 && size < 1<<60) {
		return fmt.Errorf("%q is not a size such as 500M or 4G", text)
	}
	*b = byteSize(size)
	return nil
}

// context returns the budget of a command: its limits, and the signals that end it in good order.
func (l limitFlags) context() (context.Context, func()) {
	ctx, interrupt := context.WithCancelCause(context.Background())
	// With SIGPIPE caught, a closed pipe is an error from Write, and children and files are cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		interrupt(errInterrupted)
		<-signals
		os.Exit(int(exitStopped))
	}()
	ctx, release := budget.WithLazyMemoryLimit(ctx, func() int64 {
		limit := cmp.Or(int64(l.MemoryLimit), availableMemory()/2)
		if os.Getenv("GOMEMLIMIT") == "" {
			debug.SetMemoryLimit(limit)
		}
		return limit
	})
	if l.TimeLimit == 0 {
		return ctx, release
	}
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(l.TimeLimit), errTimeLimit)
	return ctx, func() { cancel(); release() }
}

func availableMemory() int64 {
	available := addressSpace()
	for _, source := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
		if limit, err := source(); err == nil {
			available = min(available, limit)
		}
	}
	return int64(min(available, 1<<60))
}

// tuneCollector lets the heap grow further between collections, since most of what translation allocates stays live.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(300)
	}
}
