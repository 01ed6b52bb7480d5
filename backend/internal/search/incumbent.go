package search

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
)

// Observer hears of progress in minimising. Its calls never overlap, and an error ends the search.
type Observer struct {
	Improved func(outputs []int64, objective int64) error
	Bounded  func(lower int64)
}

// incumbent is what the workers share: every solution is at least lower, and one is known below upper+1.
type incumbent struct {
	mutex        sync.Mutex
	lower, upper int64
	cutoff       atomic.Int64 // upper, for inner loops
	outputs      []int64      // of the best solution
	observer     Observer
	// err is the observer's. It is kept here because a worker may pass over an error, or be outrun by another,
	// and a solution that was never taken would then read as a proof that there is none.
	err error
	// targets are the searches under way, by the bound they try. A better solution interrupts them.
	targets map[*int64]context.CancelFunc
}

func newIncumbent(e *cnf.Encoding, observer Observer) *incumbent {
	in := &incumbent{lower: objectiveOf(e).Lo, upper: objectiveOf(e).Hi, observer: observer, targets: map[*int64]context.CancelFunc{}}
	in.cutoff.Store(in.upper)
	observer.Bounded(in.lower)
	return in
}

func (in *incumbent) state() (lower, upper int64, outputs []int64) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	return in.lower, in.upper, in.outputs
}

func (in *incumbent) closed() bool {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	return in.lower > in.upper || in.err != nil
}

func (in *incumbent) offer(e *cnf.Encoding, model cnf.Model) error {
	return in.offerOutputs(objectiveOf(e).Value.Value(model), func() []int64 { return Outputs(e, model) })
}

func (in *incumbent) offerOutputs(objective int64, outputs func() []int64) error {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if objective > in.upper || in.err != nil {
		return in.err
	}
	in.upper, in.outputs = objective-1, outputs()
	in.cutoff.Store(in.upper)
	for target, interrupt := range in.targets {
		if *target > in.upper {
			interrupt()
		}
	}
	in.err = in.observer.Improved(in.outputs, objective)
	return in.err
}

// raise records that no solution better than the best known is below lower.
func (in *incumbent) raise(lower int64) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if lower = min(lower, in.upper+1); lower > in.lower {
		in.lower = lower
		in.observer.Bounded(lower)
	}
}

// aimingAt returns a context that ends once a solution at least as good as target is known.
func (in *incumbent) aimingAt(parent context.Context, target int64) (context.Context, func()) {
	ctx, cancel := context.WithCancel(parent)
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.targets[&target] = cancel; target > in.upper {
		cancel()
	}
	return ctx, func() {
		in.mutex.Lock()
		defer in.mutex.Unlock()
		delete(in.targets, &target)
		cancel()
	}
}
