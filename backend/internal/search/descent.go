package search

import (
	"context"
	"math"
	"time"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
	"github.com/eprime-go/toolchain/backend/internal/sat"
)

// Below this gap every step is by one, since refutations cost the most.
const minBisectedGap = 8

// descent asks one incremental solver for ever better solutions. Its stride
// doubles while they come, never passes half the gap, and starts again after a refutation.
type descent struct {
	config   Config
	in       *incumbent
	encoding *cnf.Encoding
	recipe   recipe
	variant  int
	// renews makes each turn start from a new encoding if the bound has improved,
	// since presolve can then narrow domains that the old clauses still spell in full.
	renews bool

	solver         sat.Solver
	upper, encoded int64
	stride         uint64
}

// limit adds "the objective is at most bound".
func limit(solver sat.Solver, e *cnf.Encoding, bound int64) {
	for _, clause := range objectiveOf(e).Limit.AtMost(bound) {
		solver.Add(clause...)
	}
}

func (d *descent) prepare(ctx context.Context) (err error) {
	_, upper, outputs := d.in.state()
	if d.renews && outputs != nil && (d.solver == nil || upper < d.encoded) && len(d.encoding.Objectives) > 0 {
		d.encoding, err = d.config.Reencode(ctx, d.variant, &upper)
		d.solver = nil
	} else if d.renews && d.solver == nil && d.variant > 0 {
		d.encoding, err = d.config.Reencode(ctx, d.variant, nil)
	}
	if err != nil {
		return err
	}
	if d.solver == nil {
		if d.recipe.frozen = litsOf(objectiveOf(d.encoding).Limit); objectiveOf(d.encoding).Limit.Form != cnf.Order {
			d.recipe.spare = spareVariables
		}
		d.upper, d.encoded = math.MaxInt64, upper
		d.solver, err = d.config.solver(ctx, d.encoding, d.recipe)
	}
	return err
}

func (d *descent) run(ctx context.Context, slice time.Duration) error {
	if err := d.prepare(ctx); err != nil {
		return err
	}
	return within(ctx, slice, func(ctx context.Context) (err error) {
		for err == nil && !d.in.closed() {
			err = d.step(ctx)
		}
		return err
	})
}

func (d *descent) step(parent context.Context) error {
	lower, upper, _ := d.in.state()
	if upper < d.upper {
		d.upper = upper
		limit(d.solver, d.encoding, upper)
	}
	target, assumption := upper, cnf.True
	if gap := uint64(upper - lower); lower <= upper && gap >= minBisectedGap && d.stride > 1 {
		target = upper - int64(min(d.stride-1, gap/2))
		assumption = d.guard(target)
	}
	ctx, done := d.in.aimingAt(parent, target)
	defer done()
	model, err := d.solver.Solve(ctx, assumption)
	switch {
	case err != nil && ctx.Err() != nil:
		return context.Cause(parent) // nil if only a better solution interrupted the search
	case err != nil:
		return err
	case model != nil:
		d.stride = max(1, 2*min(d.stride, 1<<62))
		return d.in.offer(d.encoding, model)
	}
	if d.stride = 1; len(d.solver.Core()) == 0 {
		target = upper
	}
	if assumption != cnf.True {
		d.solver.Add(assumption.Not())
	}
	d.in.raise(target + 1)
	return nil
}

// guard returns a literal that implies "the objective is at most bound".
func (d *descent) guard(bound int64) cnf.Lit {
	clauses := objectiveOf(d.encoding).Limit.AtMost(bound)
	if len(clauses) == 1 && len(clauses[0]) == 1 {
		return clauses[0][0]
	}
	guard := d.solver.Fresh()
	for _, clause := range clauses {
		d.solver.Add(append(clause, guard.Not())...)
	}
	return guard
}
