package eval

import (
	"slices"

	"github.com/eprime-go/toolchain/eprime/internal/types"
	"github.com/eprime-go/toolchain/eprime/value"
)

// Domain evaluates a set of scalars.
func (ev *Evaluator) Domain(e *types.Expr) (value.Domain, bool) {
	switch e.Op {
	case types.OpValue:
		return e.Value.Domain(), true
	case types.OpGlobal:
		return ev.instance.Values[e.Slot].Domain(), true
	case types.OpRange:
		lo, ok := ev.Int(e.Args[0])
		hi, alsoOK := ev.Int(e.Args[1])
		return value.Range(lo, hi), ok && alsoOK
	}
	v, ok := ev.costly(e)
	return v.Domain(), ok
}

// MatrixDomain evaluates a matrix domain, or a set as one of no dimensions.
func (ev *Evaluator) MatrixDomain(e *types.Expr) (index []value.Domain, base value.Domain, ok bool) {
	if e.Op != types.OpMatrixDomain {
		base, ok = ev.Domain(e)
		return nil, base, ok
	}
	domains := make([]value.Domain, len(e.Args))
	for k, arg := range e.Args {
		if domains[k], ok = ev.Domain(arg); !ok {
			return nil, base, false
		}
	}
	last := len(domains) - 1
	// Rows cost memory even if they have no cells.
	if empty := slices.IndexFunc(domains[:last], value.Domain.IsEmpty); empty > 0 && allFinite(domains[:empty]) {
		const cellsPerRow = 32
		if !ev.RoomFor(cellsPerRow*min(value.CellCount(domains[:empty]), MaxCells), e.Span) {
			return nil, base, false
		}
	}
	return domains[:last:last], domains[last], true
}

func (ev *Evaluator) setOperation(e *types.Expr) (value.Domain, bool) {
	if e.Op != types.OpUnion {
		a, ok := ev.Domain(e.Args[0])
		b, alsoOK := ev.Domain(e.Args[1])
		if e.Op == types.OpMinus {
			return a.Minus(b), ok && alsoOK
		}
		return a.Intersect(b), ok && alsoOK
	}
	var runs []value.Interval
	for _, arg := range e.Args {
		v, ok := ev.Value(arg)
		switch {
		case !ok:
			return value.Domain{}, false
		case v.Kind() == value.KindDomain:
			runs = slices.AppendSeq(runs, v.Domain().Intervals())
		case v.Kind() == value.KindMatrix:
			runs = slices.AppendSeq(runs, value.DomainOf(v.Matrix().Cells()...).Intervals())
		default:
			runs = append(runs, value.Interval{Lo: v.Int(), Hi: v.Int()})
		}
	}
	if e.Type.Bool {
		return value.Booleans(), true
	}
	return value.UnionOf(runs...), true
}

// lowest returns the n smallest values of d, and whether it has that many.
func lowest(d value.Domain, n int64) (value.Domain, bool) {
	switch size := d.Size(); {
	case n == 0:
		return value.Domain{}, true
	case size <= n:
		return d, size == n
	}
	return d.Intersect(value.Range(d.Min(), d.At(n-1))), true
}
