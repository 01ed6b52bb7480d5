package flat

import (
	"slices"

	"github.com/eprime-go/toolchain/eprime/value"
)

// A conjunction within another is merged into it up to this length; longer ones are likely to be shared.
const maxMergedConjuncts = 8

// And returns the conjunction of Booleans.
func (p *Problem) And(args ...Ref) Ref { return p.conjunction(args, false) }

// Or returns the disjunction of Booleans.
func (p *Problem) Or(args ...Ref) Ref { return p.conjunction(args, true).Not() }

// Implies returns a -> b.
func (p *Problem) Implies(a, b Ref) Ref { return p.Or(a.Not(), b) }

func (p *Problem) conjunction(args []Ref, negate bool) Ref {
	mark := len(p.refs)
	for _, arg := range args {
		switch arg = arg.NotIf(negate); {
		case arg == True:
		case p.Op(arg) == OpAnd && !arg.Negated() && len(p.Args(arg)) <= maxMergedConjuncts:
			p.refs = append(p.refs, p.Args(arg)...)
		default:
			p.refs = append(p.refs, arg)
		}
	}
	p.intersectComparisons(mark)
	conjuncts := p.refs[mark:]
	p.refs = p.refs[:mark]
	slices.Sort(conjuncts)
	kept := conjuncts[:0]
	for _, r := range conjuncts {
		switch n := len(kept); {
		case r == False || n > 0 && kept[n-1] == r.Not():
			return False
		case r != True && (n == 0 || kept[n-1] != r):
			kept = append(kept, r)
		}
	}
	switch len(kept) {
	case 0:
		return True
	case 1:
		return kept[0]
	}
	return p.boolean(OpAnd, kept, nil)
}

// intersectComparisons merges the conjuncts in p.refs[mark:] that compare one variable with constants.
func (p *Problem) intersectComparisons(mark int) {
	subject := func(r Ref) Ref {
		if p.Op(r) == OpIn && p.Op(p.Args(r)[0]) == OpVar {
			return p.Args(r)[0]
		}
		return False
	}
	end, comparisons := len(p.refs), 0
	for _, r := range p.refs[mark:] {
		if subject(r) != False {
			comparisons++
		}
	}
	if comparisons < 2 {
		return
	}
	slices.SortFunc(p.refs[mark:], func(a, b Ref) int { return int(subject(a) - subject(b)) })
	for i, j := mark, mark; i < end; i = j {
		x := subject(p.refs[i])
		for j < end && subject(p.refs[j]) == x {
			j++
		}
		if x != False && j-i > 1 {
			p.refs[i] = p.In(x, p.common(p.refs[i:j]))
			for k := i + 1; k < j; k++ {
				p.refs[k] = True
			}
		}
	}
}

// Xor returns whether exactly one of two Booleans holds.
func (p *Problem) Xor(a, b Ref) Ref {
	negate := a.Negated() != b.Negated()
	a, b = min(a, b).Plain(), max(a, b).Plain()
	switch a {
	case b:
		return False.NotIf(negate)
	case False:
		return b.NotIf(negate)
	}
	return p.boolean(OpXor, []Ref{a, b}, nil).NotIf(negate)
}

// Iff returns a <-> b.
func (p *Problem) Iff(a, b Ref) Ref { return p.Xor(a, b).Not() }

// common returns the values for which all the comparisons hold. Halving keeps long lists near linear.
func (p *Problem) common(comparisons []Ref) value.Domain {
	if len(comparisons) == 1 {
		return p.Set(comparisons[0])
	}
	half := len(comparisons) / 2
	return p.common(comparisons[:half]).Intersect(p.common(comparisons[half:]))
}
