package search

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
	"github.com/eprime-go/toolchain/backend/internal/sat"
)

const (
	minPenalties, maxPenalties = 10, 20_000
	maxCoreSize                = 500
)

func suitsCores(o cnf.Objective) bool {
	const modest = 1 << 40
	return o.Value.Form == cnf.Sum && len(o.Value.Lits) >= minPenalties && len(o.Value.Lits) <= maxPenalties && o.Lo > -modest && o.Hi < modest
}

// cores raises the lower bound by the OLL method (Andres et al., 2012): assume
// that no penalty is paid, heavy ones first, and replace each core by a count of its members.
type cores struct {
	config   Config
	in       *incumbent
	encoding *cnf.Encoding

	solver    sat.Solver
	penalties map[cnf.Lit]int64
	paid      int64
	stratum   int64
	pending   []core
	exhausted bool
}

type core struct {
	lits   []cnf.Lit
	weight int64
}

func (c *cores) run(ctx context.Context, slice time.Duration) (err error) {
	if c.solver == nil {
		value := objectiveOf(c.encoding).Value
		if c.solver, err = c.config.solver(ctx, c.encoding, recipe{simplify: true, frozen: value.Lits}); err != nil {
			return err
		}
		c.penalties, c.paid = map[cnf.Lit]int64{}, value.Offset
		for k, l := range value.Lits {
			if w := value.Weights[k]; w < 0 {
				c.penalties[l.Not()], c.paid = c.penalties[l.Not()]-w, c.paid+w
			} else if w > 0 {
				c.penalties[l] += w
			}
		}
		c.stratum = 1 << 62
		c.lowerStratum()
	}
	return within(ctx, slice, func(ctx context.Context) (err error) {
		for err == nil && !c.exhausted && !c.in.closed() {
			err = c.step(ctx)
		}
		return err
	})
}

func (c *cores) lowerStratum() {
	var next int64
	for _, w := range c.penalties {
		if w < c.stratum {
			next = max(next, w)
		}
	}
	c.stratum, c.exhausted = next-next/3, next == 0
}

func (c *cores) step(ctx context.Context) error {
	var assumptions []cnf.Lit
	for _, l := range slices.Sorted(maps.Keys(c.penalties)) {
		if c.penalties[l] >= c.stratum {
			assumptions = append(assumptions, l.Not())
		}
	}
	model, err := c.solver.Solve(ctx, assumptions...)
	if err != nil {
		return err
	}
	if model != nil {
		// Counts are made only now, so that disjoint cores are found first.
		if len(c.pending) == 0 {
			c.lowerStratum()
		}
		for _, found := range c.pending {
			for _, more := range c.count(found.lits)[1:] {
				c.penalties[more] += found.weight
			}
		}
		c.pending = nil
		return c.in.offer(c.encoding, model)
	}
	found := core{weight: 1 << 62}
	for _, l := range c.solver.Core() {
		found.lits, found.weight = append(found.lits, l.Not()), min(found.weight, c.penalties[l.Not()])
	}
	for _, l := range found.lits {
		if c.penalties[l] -= found.weight; c.penalties[l] == 0 {
			delete(c.penalties, l)
		}
	}
	c.solver.Add(found.lits...)
	c.paid, c.pending, c.exhausted = c.paid+found.weight, append(c.pending, found), len(found.lits) > maxCoreSize
	c.in.raise(c.paid)
	return nil
}

// count returns literals of which the k-th is true if more than k of lits are.
func (c *cores) count(lits []cnf.Lit) []cnf.Lit {
	if len(lits) == 1 {
		return lits
	}
	a := append([]cnf.Lit{cnf.True}, c.count(lits[:len(lits)/2])...)
	b := append([]cnf.Lit{cnf.True}, c.count(lits[len(lits)/2:])...)
	out := make([]cnf.Lit, len(lits))
	for k := range out {
		out[k] = c.solver.Fresh()
	}
	for i, x := range a {
		for j, y := range b {
			if i+j > 0 {
				c.solver.Add(x.Not(), y.Not(), out[i+j-1])
			}
		}
	}
	return out
}
