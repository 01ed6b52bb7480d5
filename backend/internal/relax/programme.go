// Package relax bounds a flat problem by its linear relaxation, which sees the
// counting arguments that cost clause learning exponential time.
//
// Each integer becomes a block of cells, one for each value that matters, with
// weights that add up to 1. Any function of one integer is then linear. The
// programme is solved only roughly, by a first-order method. That is safe,
// since any multipliers at all give a true Lagrangian bound.
package relax

import (
	"math"
	"slices"

	"github.com/eprime-go/toolchain/internal/flat"
)

const (
	maxValues  = 512
	maxEntries = 1_000_000
	// Below this, sums of integers are exact as floats.
	largest = 1 << 50
)

type entry struct {
	cell int32
	coef float64
}

// row says that the sum of its entries is at most limit.
type row struct {
	entries  []entry
	limit    float64
	selector int
}

type block struct {
	first  int32
	values []int64
}

// Programme is the relaxation of one problem.
type Programme struct {
	blocks    []block
	blockOf   map[flat.Ref]block
	cells     int
	rows      []row
	entries   int
	objective row // its limit is the constant's negation
}

type builder struct {
	Programme
	p      *flat.Problem
	listed map[flat.Ref]bool // integers that need a cell for every value, not just for their bounds
}

// New returns the relaxation with the first objective, if there is one, or nil if that would be empty or too large.
func New(p *flat.Problem) *Programme {
	b := builder{Programme{blockOf: map[flat.Ref]block{}}, p, map[flat.Ref]bool{}}
	var objective []flat.Term
	if len(p.Objectives) > 0 {
		objective = []flat.Term{{Ref: p.Objectives[0], Coef: 1}}
	}
	inequalities := append(gather(p), inequality{terms: objective})
	for _, q := range inequalities {
		if b.survey(q); b.entries > maxEntries {
			return nil
		}
	}
	b.entries = 0
	for _, q := range inequalities[:len(inequalities)-1] {
		if b.add(q); b.entries > maxEntries {
			return nil
		}
	}
	var exact bool
	if b.objective, _, _, exact = b.sum(objective); !exact || len(b.rows) == 0 {
		return nil
	}
	return &b.Programme
}

// expand visits the parts of coef*r that are no sums. A constant comes as a multiple of True.
func (b *builder) expand(r flat.Ref, coef float64, visit func(r flat.Ref, coef float64)) {
	switch p := b.p; {
	case b.entries > maxEntries:
	case r.Negated() || p.Op(r) != flat.OpLinear && p.Op(r) != flat.OpHold:
		b.entries++
		visit(r, coef)
	case p.Op(r) == flat.OpHold:
		b.expand(p.Args(r)[0], coef, visit)
	default:
		for k, arg := range p.Args(r) {
			b.expand(arg, coef*float64(p.Nums(r)[k]), visit)
		}
		visit(flat.True, coef*float64(p.Nums(r)[len(p.Args(r))]))
	}
}

func (b *builder) survey(q inequality) {
	for _, t := range q.terms {
		if base := b.p.Base(t.Ref); q.distinct && b.p.Domain(base).Size() <= maxValues {
			b.listed[base] = true
		}
		b.expand(t.Ref, 1, func(r flat.Ref, _ float64) {
			if base := b.p.Base(r); base != r.Plain() && b.p.Domain(base).Size() <= maxValues {
				b.listed[base] = true
			}
		})
	}
}

// cellsOf returns the cells of the integer of which r is a function.
func (b *builder) cellsOf(r flat.Ref) (base flat.Ref, cells block) {
	if base = b.p.Base(r); !b.listed[base] {
		base = r.Plain()
	}
	cells, made := b.blockOf[base]
	if !made {
		lo, hi := b.p.Bounds(base)
		if cells = (block{int32(b.cells), []int64{lo, hi}}); b.listed[base] && lo < hi {
			cells.values = slices.Collect(b.p.Domain(base).Values())
		}
		b.blockOf[base], b.blocks, b.cells = cells, append(b.blocks, cells), b.cells+len(cells.values)
	}
	return base, cells
}

// sum returns the row for "the terms are at most 0", their range, and whether floats hold all that exactly.
func (b *builder) sum(terms []flat.Term) (result row, lo, hi float64, exact bool) {
	var size float64
	for _, t := range terms {
		b.expand(t.Ref, float64(t.Coef), func(r flat.Ref, coef float64) {
			from, to := b.p.Bounds(r)
			x, y := coef*float64(from), coef*float64(to)
			if lo, hi, size = lo+min(x, y), hi+max(x, y), size+math.Abs(x)+math.Abs(y); from == to {
				result.limit -= x
				return
			}
			base, cells := b.cellsOf(r)
			for k, v := range cells.values {
				if weight := coef*float64(b.p.ValueAt(r, base, v)) - min(x, y); weight != 0 {
					result.entries = append(result.entries, entry{cells.first + int32(k), weight})
				}
			}
			result.limit, b.entries = result.limit-min(x, y), b.entries+len(cells.values)
		})
	}
	return result, lo, hi, size < largest/2 && b.entries <= maxEntries
}

func (b *builder) add(q inequality) {
	if q.distinct {
		b.addDistinct(q)
		return
	}
	r, lo, hi, exact := b.sum(q.terms)
	if exact && float64(q.hi) < hi && q.hi > -largest {
		b.rows = append(b.rows, row{r.entries, r.limit + float64(q.hi), q.selector})
	}
	if exact && float64(q.lo) > lo && q.lo < largest {
		negated := slices.Clone(r.entries)
		for k := range negated {
			negated[k].coef = -negated[k].coef
		}
		b.rows = append(b.rows, row{negated, -r.limit - float64(q.lo), q.selector})
	}
}

// addDistinct lets each value be taken once.
func (b *builder) addDistinct(q inequality) {
	rowOf := map[int64]int{}
	for _, t := range q.terms {
		if !b.listed[b.p.Base(t.Ref)] || b.p.Domain(t.Ref).Size() < 2 {
			continue
		}
		base, cells := b.cellsOf(t.Ref)
		for k, v := range cells.values {
			taken := b.p.ValueAt(t.Ref, base, v)
			if _, made := rowOf[taken]; !made {
				rowOf[taken], b.rows = len(b.rows), append(b.rows, row{limit: 1, selector: q.selector})
			}
			r := &b.rows[rowOf[taken]]
			r.entries, b.entries = append(r.entries, entry{cells.first + int32(k), 1}), b.entries+1
		}
	}
}
