package presolve

import (
	"context"
	"slices"

	"github.com/eprime-go/toolchain/eprime/diag"
	"github.com/eprime-go/toolchain/eprime/value"
	"github.com/eprime-go/toolchain/internal/budget"
	"github.com/eprime-go/toolchain/internal/flat"
)

// rebuilder makes a new problem from an old one and what the filter learnt about it.
type rebuilder struct {
	ctx     context.Context
	old, p  *flat.Problem
	filter  *filter
	native  func(*flat.Problem, flat.Ref) bool
	links   map[flat.Ref]link
	renamed []flat.Ref // by old node
}

func newRebuilder(ctx context.Context, old *flat.Problem, f *filter, native func(*flat.Problem, flat.Ref) bool) *rebuilder {
	return &rebuilder{ctx: ctx, old: old, filter: f, native: native, links: map[flat.Ref]link{}}
}

// decomposes reports whether the global constraint at node must be replaced.
func (r *rebuilder) decomposes(node flat.Ref) bool {
	return !r.filter.is(node) || !r.native(r.old, node)
}

func (r *rebuilder) worthwhile() bool {
	if r.filter.failed || len(r.links) > 0 {
		return true
	}
	p := r.old
	for n := 1; n < p.Len(); n++ {
		node, uses := flat.RefOf(n), r.filter.uses[n]
		switch {
		case uses == 0:
		case p.Op(node) == flat.OpVar:
			if !r.filter.domain(node).Equal(p.Domain(node)) {
				return true
			}
		case p.Op(node) == flat.OpHold && (p.Op(p.Args(node)[0]) != flat.OpLinear || len(p.Args(p.Args(node)[0])) == 1):
			return true
		case p.Op(node).IsGlobal() && (uses > 1 || r.decomposes(node)):
			return true
		case p.IsBool(node) && (r.filter.is(node) || r.filter.is(node.Not())):
			if uses > 1 || !p.IsPosted(node) && !p.IsPosted(node.Not()) {
				return true
			}
		}
	}
	return false
}

func (r *rebuilder) rebuild() (*flat.Problem, error) {
	old := r.old
	r.p, r.renamed = flat.New(old.Goal), make([]flat.Ref, old.Len())
	p := r.p
	defer p.Watch(r.ctx)()
	p.Provenance, p.Multiplier, p.Maximising, p.Branching, p.Heuristic = old.Provenance, old.Multiplier, old.Maximising, old.Branching, old.Heuristic
	if r.filter.failed {
		p.Post(flat.False)
	} else {
		var err error
		if stopped := flat.Guard(func() { r.variables(); err = r.expressions() }); stopped != nil {
			return nil, budget.At(p.Provenance.Span(p.Origin), stopped)
		} else if err != nil {
			return nil, err
		}
	}
	p.Outputs, p.Projection, p.Objectives = r.all(old.Outputs), r.all(old.Projection), r.all(old.Objectives)
	for _, a := range old.Assumptions {
		p.Assumptions = append(p.Assumptions, flat.Constraint{Ref: r.rename(a.Ref), Origin: a.Origin})
	}
	return p, nil
}

func (r *rebuilder) rename(old flat.Ref) flat.Ref { return r.renamed[old.Node()].NotIf(old.Negated()) }

func (r *rebuilder) all(old []flat.Ref) []flat.Ref {
	refs := make([]flat.Ref, len(old))
	for k, ref := range old {
		refs[k] = r.rename(ref)
	}
	return refs
}

func (r *rebuilder) variables() {
	merged := map[flat.Ref]value.Domain{}
	for x := range r.links {
		l := r.leader(x)
		d, ok := merged[l.to]
		if !ok {
			d = r.filter.domain(l.to)
		}
		merged[l.to] = d.Intersect(flat.Image(r.filter.domain(x), l.sign, -l.sign*l.shift))
	}
	for n := range r.renamed {
		x := flat.RefOf(n)
		if r.old.Op(x) != flat.OpVar {
			continue
		}
		if l, linked := r.links[x]; linked {
			r.renamed[n] = r.p.Scale(r.rename(l.to), l.sign, l.shift)
			if r.old.IsBool(x) {
				r.renamed[n] = r.p.Is(r.renamed[n], 1)
			}
		} else if d, ok := merged[x]; ok {
			r.renamed[n] = r.p.Var(d)
		} else {
			r.renamed[n] = r.p.Var(r.filter.domain(x))
		}
	}
}

// origins returns, for each node, the origin of the first constraint that uses it, or else the objective's.
func (r *rebuilder) origins() []flat.Origin {
	origins := make([]flat.Origin, r.old.Len())
	for _, objective := range r.old.Objectives {
		origins[objective.Node()] = r.old.Provenance.Objective
	}
	for _, c := range slices.Backward(r.old.Constraints) {
		origins[c.Ref.Node()] = c.Origin
	}
	for n := len(origins) - 1; n > 0; n-- {
		for _, arg := range r.old.Args(flat.RefOf(n)) {
			if origins[arg.Node()] == 0 {
				origins[arg.Node()] = origins[n]
			}
		}
	}
	return origins
}

// expressions copies the live nodes. A Boolean whose value is known is posted
// once, and is a constant to all that use it.
func (r *rebuilder) expressions() error {
	old, p, origins, meter := r.old, r.p, r.origins(), budget.NewMeter(r.ctx)
	wanted := make([]bool, old.Len())
	for _, ref := range slices.Concat(old.Outputs, old.Projection) {
		wanted[ref.Node()] = true
	}
	var args []flat.Ref
	for n := 1; n < old.Len(); n++ {
		node := flat.RefOf(n)
		if r.filter.uses[n] == 0 && !wanted[n] || old.Op(node) == flat.OpVar {
			continue
		}
		args = args[:0]
		for _, arg := range old.Args(node) {
			args = append(args, r.rename(arg))
		}
		p.Origin = origins[n]
		made := p.Copy(old, node, args)
		if p.Op(made).IsGlobal() && old.Op(node).IsGlobal() && r.decomposes(node) {
			made = p.Decompose(made)
		}
		if known := r.filter.is(node); old.IsBool(node) && (known || r.filter.is(node.Not())) {
			p.Post(made.NotIf(!known))
			made = flat.False.NotIf(known)
		}
		r.renamed[n] = made
		if span := p.Provenance.Span(p.Origin); p.Overflowed {
			return diag.Errorf(span, "overflow: a sum or product here may not fit in a 64-bit integer")
		} else if err := meter.Spend(len(args)); err != nil {
			return budget.At(span, err)
		}
	}
	for _, c := range old.Constraints {
		p.Origin = c.Origin
		p.Post(r.rename(c.Ref))
	}
	return nil
}
