package search

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
	"github.com/eprime-go/toolchain/internal/flat"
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
	// targets are the searches under way, by the bound they try. A better solution interrupts them.
	targets map[*int64]context.CancelFunc
}

func (in *incumbent) state() (lower, upper int64, outputs []int64) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	return in.lower, in.upper, in.outputs
}

func (in *incumbent) closed() bool {
	lower, upper, _ := in.state()
	return lower > upper
}

func (in *incumbent) offer(e *cnf.Encoding, model cnf.Model) error {
	return in.offerOutputs(objectiveOf(e).Value.Value(model), func() []int64 { return Outputs(e, model) })
}

func (in *incumbent) offerOutputs(objective int64, outputs func() []int64) error {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if objective > in.upper {
		return nil
	}
	in.upper, in.outputs = objective-1, outputs()
	in.cutoff.Store(in.upper)
	for target, interrupt := range in.targets {
		if *target > in.upper {
			interrupt()
		}
	}
	return in.observer.Improved(in.outputs, objective)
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

// strategy works on the incumbent until that is closed, the slice ends, or it has nothing more to try.
// It can be resumed. Setting up may outlast the slice, and stops only with ctx.
type strategy interface {
	run(ctx context.Context, slice time.Duration) error
}

const (
	forever    = time.Duration(math.MaxInt64)
	firstSlice = 100 * time.Millisecond
)

// within runs work for at most a slice of time. Running out of it is no error.
func within(parent context.Context, slice time.Duration, work func(context.Context) error) error {
	if slice == forever {
		return work(parent)
	}
	ctx, cancel := context.WithTimeout(parent, slice)
	defer cancel()
	if err := work(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return context.Cause(parent)
}

// objectiveOf treats a problem without an objective as minimising 0, so that its first solution is optimal.
func objectiveOf(e *cnf.Encoding) cnf.Objective {
	if len(e.Objectives) == 0 {
		return cnf.Objective{Limit: cnf.Int{Form: cnf.Order}}
	}
	return e.Objectives[0]
}

// Solve reports a solution, and then ever better ones. If it returns no error, the last is optimal or there is none.
func Solve(ctx context.Context, e *cnf.Encoding, c Config, observer Observer) error {
	in := &incumbent{lower: objectiveOf(e).Lo, upper: objectiveOf(e).Hi, observer: observer, targets: map[*int64]context.CancelFunc{}}
	in.cutoff.Store(in.upper)
	observer.Bounded(in.lower)
	helpers := c.helpers(ctx, e)
	return race(ctx, e, helpers, func(ctx context.Context, worker int) error {
		if worker == 0 {
			if err := c.glance(ctx, e, in); err != nil || in.closed() {
				return err
			}
		}
		strategies := c.strategies(ctx, e, in, worker, helpers)
		if worker == min(1, helpers) {
			for _, search := range slices.Backward(c.depthFirstSearches(e, in)) {
				defer search.close()
				if helpers > 0 {
					strategies = slices.Insert(strategies, 0, strategy(search))
				} else if err := c.tryAlone(ctx, search); err != nil || in.closed() {
					return err
				}
			}
		}
		return takeTurns(ctx, in, strategies)
	})
}

// glance backtracks for a moment, which settles an easy puzzle in less time than loading it into gini takes.
func (c Config) glance(ctx context.Context, e *cnf.Encoding, in *incumbent) error {
	const smallFormula = 20_000
	if c.External != nil || c.Seed != 0 || c.Disabled.Has(flat.Backtracking) || e.Formula.Clauses > smallFormula || len(e.Objectives) > 0 {
		return nil
	}
	search := backtracking(e, in)
	defer search.close()
	return search.run(ctx, 10*pauseTime)
}

// tryAlone gives a depth-first search its chance before a lone SAT solver, which cannot be interrupted without a clock.
func (c Config) tryAlone(ctx context.Context, search *depthFirst) error {
	const patience = 20 * time.Second
	if c.Seed != 0 {
		return nil
	}
	err := search.run(ctx, firstSlice)
	for err == nil && (search.promising() && search.spent < patience || search.favoured && !search.finished && search.spent < patience/4) && !search.in.closed() {
		err = search.run(ctx, firstSlice)
	}
	return err
}

func takeTurns(ctx context.Context, in *incumbent, strategies []strategy) error {
	if len(strategies) == 1 {
		return strategies[0].run(ctx, forever)
	}
	for slice := firstSlice; ; slice += slice / 2 {
		for _, s := range strategies {
			if err := s.run(ctx, slice); err != nil || in.closed() {
				return err
			}
		}
	}
}

// strategies returns what one worker takes turns at. The first of them can always finish the search.
func (c Config) strategies(ctx context.Context, e *cnf.Encoding, in *incumbent, worker, helpers int) []strategy {
	_, hurried := ctx.Deadline()
	if worker == 0 {
		list := []strategy{&descent{config: c, in: in, encoding: e, recipe: c.leadRecipe(e)}}
		if helpers == 0 && hurried && len(e.Objectives) > 0 && c.External == nil && c.Threads == 1 {
			list = append(list, &neighbourhoods{config: c, in: in, encoding: e})
		}
		return list
	}
	list := []strategy{&descent{config: c, in: in, encoding: e, recipe: recipe{seed: uint64(worker - 1), simplify: true}, variant: worker - 1, renews: c.Reencode != nil}}
	if worker%2 == 1 {
		list = append(list, &neighbourhoods{config: c, in: in, encoding: e, seed: uint64(worker)})
	}
	if worker == min(2, helpers) && suitsCores(objectiveOf(e)) {
		list = append(list, &cores{config: c, in: in, encoding: e})
	}
	return list
}
