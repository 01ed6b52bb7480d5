package flat

import (
	"slices"

	"github.com/eprime-go/toolchain/eprime/value"
)

// Decompose returns a Boolean that equals the global constraint r and is made
// of simpler nodes. It adds no variable, so it may be negated.
func (p *Problem) Decompose(r Ref) Ref {
	args, nums := p.Args(r), p.Nums(r)
	var parts Ref
	switch p.Op(r) {
	case OpAllDiff:
		parts = p.decomposeAllDiff(args, nums)
	case OpTable:
		parts = p.decomposeTable(args, p.TableOf(r))
	case OpCircuit:
		parts = p.decomposeCircuit(args, nums[0])
	case OpInverse:
		parts = p.decomposeInverse(args[:len(args)/2], args[len(args)/2:], nums[0], nums[1])
	case OpGCC:
		parts = p.decomposeGCC(args[:len(args)-len(nums)], nums, args[len(args)-len(nums):])
	case OpLex:
		parts = p.decomposeLex(args[:len(args)/2], args[len(args)/2:], Ref(nums[0]))
	case OpCumulative:
		n := len(args) / 3
		parts = p.decomposeCumulative(args[:n], args[n:2*n], args[2*n:3*n], args[3*n])
	case OpDisjunctive:
		parts = p.decomposeDisjunctive(args[:len(args)/2], args[len(args)/2:])
	default:
		n := len(args) / 4
		parts = p.decomposeDiffn(args[:n], args[n:2*n], args[2*n:3*n], args[3*n:])
	}
	return parts.NotIf(r.Negated())
}

// forPairs returns the conjunction of what holds for each i < j < n.
func (p *Problem) forPairs(n int, holds func(i, j int) Ref) Ref {
	var parts []Ref
	for i := range n {
		for j := i + 1; j < n; j++ {
			parts = append(parts, holds(i, j))
		}
	}
	return p.And(parts...)
}

func (p *Problem) pairwiseDifferent(args []Ref, except []int64) Ref {
	return p.forPairs(len(args), func(i, j int) Ref {
		return p.Or(p.Eq(p.Hold(args[i]), p.Hold(args[j])).Not(), p.In(args[i], value.DomainOf(except...)))
	})
}

func (p *Problem) decomposeAllDiff(args []Ref, except []int64) Ref {
	const fewest = 8
	if !slices.ContainsFunc(args, func(r Ref) bool { return p.Op(r) != OpConst }) {
		return truth(len(slices.Compact(slices.Clone(args))) == len(args))
	}
	values := p.UnionOfDomains(args).Minus(value.DomainOf(except...))
	if len(args) < fewest || values.Size() > MaxListed {
		return p.pairwiseDifferent(args, except)
	}
	var parts []Ref
	for v := range values.Values() {
		parts = append(parts, p.In(p.Count(args, Only(v)), AtMost(1)))
	}
	return p.And(parts...)
}

func (p *Problem) decomposeTable(args []Ref, table *Table) Ref {
	rows, cells := make([]Ref, table.Len()), make([]Ref, len(args))
	for k := range rows {
		for i, v := range table.Row(k) {
			cells[i] = p.Is(args[i], v)
		}
		rows[k] = p.And(cells...)
	}
	return p.Or(rows...)
}

// decomposeCircuit follows the path from the first index, which must come back at its last step and no sooner.
func (p *Problem) decomposeCircuit(next []Ref, first int64) Ref {
	last := first + int64(len(next)) - 1
	var parts []Ref
	at := p.Const(first)
	for step := range next {
		if c, ok := p.Constant(at); ok {
			at = next[min(max(c, first), last)-first]
		} else {
			at = p.Element([]Ref{at}, []int64{first, last}, next)
		}
		parts = append(parts, p.In(next[step], value.Range(first, last)), p.Is(at, first).NotIf(step < len(next)-1))
	}
	return p.And(parts...)
}

func (p *Problem) decomposeInverse(x, y []Ref, firstX, firstY int64) Ref {
	n := int64(len(x))
	var parts []Ref
	for i := range n {
		parts = append(parts, p.In(x[i], value.Range(firstY, firstY+n-1)), p.In(y[i], value.Range(firstX, firstX+n-1)))
		for j := range n {
			parts = append(parts, p.Iff(p.Is(x[i], firstY+j), p.Is(y[j], firstX+i)))
		}
	}
	return p.And(parts...)
}

func (p *Problem) decomposeGCC(x []Ref, values []int64, counts []Ref) Ref {
	parts := make([]Ref, len(values))
	for k := range parts {
		parts[k] = p.Eq(p.Count(x, Only(values[k])), counts[k])
	}
	return p.And(parts...)
}

func (p *Problem) decomposeLex(a, b []Ref, rest Ref) Ref {
	for k := len(a) - 1; k >= 0; k-- {
		if x, y := a[k], b[k]; p.IsBool(x) && p.IsBool(y) {
			// This is a majority, which takes three clauses and no gate for x < y.
			rest = p.And(p.Implies(x, y), p.Or(x.Not(), rest), p.Or(y, rest))
		} else {
			rest = p.And(p.Le(x, y), p.Or(p.Lt(x, y), rest))
		}
	}
	return rest
}
