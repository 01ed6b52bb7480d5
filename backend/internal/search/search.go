// Package search finds, optimises, lists and explains the models of an encoding.
//
// Everything is written above [sat.Solver], so an outside program can take the
// place of gini. With one thread and no deadline no clock is read, and the
// answers are the same on every run.
package search

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
	"github.com/eprime-go/toolchain/backend/internal/sat"
	"github.com/eprime-go/toolchain/backend/internal/simplify"
	"github.com/eprime-go/toolchain/internal/budget"
	"github.com/eprime-go/toolchain/internal/flat"
)

const (
	// Helpers start after this long, so that an easy problem pays nothing for them.
	helperDelay = 10 * time.Millisecond
	// A lone solver gets a simplified formula if the number of clauses is in this range.
	minSimplified, maxSimplified = 2_000, 2_000_000
	spareVariables               = 128
)

// Config steers a search.
type Config struct {
	Threads  int
	Seed     uint64
	Disabled flat.Techniques
	// Problem, if set, is what was encoded. It lets a propagation engine join in.
	Problem *flat.Problem
	// External, if set, makes the solver that replaces gini.
	External func(*cnf.Formula) sat.Solver
	// Reencode, if set, presolves and encodes the problem anew, with its objective at most *bound if that is not nil.
	Reencode func(ctx context.Context, variant int, bound *int64) (*cnf.Encoding, error)
}

// simplified is a solver for a simplified formula that gives models of the original.
type simplified struct {
	sat.Solver
	result *simplify.Result
}

func (s simplified) Solve(ctx context.Context, assumptions ...cnf.Lit) (cnf.Model, error) {
	model, err := s.Solver.Solve(ctx, assumptions...)
	if model != nil {
		s.result.Extend(model)
	}
	return model, err
}

// recipe says how one worker's solver differs from the others'.
type recipe struct {
	seed     uint64
	simplify bool
	frozen   []cnf.Lit
	spare    int
}

func (c Config) solver(ctx context.Context, e *cnf.Encoding, r recipe) (sat.Solver, error) {
	if c.External != nil {
		return c.External(e.Formula), nil
	}
	layout := sat.Config{Seed: c.Seed*1000 + r.seed, Spare: r.spare, First: e.Decisions}
	if !r.simplify || c.Disabled.Has(flat.Simplification) {
		return sat.New(ctx, e.Formula, layout)
	}
	result, err := simplify.Run(ctx, e.Formula, r.frozen)
	if err != nil {
		return nil, err
	}
	s, err := sat.New(ctx, result.Formula, layout)
	return simplified{s, result}, err
}

// leadRecipe is for the worker that starts at once. With helpers, simplifying is left to them.
func (c Config) leadRecipe(e *cnf.Encoding) recipe {
	return recipe{simplify: c.Threads == 1 && e.Formula.Clauses >= minSimplified && e.Formula.Clauses <= maxSimplified}
}

// helpers returns how many more solvers there are threads and memory for.
func (c Config) helpers(ctx context.Context, e *cnf.Encoding) int {
	const smallFormula, footprints = 30_000, 4
	if c.External != nil || c.Threads == 1 {
		return 0
	}
	if len(e.Formula.Lits) < smallFormula {
		return c.Threads - 1
	}
	return int(max(0, min(int64(c.Threads), budget.Available(ctx)/(footprints*sat.Footprint(e.Formula)))-1))
}

// errFinished ends the other workers once one has the answer.
var errFinished = errors.New("the search is over")

// race runs worker 0 at once and the helpers after a delay, until one returns.
// A helper that runs out of memory just drops out.
func race(parent context.Context, e *cnf.Encoding, helpers int, work func(ctx context.Context, worker int) error) error {
	const delayPerClause = time.Microsecond
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	var running sync.WaitGroup
	finish := func(err error) {
		if err == nil {
			err = errFinished
		}
		cancel(err)
	}
	for worker := 1; worker <= helpers; worker++ {
		running.Go(func() {
			select {
			case <-ctx.Done():
			case <-time.After(helperDelay*time.Duration(worker) + delayPerClause*time.Duration(e.Formula.Clauses)):
				var memory *budget.MemoryError
				if err := work(ctx, worker); !errors.As(err, &memory) {
					finish(err)
				}
			}
		})
	}
	finish(work(ctx, 0))
	running.Wait()
	if err := context.Cause(ctx); !errors.Is(err, errFinished) {
		return err
	}
	return nil
}

// Outputs returns the values of the problem's outputs in a model.
func Outputs(e *cnf.Encoding, model cnf.Model) []int64 {
	values := make([]int64, len(e.Outputs))
	for k, x := range e.Outputs {
		values[k] = x.Value(model)
	}
	return values
}

func litsOf(ints ...cnf.Int) (lits []cnf.Lit) {
	for _, x := range ints {
		lits = append(lits, x.Lits...)
	}
	return lits
}
