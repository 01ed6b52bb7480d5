// Package presolve makes a flat problem smaller and tighter without changing its answers.
//
// A round narrows domains to a fixed point, merges equal variables, and then
// rebuilds every expression through the constructors of package flat, which
// fold what has become constant and find the subexpressions that have become
// equal. Between rounds, rules add implied constraints or replace weak ones.
// No rule loses a solution, so all of them serve counting and explaining too.
package presolve

import (
	"context"

	"github.com/eprime-go/toolchain/internal/flat"
)

// Later rounds find less and less, and each costs about as much as flattening did.
const maxRounds = 5

// Options say what the back end can take and which rules are off.
type Options struct {
	Disabled flat.Techniques
	// Native reports whether the back end takes the posted global constraint r whole.
	// Every other global is decomposed.
	Native func(p *flat.Problem, r flat.Ref) bool
}

// Run returns the presolved problem. It may change p, and may return it.
func Run(ctx context.Context, p *flat.Problem, options Options) (result *flat.Problem, err error) {
	defer p.Watch(ctx)()
	if stopped := flat.Guard(func() { result, err = applyRules(ctx, p, options) }); stopped != nil {
		return nil, stopped
	}
	return result, err
}

func applyRules(ctx context.Context, p *flat.Problem, options Options) (*flat.Problem, error) {
	on := func(t flat.Techniques) bool { return !options.Disabled.Has(t) }
	if on(flat.ImpliedSums) {
		tryRule(p, implyCountTotals)
	}
	if on(flat.Cliques) {
		gatherCliques(p)
	}
	p, err := settle(ctx, p, options)
	if err != nil {
		return nil, err
	}
	changed := on(flat.Tabulation) && tabulate(ctx, p)
	changed = on(flat.Cliques) && gatherCliques(p) || changed
	changed = on(flat.ImpliedSums) && tryRule(p, combineSums) || changed
	changed = on(flat.ImpliedSums) && tryRule(p, boundDifferences) || changed
	if changed {
		if p, err = settle(ctx, p, options); err != nil {
			return nil, err
		}
	}
	if p.Goal == flat.GoalCount && on(flat.FreeVariables) {
		multiplyFreeVariables(p)
	}
	return p, context.Cause(ctx)
}

// tryRule runs a rule that posts nothing once a sum has overflowed, which is then no fault of the model.
func tryRule(p *flat.Problem, rule func(*flat.Problem) bool) bool {
	changed := rule(p)
	p.Overflowed = false
	return changed
}

func settle(ctx context.Context, p *flat.Problem, options Options) (*flat.Problem, error) {
	for round := 0; ; round++ {
		optional := round < maxRounds
		f := newFilter(ctx, p)
		if optional && !options.Disabled.Has(flat.Filtering) {
			f.run()
		}
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		r := newRebuilder(ctx, p, f, options.Native)
		if optional && !options.Disabled.Has(flat.Unification) {
			r.unify()
		}
		if !r.worthwhile() {
			return p, nil
		}
		q, err := r.rebuild()
		if r.p.Overflowed && len(r.links) > 0 {
			// A merged variable's shift, once multiplied out, can overflow where the model does not.
			options.Disabled |= flat.Unification
			continue
		}
		if err != nil {
			return nil, err
		}
		if p = q; p.Unsatisfiable() && len(p.Constraints) == 1 {
			return p, nil
		}
	}
}
