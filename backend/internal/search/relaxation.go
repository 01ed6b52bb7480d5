package search

import (
	"context"
	"slices"
	"time"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
	"github.com/eprime-go/toolchain/backend/internal/relax"
	"github.com/eprime-go/toolchain/internal/flat"
)

const (
	// Work is counted in entries visited, so that no clock is read.
	entryTime = 2 * time.Nanosecond
	// The relaxation is given up once its bound has stood for this many rounds, and for as long again as it took to reach.
	staleRounds = 25
)

// relaxation raises the lower bound by linear programming, and then tries to round the programme's solution.
type relaxation struct {
	config   Config
	in       *incumbent
	encoding *cnf.Encoding

	solver         *relax.Solver
	rounds, gained int
	finished       bool
}

func (c Config) relaxes() bool {
	return c.Problem != nil && c.Problem.Len() <= maxTreeNodes && c.External == nil && !c.Disabled.Has(flat.Relaxation)
}

func (r *relaxation) run(ctx context.Context, slice time.Duration) error {
	if r.finished {
		return nil
	}
	if r.solver == nil {
		programme := relax.New(r.config.Problem)
		if r.finished = programme == nil; !r.finished {
			r.solver = programme.NewSolver(func(int) bool { return false })
		}
	}
	for left := slice / 4; left > 0 && !r.finished && !r.in.closed() && ctx.Err() == nil; r.rounds++ {
		before := r.solver.Bound
		moving := r.solver.Round()
		if r.solver.Bound > before {
			r.gained = r.rounds
			r.in.raise(r.solver.Bound)
		}
		r.finished = !moving || r.rounds > 2*r.gained+staleRounds
		left -= time.Duration(relax.StepsPerRound*r.solver.Size()) * entryTime
	}
	if r.finished && r.solver != nil && !r.in.closed() && len(r.encoding.Objectives) > 0 && r.solver.Bound > objectiveOf(r.encoding).Lo {
		return r.round(ctx)
	}
	return context.Cause(ctx)
}

// round keeps the values that the relaxation is sure of, gives up those that conflict, and has the SAT solver
// fill in the rest. A lone thread has no clock to end that by, so it only tries a solution that is whole.
func (r *relaxation) round(ctx context.Context) error {
	const attempts = 30
	p, alone := r.config.Problem, r.config.Threads == 1
	var kept [][]cnf.Lit
	for k, output := range p.Outputs {
		if v, decided := r.solver.Value(p, output); decided {
			kept = append(kept, spelling(r.encoding.Outputs[k], v))
		}
	}
	if 2*len(kept) < len(p.Outputs) || alone && len(kept) < len(p.Outputs) {
		return nil
	}
	solver, err := r.config.solver(ctx, r.encoding, recipe{})
	if err != nil {
		return err
	}
	slice := firstSlice
	if alone {
		slice = forever
	}
	return within(ctx, slice, func(ctx context.Context) error {
		for range attempts {
			model, err := solver.Solve(ctx, slices.Concat(kept...)...)
			if model != nil {
				return r.in.offer(r.encoding, model)
			}
			if err != nil || alone {
				return err
			}
			core := slices.Sorted(slices.Values(solver.Core()))
			blamed := func(l cnf.Lit) bool { _, found := slices.BinarySearch(core, l); return found }
			kept = slices.DeleteFunc(kept, func(lits []cnf.Lit) bool { return slices.ContainsFunc(lits, blamed) })
		}
		return nil
	})
}
