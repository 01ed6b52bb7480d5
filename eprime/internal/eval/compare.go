package eval

import (
	"math"

	"github.com/eprime-go/toolchain/eprime/internal/types"
	"github.com/eprime-go/toolchain/internal/arith"
)

func (ev *Evaluator) comparison(e *types.Expr) bool {
	if e.Args[0].Multiplies || e.Args[1].Multiplies {
		a, ok := ev.saturated(e.Args[0])
		b, alsoOK := ev.saturated(e.Args[1])
		// Only exact values can tell two extremes apart.
		if defined := ok && alsoOK; !defined || !isExtreme(a) || !isExtreme(b) {
			return defined && compare(e.Op, a, b)
		}
	}
	a, ok := ev.Int(e.Args[0])
	b, alsoOK := ev.Int(e.Args[1])
	return ok && alsoOK && compare(e.Op, a, b)
}

// saturated is Int, except that a power or product past 64 bits gives the extreme value of its sign.
func (ev *Evaluator) saturated(e *types.Expr) (int64, bool) {
	if !e.Multiplies {
		return ev.Int(e)
	}
	product := int64(1)
	switch e.Op {
	case types.OpPow:
		a, ok := ev.saturated(e.Args[0])
		b, alsoOK := ev.Int(e.Args[1])
		if !ok || !alsoOK || !powerIsDefined(a, b) {
			return 0, false
		}
		if power, fits := arith.Pow(a, b); fits {
			return power, true
		}
		return extreme(a < 0 && b%2 == 1), true
	case types.OpMul:
		for _, arg := range e.Args {
			factor, ok := ev.saturated(arg)
			if !ok {
				return 0, false
			}
			product = saturatedProduct(product, factor)
		}
	default:
		factors, ok := ev.Value(e.Args[0])
		if !ok {
			return 0, false
		}
		for _, factor := range factors.Matrix().Cells() {
			product = saturatedProduct(product, factor)
		}
	}
	return product, true
}

func saturatedProduct(a, b int64) int64 {
	if product, fits := arith.Mul(a, b); fits {
		return product
	}
	return extreme((a < 0) != (b < 0))
}

func extreme(negative bool) int64 {
	if negative {
		return -math.MaxInt64
	}
	return math.MaxInt64
}

func isExtreme(n int64) bool { return n <= -math.MaxInt64 || n == math.MaxInt64 }

func compare(op types.Op, a, b int64) bool {
	switch op {
	case types.OpEq:
		return a == b
	case types.OpNe:
		return a != b
	case types.OpLt:
		return a < b
	case types.OpLe:
		return a <= b
	case types.OpGt:
		return a > b
	}
	return a >= b
}
