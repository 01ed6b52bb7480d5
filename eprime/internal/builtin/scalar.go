package builtin

import (
	"math/bits"
	"slices"

	"github.com/eprime-go/toolchain/eprime/value"
	"github.com/eprime-go/toolchain/internal/arith"
)

func truth(b bool) int64 { return value.Bool(b).Int() }

func sum(cells []int64) (total int64, err error) {
	for _, cell := range cells {
		var ok bool
		if total, ok = arith.Add(total, cell); !ok {
			return 0, ErrOverflow
		}
	}
	return total, nil
}

func product(cells []int64) (int64, error) {
	if slices.Contains(cells, 0) {
		return 0, nil
	}
	total := int64(1)
	for _, cell := range cells {
		var ok bool
		if total, ok = arith.Mul(total, cell); !ok {
			return 0, ErrOverflow
		}
	}
	return total, nil
}

func and(cells []int64) (int64, error) { return truth(!slices.Contains(cells, 0)), nil }

func or(cells []int64) (int64, error) { return truth(slices.Contains(cells, 1)), nil }

func xor(cells []int64) (parity int64, err error) {
	for _, cell := range cells {
		parity ^= cell
	}
	return parity, nil
}

func smallest(cells []int64) (int64, error) {
	if len(cells) == 0 {
		return 0, ErrUndefined
	}
	return slices.Min(cells), nil
}

func largest(cells []int64) (int64, error) {
	if len(cells) == 0 {
		return 0, ErrUndefined
	}
	return slices.Max(cells), nil
}

func count(args []value.Value) (value.Value, error) {
	return value.Int(occurrences(cellsOf(args[0]), args[1].Int())), nil
}

func occurrences(cells []int64, wanted int64) (n int64) {
	for _, cell := range cells {
		if cell == wanted {
			n++
		}
	}
	return n
}

func factorial(args []value.Value) (value.Value, error) {
	if args[0].Int() < 0 {
		return value.Value{}, ErrUndefined
	}
	total := int64(1)
	for n := args[0].Int(); n > 1; n-- {
		var ok bool
		if total, ok = arith.Mul(total, n); !ok {
			return value.Value{}, ErrOverflow
		}
	}
	return value.Int(total), nil
}

func popcount(args []value.Value) (value.Value, error) {
	return value.Int(bits.OnesCount64(uint64(args[0].Int()))), nil
}

func choose(args []value.Value) (value.Value, error) {
	if args[0].Bool() {
		return args[1], nil
	}
	return args[2], nil
}

func elementID(args []value.Value) (value.Value, error) {
	if cell, ok := args[0].Matrix().At(args[1].Int()); ok {
		return value.Int(cell), nil
	}
	return args[1], nil
}

func subset(args []value.Value) (value.Value, error) {
	a, b := args[0].Domain(), args[1].Domain()
	return value.Bool(a.SubsetOf(b) && !a.Equal(b)), nil
}

func subsetEq(args []value.Value) (value.Value, error) {
	return value.Bool(args[0].Domain().SubsetOf(args[1].Domain())), nil
}
