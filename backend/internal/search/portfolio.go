package search

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
	"github.com/eprime-go/toolchain/internal/flat"
)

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
	in := newIncumbent(e, observer)
	helpers := c.helpers(ctx, e)
	err := race(ctx, e, helpers, func(ctx context.Context, worker int) error {
		if worker == 0 {
			if err := c.glance(ctx, e, in); err != nil || in.closed() {
				return err
			}
		}
		strategies := c.strategies(ctx, e, in, worker, helpers)
		if worker != min(1, helpers) {
			return takeTurns(ctx, in, strategies)
		}
		// These cannot be relied on to finish. They go first, on a helper if there is one.
		linear := &relaxation{config: c, in: in, encoding: e, finished: !c.relaxes()}
		first, searches := []strategy{linear}, c.depthFirstSearches(e, in)
		for _, search := range searches {
			defer search.close()
			first = append(first, search)
		}
		if helpers > 0 {
			return takeTurns(ctx, in, append(first, strategies...))
		}
		if err := linear.run(ctx, 4*firstSlice); err != nil || in.closed() {
			return err
		}
		for _, search := range slices.Backward(searches) {
			if err := c.tryAlone(ctx, search); err != nil || in.closed() {
				return err
			}
		}
		return takeTurns(ctx, in, strategies)
	})
	return cmp.Or(in.err, err)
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
