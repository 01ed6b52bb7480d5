package search

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
)

type decision struct {
	lit    cnf.Lit
	trail  int32 // its length before the decision
	cursor int32 // everything earlier in the branching order was fixed then
	values int32 // how many its integer had left
	last   bool  // the other branch is done, or given away
}

// order is what a backtracker branches on.
type order struct {
	first     []cnf.Int
	rest      []cnf.Lit // each in the sign that satisfies more clauses
	variables int       // how many there are to assign
}

func branchingOrder(f *cnf.Formula, first []cnf.Int) *order {
	o, counts := &order{first: first}, make([]int32, 2*f.Vars+2)
	for _, l := range f.Lits {
		counts[l]++
	}
	for _, l := range litsOf(first...) {
		if counts[l] >= 0 {
			counts[l], counts[l.Not()], o.variables = -1, -1, o.variables+1
		}
	}
	for l := cnf.True; int(l) < len(counts); l += 2 {
		if counts[l]+counts[l.Not()] > 0 {
			o.rest, o.variables = append(o.rest, l^truthBit(counts[l.Not()] >= counts[l])), o.variables+1
		}
	}
	return o
}

// backtracker lists the solutions under a cube by chronological backtracking,
// so it needs no blocking clauses and its memory does not grow.
type backtracker struct {
	*propagator
	order *order
	pool  *pool // nil when optimising

	cube      []cnf.Lit
	decisions []decision
	// The subtree under the first barren decisions has given no solution and no work to others.
	barren    int
	conflicts int
	oracle    oracle
	guide     cnf.Model // a solution that lies ahead
	found     uint64
	values    int // of the integer last chosen
	lookahead int // how many open integers choose compares
	steps     int
}

func newBacktracker(clauses *implications, o *order) *backtracker {
	return &backtracker{propagator: newPropagator(clauses), order: o, lookahead: widestLookahead}
}

// assumeAll reports whether the literals propagate without a conflict.
func (b *backtracker) assumeAll(lits []cnf.Lit) bool {
	return !b.refuted && !slices.ContainsFunc(lits, func(l cnf.Lit) bool { return !b.assume(l) })
}

func (b *backtracker) explore(ctx context.Context, cube []cnf.Lit) error {
	defer b.undo(len(b.trail))
	b.cube, b.decisions, b.barren, b.conflicts, b.guide = cube, b.decisions[:0], 0, 0, nil
	for consistent := b.assumeAll(cube); ; {
		if b.steps++; b.steps%256 == 0 {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			b.share()
			b.reconsiderLookahead(nil, func(int) bool { return ctx.Err() == nil })
		}
		var err error
		if !consistent {
			if b.conflicts++; b.conflicts == firstTimedConflict {
				b.oracle.waitingSince = time.Now()
			}
			if b.conflicts > b.oracle.patience && b.barren < len(b.decisions) {
				if consistent, err = b.consultOracle(ctx); consistent {
					continue
				}
			}
		} else if l, cursor := b.choose(); l != 0 {
			consistent = b.decide(l, cursor)
			continue
		} else {
			err = b.solution(ctx)
		}
		if err != nil || !b.retreat() {
			return err
		}
		consistent = b.assume(b.decisions[len(b.decisions)-1].lit)
	}
}

func (b *backtracker) decide(l cnf.Lit, cursor int) bool {
	b.decisions = append(b.decisions, decision{lit: l, trail: int32(len(b.trail)), cursor: int32(cursor), values: int32(b.values)})
	return b.assume(l)
}

// dropCompletion forgets the decisions on other variables than the projected ones, since one completion is enough.
func (b *backtracker) dropCompletion() {
	for len(b.decisions) > 0 && !b.projected(b.decisions[len(b.decisions)-1]) {
		b.decisions = b.decisions[:len(b.decisions)-1]
	}
}

// done estimates the share of the tree behind, taking all values of an integer to have subtrees of one size.
func (b *backtracker) done() (share float64) {
	whole := 1.0
	for _, d := range b.decisions {
		if first := whole / float64(d.values); d.last {
			share, whole = share+first, whole-first
		} else {
			whole = first
		}
	}
	return share
}

// choose returns a literal of the projected integer with the fewest values
// left, or after those any open variable. The cursor runs through both.
func (b *backtracker) choose() (best cnf.Lit, cursor int) {
	projection, holds := b.order.first, b.holds
	if n := len(b.decisions); n > 0 {
		cursor = int(b.decisions[n-1].cursor)
	}
	fewest, seen := math.MaxInt, 0
	b.values = 2
	for k := cursor; k < len(projection) && fewest > 2 && seen < b.lookahead; k++ {
		x := &projection[k]
		var first cnf.Lit
		size := 0
		for _, l := range x.Lits {
			if !holds[l] && !holds[l^1] {
				if size++; size == 1 {
					first = l
				}
			}
		}
		switch {
		case size == 0 && best == 0:
			cursor = k + 1
			continue
		case size == 0:
			continue
		case x.Form == cnf.Order:
			first, size = first.Not(), size+1
		case x.Form == cnf.Binary:
			first, size = first.Not(), 1<<min(size, 30)
		}
		if seen++; size < fewest {
			best, fewest = first, size
			if b.values = size; x.Form == cnf.Binary {
				b.values = 2
			}
		}
	}
	for rest := b.order.rest; best == 0 && cursor-len(projection) < len(rest) && len(b.trail) < b.order.variables; cursor++ {
		if l := rest[cursor-len(projection)]; b.open(l) {
			best = l
			break
		}
	}
	if best != 0 && b.guide != nil && !b.guide.Holds(best) {
		best = best.Not()
	}
	return best, cursor
}

func (b *backtracker) projected(d decision) bool {
	return int(d.cursor) < len(b.order.first)
}

func (b *backtracker) solution(ctx context.Context) error {
	if b.guide == nil {
		b.oracle.patience = max(b.oracle.patience, min(maxPatience, b.oracle.patience+b.oracle.patience/8))
	}
	b.dropCompletion()
	b.found, b.barren, b.conflicts, b.guide = b.found+1, math.MaxInt, 0, nil
	return b.pool.report(ctx, b.found, b.model)
}

// retreat turns the latest decision that has a branch left, and reports whether there is one.
func (b *backtracker) retreat() bool {
	n := len(b.decisions) - 1
	for n >= 0 && b.decisions[n].last {
		n--
	}
	if n < 0 {
		return false
	}
	d := &b.decisions[n]
	b.undo(int(d.trail))
	d.lit, d.last, b.decisions, b.barren = d.lit.Not(), true, b.decisions[:n+1], min(b.barren, n+1)
	return true
}

func (b *backtracker) path(depth int) []cnf.Lit {
	lits := slices.Clone(b.cube)
	for _, d := range b.decisions[:depth] {
		lits = append(lits, d.lit)
	}
	return lits
}

// share gives the oldest open branch to an idle worker.
func (b *backtracker) share() {
	if !b.pool.hungry() {
		return
	}
	for depth := range b.decisions {
		if d := &b.decisions[depth]; !d.last && b.projected(*d) {
			d.last, b.barren = true, max(b.barren, depth+1)
			b.pool.put(append(b.path(depth), d.lit.Not()))
			return
		}
	}
}
