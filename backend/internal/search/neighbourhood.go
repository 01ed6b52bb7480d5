package search

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
	"github.com/eprime-go/toolchain/backend/internal/sat"
)

const (
	neighbourhoodTime = 30 * time.Millisecond
	firstFreeShare    = 0.3
)

// neighbourhoods keeps most of the best solution and searches the rest, adapting
// the share so that a search is short. In scheduling it keeps orders, not times.
type neighbourhoods struct {
	config   Config
	in       *incumbent
	encoding *cnf.Encoding
	seed     uint64

	solver   sat.Solver
	random   *rand.Rand
	model    cnf.Model
	upper    int64 // the incumbent's, when model was its best
	free     float64
	idleRuns int
}

func (n *neighbourhoods) run(ctx context.Context, slice time.Duration) (err error) {
	_, before, outputs := n.in.state()
	if outputs == nil {
		return nil
	}
	if n.solver == nil {
		n.random, n.free = rand.New(rand.NewPCG(n.config.Seed, n.seed)), firstFreeShare
		if n.solver, err = n.config.solver(ctx, n.encoding, recipe{seed: n.seed + 1, spare: spareVariables}); err != nil {
			return err
		}
	}
	// Each turn without a gain halves the next, which leaves the time to the proof.
	err = within(ctx, slice>>min(n.idleRuns, 4), func(ctx context.Context) (err error) {
		for err == nil && !n.in.closed() {
			err = n.step(ctx)
		}
		return err
	})
	if _, after, _ := n.in.state(); after < before {
		n.idleRuns = 0
	} else {
		n.idleRuns++
	}
	return err
}

// spelling returns the literals that give x the value v.
func spelling(x cnf.Int, v int64) (lits []cnf.Lit) {
	rest := v - x.Offset
	for k, l := range x.Lits {
		switch {
		case x.Form == cnf.Direct && x.Weights[k] == rest:
			return []cnf.Lit{l}
		case x.Form == cnf.Binary:
			lits = append(lits, l^cnf.Lit(^rest>>k&1))
		case x.Form == cnf.Order && rest < x.Weights[k]:
			return append(lits, l.Not())
		case x.Form == cnf.Order:
			lits, rest = append(lits[:0], l), rest-x.Weights[k]
		}
	}
	return lits
}

// adopt finds this solver's model of a solution that another worker found.
func (n *neighbourhoods) adopt(ctx context.Context, upper int64, outputs []int64) error {
	var assumptions []cnf.Lit
	for k, x := range n.encoding.Outputs {
		assumptions = append(assumptions, spelling(x, outputs[k])...)
	}
	model, err := n.solver.Solve(ctx, assumptions...)
	if err == nil && model == nil {
		model, err = n.solver.Solve(ctx)
	}
	if err == nil {
		n.model, n.upper = model, upper
		limit(n.solver, n.encoding, upper)
	}
	return err
}

func (n *neighbourhoods) step(ctx context.Context) error {
	_, upper, outputs := n.in.state()
	if n.model == nil || upper < n.upper {
		if err := n.adopt(ctx, upper, outputs); err != nil {
			return err
		}
		if n.model == nil {
			n.in.raise(upper + 1)
			return nil
		}
	}
	answered := false
	err := within(ctx, neighbourhoodTime, func(ctx context.Context) error {
		model, err := n.solver.Solve(ctx, n.kept()...)
		switch answered = err == nil; {
		case model != nil:
			n.model, n.upper = model, objectiveOf(n.encoding).Value.Value(model)-1
			limit(n.solver, n.encoding, n.upper)
			return n.in.offer(n.encoding, model)
		case answered && len(n.solver.Core()) == 0:
			n.in.raise(n.upper + 1)
		case answered:
			n.free = min(1, n.free*1.05)
		}
		return err
	})
	if !answered {
		n.free *= 0.85
	}
	return err
}

// kept returns the assumptions for one neighbourhood, which frees a run of the variables or a random part.
func (n *neighbourhoods) kept() (assumptions []cnf.Lit) {
	start, inRun := n.random.Float64(), n.random.IntN(2) == 0
	keeps := func(k, count int) bool {
		if !inRun {
			return n.random.Float64() > n.free
		}
		place := float64(k)/float64(count) + start
		return place-float64(int(place)) > n.free
	}
	if orders := n.encoding.Precedences; len(orders) >= len(n.encoding.Decisions) && n.random.IntN(4) > 0 {
		for k, l := range orders {
			if keeps(k, len(orders)) {
				assumptions = append(assumptions, l^truthBit(!n.model.Holds(l)))
			}
		}
		return assumptions
	}
	objective := objectiveOf(n.encoding).Limit.Lits
	for k, x := range n.encoding.Decisions {
		if keeps(k, len(n.encoding.Decisions)) && (len(x.Lits) == 0 || !slices.Contains(objective, x.Lits[len(x.Lits)-1])) {
			assumptions = append(assumptions, spelling(x, x.Value(n.model))...)
		}
	}
	return assumptions
}

func truthBit(b bool) cnf.Lit {
	if b {
		return 1
	}
	return 0
}
