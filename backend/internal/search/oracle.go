package search

import (
	"context"
	"time"

	"github.com/eprime-go/toolchain/backend/internal/sat"
	"github.com/eprime-go/toolchain/internal/flat"
)

const (
	// Patience is counted in conflicts without a solution. It recovers while backtracking does well.
	minPatience, maxPatience = 16, 20_000
	firstTimedConflict       = minPatience / 2
	// Trust is how many times the backtracker's wasted time the oracle may take.
	minTrust, maxTrust = 0.125, 256
)

// oracle is the SAT solver to which a backtracker hands a subtree that yields nothing. Either may be
// far the faster, so each answer earns the oracle earlier and longer turns, and each failure the reverse.
type oracle struct {
	solver       sat.Solver
	patience     int
	trust        float64 // 0 if the oracle has no time limit
	waitingSince time.Time
}

func (p *pool) newOracle() oracle {
	// On a large formula each conflict costs more.
	const usualClauses = 20_000
	patience := max(minPatience, maxPatience/4/(1+p.encoding.Formula.Clauses/usualClauses))
	switch {
	case p.config.Disabled.Has(flat.Backtracking):
		return oracle{}
	case p.config.Threads == 1 && !p.listing.Sampled:
		return oracle{patience: patience} // a clock would change the order of the solutions
	}
	return oracle{patience: patience, trust: 1}
}

// consultOracle asks whether the barren subtree holds a solution. If so, the search of it starts
// again, guided to that one; if not, the subtree is dropped. Without an answer, nothing changes.
func (b *backtracker) consultOracle(ctx context.Context) (solvable bool, err error) {
	o, slice := &b.oracle, forever
	if o.trust > 0 {
		slice = time.Duration(o.trust * float64(time.Since(o.waitingSince)))
	}
	if o.solver == nil {
		if o.solver, err = b.pool.config.solver(ctx, b.pool.encoding, recipe{}); err != nil {
			return false, err
		}
	}
	answered := false
	b.conflicts = 0
	err = within(ctx, slice, func(ctx context.Context) error {
		guide, err := o.solver.Solve(ctx, b.path(b.barren)...)
		if answered = err == nil; answered {
			b.guide = guide
		}
		return err
	})
	if !answered {
		o.patience, o.trust = 2*o.patience, max(minTrust, o.trust/2)
		return false, err
	}
	o.patience, o.trust = max(min(o.patience, minPatience), o.patience/2), min(maxTrust, 2*o.trust)
	b.undo(int(b.decisions[b.barren].trail))
	b.decisions = b.decisions[:b.barren]
	return b.guide != nil, nil
}
