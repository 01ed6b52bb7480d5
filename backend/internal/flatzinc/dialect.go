// Package flatzinc writes a presolved flat problem as FlatZinc and runs solvers on it.
//
// The flat problem has no division and no undefined value, so the solvers'
// truncating division and their handling of bad indices are never relied on.
package flatzinc

import (
	"fmt"
	"slices"

	"github.com/eprime-go/toolchain/internal/flat"
)

// Dialect says which global constraints a solver has, and what it calls them.
type Dialect uint8

// The dialects. Standard uses no global constraint.
const (
	Standard Dialect = iota
	Gecode
	ORTools
)

const gecodeLimit = 2147483646

// Native reports whether the solver has the posted global r, and gets it right for these operands.
func (d Dialect) Native(p *flat.Problem, r flat.Ref) bool {
	args, nums := p.Args(r), p.Nums(r)
	atLeast := func(least int64, refs []flat.Ref) bool {
		return !slices.ContainsFunc(refs, func(r flat.Ref) bool { lo, _ := p.Bounds(r); return lo < least })
	}
	variables := slices.DeleteFunc(slices.Sorted(slices.Values(args)), func(r flat.Ref) bool { return p.Op(r) == flat.OpConst })
	if d == Standard || len(slices.Compact(slices.Clone(variables))) < len(variables) {
		return false
	}
	switch p.Op(r) {
	case flat.OpAllDiff:
		return len(nums) == 0
	case flat.OpCircuit, flat.OpInverse:
		return slices.Min(nums) >= 0 && slices.Max(nums) <= 1
	case flat.OpCumulative:
		n := len(args) / 3
		return n > 1 && atLeast(1, args[n:2*n]) && atLeast(0, args[2*n:])
	case flat.OpDisjunctive, flat.OpDiffn:
		return atLeast(1, args[len(args)/2:])
	case flat.OpLex:
		return d == Gecode
	case flat.OpGCC:
		return d == Gecode && len(nums) > 0 && len(nums) < len(args) && len(slices.Compact(slices.Sorted(slices.Values(nums)))) == len(nums)
	}
	return true
}

func (w *writer) global(r flat.Ref) {
	args, nums := w.p.Args(r), w.p.Nums(r)
	post := func(gecode, ortools string, operands ...string) {
		if w.dialect == Gecode {
			w.post(gecode, operands...)
		} else {
			w.post(ortools, operands...)
		}
	}
	part := func(k, parts int) string { return w.ints(args[k*(len(args)/parts):][:len(args)/parts]) }
	switch op := w.p.Op(r); {
	case op == flat.OpAllDiff:
		post("all_different_int", "fzn_all_different_int", w.ints(args))
	case op == flat.OpTable:
		post("gecode_table_int", "ortools_table_int", w.ints(args), w.numbers(w.p.TableOf(r).Cells))
	case op == flat.OpCumulative:
		post("cumulatives", "fzn_cumulative", part(0, 3), part(1, 3), part(2, 3), w.integer(args[len(args)-1]))
	case op == flat.OpDisjunctive:
		post("cumulatives", "fzn_cumulative", part(0, 2), part(1, 2), w.numbers(slices.Repeat([]int64{1}, len(args)/2)), "1")
	case op == flat.OpLex:
		w.post([]string{"array_int_lt", "array_int_lq"}[nums[0]], part(0, 2), part(1, 2))
	case op == flat.OpGCC:
		counts := len(args) - len(nums)
		w.post("gecode_global_cardinality", w.ints(args[:counts]), w.numbers(nums), w.ints(args[counts:]))
	case op == flat.OpCircuit && w.dialect == Gecode:
		w.post("gecode_circuit", fmt.Sprint(nums[0]), w.ints(args))
	case op == flat.OpCircuit:
		w.post("ortools_circuit", w.ints(args), fmt.Sprint(nums[0]))
	case op == flat.OpInverse && w.dialect == Gecode:
		w.post("inverse_offsets", part(0, 2), fmt.Sprint(nums[1]), part(1, 2), fmt.Sprint(nums[0]))
	case op == flat.OpInverse:
		w.post("ortools_inverse", part(0, 2), part(1, 2), fmt.Sprint(nums[0]), fmt.Sprint(nums[1]))
	case w.dialect == Gecode:
		w.post("gecode_nooverlap", part(0, 4), part(2, 4), part(1, 4), part(3, 4))
	default:
		w.post("fzn_diffn", part(0, 4), part(1, 4), part(2, 4), part(3, 4))
	}
}
