package relax

import (
	"github.com/eprime-go/toolchain/internal/flat"
)

// unconditional is the selector of a constraint that always holds.
const unconditional = -1

// inequality says that lo ≤ the sum of the terms ≤ hi, or with distinct, that the terms differ.
type inequality struct {
	terms    []flat.Term
	lo, hi   int64
	distinct bool
	selector int
}

// gather returns the linear consequences of the constraints. Whatever it leaves out only weakens the bound.
func gather(p *flat.Problem) []inequality {
	g := gatherer{p: p, selectors: map[flat.Ref]int{}}
	for k, a := range p.Assumptions {
		g.selectors[a.Ref] = k
	}
	for _, c := range p.Constraints {
		g.require(c.Ref, unconditional)
	}
	for n, uses := range p.Uses() {
		r := flat.RefOf(n)
		if uses == 0 || p.Op(r) != flat.OpMax && p.Op(r) != flat.OpMin {
			continue
		}
		for _, arg := range p.Args(r) {
			high, low := r, arg
			if p.Op(r) == flat.OpMin {
				high, low = arg, r
			}
			g.add([]flat.Term{{Ref: high, Coef: 1}, {Ref: low, Coef: -1}}, 0, largest, unconditional)
		}
	}
	return g.found
}

type gatherer struct {
	p         *flat.Problem
	selectors map[flat.Ref]int
	found     []inequality
}

func (g *gatherer) add(terms []flat.Term, lo, hi int64, selector int) {
	g.found = append(g.found, inequality{terms: terms, lo: lo, hi: hi, selector: selector})
}

func (g *gatherer) require(r flat.Ref, selector int) {
	switch p, op, args := g.p, g.p.Op(r), g.p.Args(r); {
	case op == flat.OpAnd && !r.Negated():
		for _, arg := range args {
			g.require(arg, selector)
		}
	case op == flat.OpAnd:
		g.clause(args, selector)
	case op == flat.OpIn && !p.Set(r).IsEmpty():
		g.add([]flat.Term{{Ref: args[0], Coef: 1}}, p.Set(r).Min(), p.Set(r).Max(), selector)
	case op == flat.OpAllDiff && !r.Negated() && len(p.Nums(r)) == 0:
		terms := make([]flat.Term, len(args))
		for k, arg := range args {
			terms[k].Ref = arg
		}
		g.found = append(g.found, inequality{terms: terms, distinct: true, selector: selector})
	}
}

// clause requires that one of the Booleans is false.
func (g *gatherer) clause(args []flat.Ref, selector int) {
	var terms []flat.Term
	for _, arg := range args {
		if k, selects := g.selectors[arg]; selects && selector == unconditional {
			selector = k
		} else {
			terms = append(terms, flat.Term{Ref: arg.Not(), Coef: 1})
		}
	}
	if len(terms) == 1 {
		g.require(terms[0].Ref, selector)
	} else {
		g.add(terms, 1, largest, selector)
	}
}
