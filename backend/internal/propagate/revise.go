package propagate

import (
	"math"
	"slices"

	"github.com/eprime-go/toolchain/internal/arith"
	"github.com/eprime-go/toolchain/internal/flat"
)

// revise narrows a node and its operands. Once they are all fixed, it fixes the node or fails.
func (e *Engine) revise(r flat.Ref) {
	args := e.args[r.Node()]
	e.work += int64(4 + 2*len(args))
	switch op := e.p.Op(r); op {
	case flat.OpLinear:
		e.linear(r, args, e.p.Nums(r))
	case flat.OpMap:
		e.table(r, args[0])
	case flat.OpMul:
		e.product(r, args[0], args[1])
	case flat.OpMin, flat.OpMax:
		e.extreme(r, args, op == flat.OpMax)
	case flat.OpElement:
		e.element(r, args)
	case flat.OpIn:
		e.comparison(r, args[0], e.p.Nums(r))
	case flat.OpAnd:
		e.conjunction(r, args)
	case flat.OpXor:
		e.parity(r, args[0], args[1])
		e.parity(args[0], args[1], r)
		e.parity(args[1], r, args[0])
	case flat.OpTable:
		e.rows(args, e.p.TableOf(r))
	case flat.OpCircuit:
		e.circuit(args, e.p.Nums(r)[0])
	}
}

func (e *Engine) linear(r flat.Ref, args []flat.Ref, coefs []int64) {
	lo, hi := coefs[len(args)], coefs[len(args)]
	open, last, widest := 0, 0, int64(0)
	for k, arg := range args {
		x := &e.nodes[arg>>1]
		a, b := x.lo*coefs[k], x.hi*coefs[k]
		if lo, hi = lo+min(a, b), hi+max(a, b); a != b {
			open, last, widest = open+1, k, max(widest, a-b, b-a)
		}
	}
	e.current = int32(r.Node())
	e.between(r, lo, hi)
	e.current = -1
	least, most := e.bounds(r)
	if _, fits := arith.Sub(hi, lo); !fits || e.failed {
		return
	}
	if min(most-lo, hi-least) < widest {
		for k, arg := range args {
			a, b := e.nodes[arg>>1].lo, e.nodes[arg>>1].hi
			rise, fall := most-lo, hi-least
			if size := max(coefs[k], -coefs[k]); min(rise, fall) >= (b-a)*size {
				continue
			} else if size > 1 {
				rise, fall = rise/size, fall/size
			}
			if coefs[k] < 0 {
				rise, fall = fall, rise
			}
			e.between(arg, b-min(fall, b-a), a+min(rise, b-a))
		}
	} else if x := args[last]; open == 1 && e.nodes[x>>1].set >= 0 && e.nodes[r>>1].set >= 0 {
		e.pairValues(r, x, coefs[last], lo)
	}
}

// pairValues passes holes between a sum and its one open term, given the sum's lowest value.
func (e *Engine) pairValues(sum, x flat.Ref, coef, lowest int64) {
	from, to := e.bounds(x)
	rest := lowest - min(from*coef, to*coef)
	e.work += to - from
	for v := from; v <= to; v++ {
		if total := rest + coef*v; !e.has(x, v) {
			e.remove(sum, total)
		} else if !e.has(sum, total) {
			e.remove(x, v)
		}
	}
}

func (e *Engine) table(r, x flat.Ref) {
	inputs, outputs := e.inputs[r.Node()], e.p.Nums(r)
	from, to := e.bounds(x)
	k, _ := slices.BinarySearch(inputs, from)
	if e.rising[r.Node()] && e.nodes[r>>1].set < 0 {
		lo, hi := e.bounds(r)
		end, _ := slices.BinarySearch(inputs, to)
		first, _ := slices.BinarySearch(outputs, lo)
		past, _ := slices.BinarySearch(outputs, hi+1)
		if first, last := max(first, k), min(past-1, end); first > last {
			e.failed = true
		} else {
			e.between(x, inputs[first], inputs[last])
			e.between(r, outputs[first], outputs[last])
		}
		return
	}
	var lo, hi, first, last int64 = math.MaxInt64, math.MinInt64, math.MaxInt64, math.MinInt64
	for ; k < len(inputs) && inputs[k] <= to; k++ {
		if e.work += 2; !e.has(x, inputs[k]) {
			continue
		}
		if e.has(r, outputs[k]) {
			lo, hi, first, last = min(lo, outputs[k]), max(hi, outputs[k]), min(first, inputs[k]), inputs[k]
		} else {
			e.remove(x, inputs[k])
		}
	}
	e.between(x, first, last)
	e.between(r, lo, hi)
}

