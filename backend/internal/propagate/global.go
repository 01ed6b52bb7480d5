package propagate

import (
	"math"
	"slices"

	"github.com/eprime-go/toolchain/internal/flat"
)

// differ takes the value of a node that has just been fixed from the others in its allDiffs.
func (e *Engine) differ(n int32) {
	for _, global := range e.nodes[n].differs {
		r, args := flat.RefOf(int(global)), e.args[global]
		e.work += int64(2 * len(args))
		for k, own := range args {
			v, _ := e.bounds(own)
			if int32(own.Node()) != n || e.p.Op(r) == flat.OpAllDiff && slices.Contains(e.p.Nums(r), v) {
				continue
			}
			for j, other := range args {
				if j != k {
					e.remove(other, v)
				}
			}
		}
	}
}

// rows keeps each operand within the bounds of the rows that still fit.
func (e *Engine) rows(args []flat.Ref, table *flat.Table) {
	e.work += int64(len(table.Cells))
	reach := e.scratch[:0]
	for range args {
		reach = append(reach, math.MaxInt64, math.MinInt64)
	}
	for row := range slices.Chunk(table.Cells, table.Arity) {
		fits := true
		for k := 0; k < len(row) && fits; k++ {
			fits = e.has(args[k], row[k])
		}
		for k := 0; k < len(row) && fits; k++ {
			reach[2*k], reach[2*k+1] = min(reach[2*k], row[k]), max(reach[2*k+1], row[k])
		}
	}
	for k, arg := range args {
		e.between(arg, reach[2*k], reach[2*k+1])
	}
	e.scratch = reach
}

// circuit keeps each path of fixed arcs from closing before it has visited every node.
func (e *Engine) circuit(next []flat.Ref, first int64) {
	n := int64(len(next))
	for _, arg := range next {
		e.between(arg, first, first+n-1)
	}
	for start := int64(0); start < n && !e.failed; start++ {
		for at, visited := start, int64(1); visited < n && !e.failed; visited++ {
			e.work += 2
			e.remove(next[at], first+start)
			lo, hi := e.bounds(next[at])
			if at = lo - first; lo != hi {
				break
			}
		}
	}
}
