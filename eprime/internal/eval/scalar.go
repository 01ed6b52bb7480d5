package eval

import (
	"errors"
	"slices"

	"github.com/eprime-go/toolchain/eprime/diag"
	"github.com/eprime-go/toolchain/eprime/internal/builtin"
	"github.com/eprime-go/toolchain/eprime/internal/types"
	"github.com/eprime-go/toolchain/eprime/value"
	"github.com/eprime-go/toolchain/internal/arith"
)

// Int evaluates an integer, or a Boolean as 0 or 1.
func (ev *Evaluator) Int(e *types.Expr) (int64, bool) {
	switch {
	case e.Op == types.OpLocal:
		return ev.locals[e.Slot], true
	case e.Op == types.OpInt:
		return e.Int, true
	case e.Op == types.OpGlobal:
		return ev.instance.Values[e.Slot].Int(), true
	case ev.shapeOnly && e.Decision:
		return 0, true
	case e.Op == types.OpFind:
		return ev.Solution[e.Slot].Int(), true
	case e.Type.Bool:
		return value.Bool(ev.Bool(e)).Int(), true
	}
	switch e.Op {
	case types.OpIndex:
		return ev.cell(e)
	case types.OpCatchUndef:
		return ev.catchUndef(e)
	case types.OpSum, types.OpCall, types.OpShape:
		v, ok := ev.costly(e)
		return v.Int(), ok
	}
	return ev.arithmetic(e)
}

func (ev *Evaluator) catchUndef(e *types.Expr) (int64, bool) {
	if n, ok := ev.Int(e.Args[0]); ok {
		return n, true
	}
	return ev.Int(e.Args[1])
}

func (ev *Evaluator) arithmetic(e *types.Expr) (int64, bool) {
	a, ok := ev.Int(e.Args[0])
	if !ok {
		return 0, false
	}
	switch e.Op {
	case types.OpNeg:
		a, ok = arith.Neg(a)
	case types.OpAbs:
		a, ok = arith.Abs(a)
	}
	for i := 1; i < len(e.Args) && ok; i++ {
		b, defined := ev.Int(e.Args[i])
		switch {
		case !defined:
			return 0, false
		case e.Op == types.OpAdd:
			a, ok = arith.Add(a, b)
		case e.Op == types.OpMul:
			a, ok = arith.Mul(a, b)
		case e.Op == types.OpPow:
			if !powerIsDefined(a, b) {
				return 0, false
			}
			a, ok = arith.Pow(a, b)
		case b == 0:
			return 0, false
		case e.Op == types.OpDiv:
			a, ok = arith.FloorDiv(a, b), !arith.DivOverflows(a, b)
		default:
			a = arith.FloorMod(a, b)
		}
	}
	if !ok {
		ev.Overflow(e)
	}
	return a, ok
}

func powerIsDefined(base, exponent int64) bool { return exponent > 0 || exponent == 0 && base != 0 }

// Bool evaluates a Boolean.
func (ev *Evaluator) Bool(e *types.Expr) bool {
	switch e.Op {
	case types.OpEq, types.OpNe, types.OpLt, types.OpLe, types.OpGt, types.OpGe:
		return ev.comparison(e)
	case types.OpIn:
		a, ok := ev.Int(e.Args[0])
		d, alsoOK := ev.Domain(e.Args[1])
		return ok && alsoOK && d.Contains(a)
	case types.OpNot:
		return !ev.Bool(e.Args[0])
	case types.OpAnd:
		return !slices.ContainsFunc(e.Args, func(arg *types.Expr) bool { return !ev.Bool(arg) })
	case types.OpOr:
		return slices.ContainsFunc(e.Args, ev.Bool)
	case types.OpXor:
		odd := false
		for _, arg := range e.Args {
			odd = odd != ev.Bool(arg)
		}
		return odd
	case types.OpImplies:
		return !ev.Bool(e.Args[0]) || ev.Bool(e.Args[1])
	case types.OpIff:
		return ev.Bool(e.Args[0]) == ev.Bool(e.Args[1])
	case types.OpIndex:
		n, ok := ev.cell(e)
		return ok && n != 0
	case types.OpCatchUndef:
		return ev.Bool(e.Args[0])
	case types.OpForAll, types.OpExists, types.OpCall, types.OpShape:
		v, ok := ev.costly(e)
		return ok && v.Bool()
	}
	n, _ := ev.Int(e)
	return n != 0
}

func (ev *Evaluator) call(e *types.Expr) (value.Value, bool) {
	args := make([]value.Value, len(e.Args))
	for k, arg := range e.Args {
		var ok bool
		if args[k], ok = ev.Value(arg); !ok {
			return value.Value{}, false
		}
		if m := args[k].Matrix(); m != nil && e.Op != types.OpShape && !ev.Spend(len(m.Cells())/8, e.Span) {
			return value.Value{}, false
		}
	}
	return ev.Apply(e, args)
}

// Apply calls the built-in of e on defined arguments.
func (ev *Evaluator) Apply(e *types.Expr, args []value.Value) (result value.Value, defined bool) {
	var err error
	if spec := e.Func.Spec(); spec.Fold != nil {
		var n int64
		n, err = spec.Fold(slices.Clone(args[0].Matrix().Cells()))
		result = value.Int(n)
	} else if !e.Type.IsMatrix() || ev.fits(args, e.Span) {
		result, err = spec.Apply(args)
	}
	switch {
	case errors.Is(err, builtin.ErrOverflow):
		ev.Overflow(e)
	case err != nil && !errors.Is(err, builtin.ErrUndefined):
		ev.Fail(diag.Errorf(e.Span, "this %s is not valid: %w", e.Func, err))
	case err == nil && ev.Err == nil && e.Type.IsMatrix():
		result = result.Matrix().WithCellKind(e.Type.CellKind()).Value()
	}
	return result, err == nil && ev.Err == nil
}

// fits reports whether a matrix of all the cells of args is within the limits.
func (ev *Evaluator) fits(args []value.Value, span diag.Span) bool {
	var cells int64
	for _, arg := range args {
		if m := arg.Matrix(); m != nil {
			cells += int64(len(m.Cells()))
		}
	}
	return ev.RoomFor(cells, span)
}
