package eval

import (
	"slices"

	"github.com/eprime-go/toolchain/eprime/diag"
	"github.com/eprime-go/toolchain/eprime/internal/types"
	"github.com/eprime-go/toolchain/eprime/value"
	"github.com/eprime-go/toolchain/internal/arith"
)

const maxIterations = 1 << 32

// Each calls visit for each iteration of a loop until it returns false. It
// returns false if it meets an undefined domain.
func (ev *Evaluator) Each(loop *types.Loop, visit func() bool) (defined bool) {
	return ev.each(loop.Generators, visit) != undefinedDomain
}

type progress uint8

const (
	goOn progress = iota
	stopped
	undefinedDomain
)

func (ev *Evaluator) each(generators []types.Generator, visit func() bool) progress {
	g := &generators[0]
	if g.Domain.Op == types.OpMatrixDomain {
		return ev.eachMatrix(generators, visit)
	}
	domain, ok := ev.Domain(g.Domain)
	if !ok {
		return undefinedDomain
	}
	if !ev.iterable(domain.IsFinite(), domain.Size(), g.Domain.Span) {
		return stopped
	}
	for i := range domain.NumIntervals() {
		run := domain.Interval(i)
		for v := run.Lo; v <= run.Hi; v++ {
			ev.locals[g.Slot] = v
			if p := ev.iteration(generators, visit); p != goOn {
				return p
			}
		}
	}
	return goOn
}

func (ev *Evaluator) iterable(finite bool, size int64, span diag.Span) bool {
	switch {
	case !finite:
		ev.Fail(diag.Errorf(span, "a quantifier needs a finite domain, but %s has no end", span.Excerpt(excerptLength)))
	case size > maxIterations:
		ev.Fail(diag.Errorf(span, "%s has more values than the limit of %d for a quantifier", span.Excerpt(excerptLength), int64(maxIterations)))
	}
	return ev.Err == nil
}

func (ev *Evaluator) iteration(generators []types.Generator, visit func() bool) progress {
	g := &generators[0]
	if !ev.Spend(1, g.Domain.Span) {
		return stopped
	}
	for _, condition := range g.Conditions {
		if !ev.Bool(condition) {
			return goOn
		}
	}
	if len(generators) > 1 {
		return ev.each(generators[1:], visit)
	}
	if !visit() {
		return stopped
	}
	return goOn
}

func (ev *Evaluator) eachMatrix(generators []types.Generator, visit func() bool) progress {
	g := &generators[0]
	index, base, ok := ev.MatrixDomain(g.Domain)
	if !ok {
		return undefinedDomain
	}
	size := value.CellCount(index)
	count, fits := arith.Pow(base.Size(), size)
	if !fits {
		count = maxIterations + 1
	}
	if !ev.iterable(base.IsFinite() && allFinite(index), count, g.Domain.Span) || !ev.RoomFor(size, g.Domain.Span) {
		return stopped
	}
	cells := slices.Repeat([]int64{base.Min()}, int(size))
	for range count {
		ev.matrices[g.Slot] = value.NewMatrix(g.Domain.Type.CellKind(), index, slices.Clone(cells))
		if p := ev.iteration(generators, visit); p != goOn {
			return p
		}
		for k := len(cells) - 1; k >= 0; k-- {
			if next, ok := base.Ceiling(cells[k] + 1); ok {
				cells[k] = next
				break
			}
			cells[k] = base.Min()
		}
	}
	return goOn
}

func allFinite(domains []value.Domain) bool {
	return !slices.ContainsFunc(domains, func(d value.Domain) bool { return !d.IsFinite() })
}

func (ev *Evaluator) quantifier(e *types.Expr) (value.Value, bool) {
	body := e.Args[0]
	if e.Op != types.OpSum {
		result := e.Op == types.OpForAll
		defined := ev.Each(e.Loop, func() bool {
			result = ev.Bool(body)
			return result == (e.Op == types.OpForAll)
		})
		return value.Bool(result), defined
	}
	total, ok := int64(0), true
	defined := ev.Each(e.Loop, func() bool {
		var term int64
		if term, ok = ev.Int(body); ok {
			if total, ok = arith.Add(total, term); !ok {
				ev.Overflow(e)
			}
		}
		return ok
	})
	return value.Int(total), defined && ok
}