func (e *Engine) product(r, a, b flat.Ref) {
	aLo, aHi := e.bounds(a)
	bLo, bHi := e.bounds(b)
	lo, hi := arith.ProductBounds(aLo, aHi, bLo, bHi)
	e.between(r, lo, hi)
	lo, hi = e.bounds(r)
	for range 2 {
		if bLo > 0 {
			least, most := arith.FactorBounds(lo, hi, bLo, bHi)
			e.between(a, least, most)
		} else if lo > 0 && bLo == 0 {
			e.between(b, 1, bHi)
		}
		a, b, aLo, aHi, bLo, bHi = b, a, bLo, bHi, aLo, aHi
	}
}

func (e *Engine) extreme(r flat.Ref, args []flat.Ref, largest bool) {
	lo, hi := e.bounds(args[0])
	for _, arg := range args {
		if a, b := e.bounds(arg); largest {
			lo, hi = max(lo, a), max(hi, b)
		} else {
			lo, hi = min(lo, a), min(hi, b)
		}
	}
	e.between(r, lo, hi)
	lo, hi = e.bounds(r)
	able, last := 0, r
	for _, arg := range args {
		if a, b := e.bounds(arg); a <= hi && b >= lo {
			able, last = able+1, arg
		}
		if largest {
			e.between(arg, math.MinInt64, hi)
		} else {
			e.between(arg, lo, math.MaxInt64)
		}
	}
	if able == 1 {
		e.between(last, lo, hi)
	}
}

// element narrows the result once all indices but one are fixed, and then that index too.
func (e *Engine) element(r flat.Ref, args []flat.Ref) {
	ranges := e.p.Nums(r)
	cells, at, stride := args[len(ranges)/2:], int64(0), int64(1)
	var index flat.Ref
	var from, to, step, lo, hi int64
	for dim := len(ranges)/2 - 1; dim >= 0; dim-- {
		first, last := ranges[2*dim], ranges[2*dim+1]
		a, b := e.bounds(args[dim])
		if a, b = min(max(a, first), last), min(max(b, first), last); a != b && step != 0 {
			return
		} else if a != b {
			index, from, to, step, lo, hi = args[dim], a, b, stride, first, last
		}
		at, stride = at+(a-first)*stride, stride*(last-first+1)
	}
	least, most := e.bounds(r)
	if step == 0 {
		e.between(cells[at], least, most)
		least, most = e.bounds(cells[at])
		e.between(r, least, most)
		return
	}
	var lowest, highest int64 = math.MaxInt64, math.MinInt64
	for i := from; i <= to; i, at = i+1, at+step {
		switch a, b := e.bounds(cells[at]); {
		case i > lo && i < hi && !e.has(index, i):
		case a <= most && b >= least && (a != b || e.has(r, a)) && (least != most || e.has(cells[at], least)):
			lowest, highest = min(lowest, a), max(highest, b)
		case i == lo:
			e.between(index, lo+1, math.MaxInt64)
		case i == hi:
			e.between(index, math.MinInt64, hi-1)
		default:
			e.remove(index, i)
		}
	}
	e.between(r, lowest, highest)
}

// comparison reads ends as the runs of the set, in which an odd place is inside a run.
func (e *Engine) comparison(r, x flat.Ref, ends []int64) {
	place := func(v int64) int {
		k, found := slices.BinarySearch(ends, v)
		if found {
			return k | 1
		}
		return k
	}
	lo, hi := e.bounds(x)
	from, to := place(lo), place(hi)
	truth, known := e.bounds(r)
	switch {
	case from == to:
		e.fix(r, int64(from&1))
	case truth != known:
		if len(ends) == 2 && ends[0] == ends[1] && !e.has(x, ends[0]) {
			e.fix(r, 0)
		}
	case from&1 != int(truth):
		e.between(x, ends[from]+1-truth, hi)
	case to&1 != int(truth):
		e.between(x, lo, ends[to-1]-1+truth)
	case e.nodes[x>>1].set >= 0:
		for k := from + 1; k < to; k += 2 {
			for v := ends[k-1] + truth; v <= ends[k]-truth; v++ {
				e.remove(x, v)
			}
		}
	}
}

func (e *Engine) conjunction(r flat.Ref, args []flat.Ref) {
	open, last, required := 0, flat.False, e.isTrue(r)
	for _, arg := range args {
		switch lo, hi := e.bounds(arg); {
		case required:
			e.fix(arg, 1)
		case hi == 0:
			e.fix(r, 0)
			return
		case lo == 0:
			open, last = open+1, arg
		}
	}
	if open == 0 {
		e.fix(r, 1)
	} else if open == 1 && e.isTrue(r.Not()) {
		e.fix(last, 0)
	}
}

func (e *Engine) parity(r, a, b flat.Ref) {
	aLo, aHi := e.bounds(a)
	if bLo, bHi := e.bounds(b); aLo == aHi && bLo == bHi {
		e.fix(r, aLo^bLo)
	}
}
