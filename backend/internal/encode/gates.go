package encode

import (
	"math"
	"slices"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
)

type gateKind uint8

const (
	andGate gateKind = iota
	xorGate
	parityGate
	majorityGate
)

// gate is the key under which an output is shared. Every gate is tied to its inputs in both directions.
type gate struct {
	kind    gateKind
	a, b, c cnf.Lit
}

func (e *encoder) output(g gate) (out cnf.Lit, isNew bool) {
	if out, ok := e.gates[g]; ok {
		return out, false
	}
	out = e.f.Fresh()
	e.gates[g] = out
	return out, true
}

func (e *encoder) and(a, b cnf.Lit) cnf.Lit {
	a, b = min(a, b), max(a, b)
	switch a {
	case cnf.False, b.Not():
		return cnf.False
	case cnf.True, b:
		return b
	}
	out, isNew := e.output(gate{andGate, a, b, 0})
	if isNew {
		e.clause(out.Not(), a)
		e.clause(out.Not(), b)
		e.clause(out, a.Not(), b.Not())
	}
	return out
}

func (e *encoder) or(lits ...cnf.Lit) cnf.Lit {
	switch len(lits) {
	case 0:
		return cnf.False
	case 1:
		return lits[0]
	case 2:
		return e.and(lits[0].Not(), lits[1].Not()).Not()
	}
	out := e.f.Fresh()
	e.tieOr(out, lits)
	return out
}

func (e *encoder) tieOr(out cnf.Lit, lits []cnf.Lit) {
	mark := len(e.stack)
	e.push(out.Not())
	for _, l := range lits {
		e.clause(l.Not(), out)
		e.push(l)
	}
	e.flush(mark)
}

// either returns a literal for "one of inside", given that exactly one of inside and outside is true.
func (e *encoder) either(inside, outside []cnf.Lit) cnf.Lit {
	const lopsided = 6
	if len(outside) < len(inside) {
		return e.either(outside, inside).Not()
	}
	if len(inside) <= 1 || len(outside) > lopsided*len(inside) {
		return e.or(inside...)
	}
	out := e.f.Fresh()
	e.tieOr(out, inside)
	e.tieOr(out.Not(), outside)
	return out
}

func (e *encoder) xor(a, b cnf.Lit) cnf.Lit {
	odd := a.Negated() != b.Negated()
	a, b = min(a, b)&^1, max(a, b)&^1
	switch a {
	case b:
		return negateIf(cnf.False, odd)
	case cnf.True:
		return negateIf(b.Not(), odd)
	}
	out, isNew := e.output(gate{xorGate, a, b, 0})
	if isNew {
		e.clause(out.Not(), a, b)
		e.clause(out.Not(), a.Not(), b.Not())
		e.clause(out, a.Not(), b)
		e.clause(out, a, b.Not())
	}
	return negateIf(out, odd)
}

// fullAdder returns the two bits of a + b + c.
func (e *encoder) fullAdder(a, b, c cnf.Lit) (sum, carry cnf.Lit) {
	in := [3]cnf.Lit{a, b, c}
	slices.Sort(in[:])
	a, b, c = in[0], in[1], in[2]
	switch a {
	case cnf.False:
		return e.xor(b, c), e.and(b, c)
	case cnf.True:
		return e.xor(b, c).Not(), e.or(b, c)
	}
	sum, isNew := e.output(gate{parityGate, a, b, c})
	carry, _ = e.output(gate{majorityGate, a, b, c})
	for s, k := sum, carry; isNew; s, k, isNew = sum.Not(), carry.Not(), s == sum {
		for range 3 {
			e.clause(a.Not(), b.Not(), k)
			e.clause(a.Not(), k, s)
			a, b, c = b, c, a
		}
		e.clause(a.Not(), b.Not(), c.Not(), s)
		a, b, c = a.Not(), b.Not(), c.Not()
	}
	return sum, carry
}

// atMostOne is pairwise for a few literals, and otherwise Chen's product
// encoding: about 2n clauses. Unit propagation is domain consistent.
func (e *encoder) atMostOne(lits []cnf.Lit) {
	if len(lits) <= e.plan.maxPairwise {
		for i, a := range lits {
			for _, b := range lits[:i] {
				e.clause(a.Not(), b.Not())
			}
		}
		return
	}
	width := int(math.Ceil(math.Sqrt(float64(len(lits)))))
	rows, columns := e.freshLits((len(lits)+width-1)/width), e.freshLits(width)
	for k, l := range lits {
		e.clause(l.Not(), rows[k/width])
		e.clause(l.Not(), columns[k%width])
	}
	e.atMostOne(rows)
	e.atMostOne(columns)
}
