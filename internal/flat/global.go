package flat

import (
	"slices"

	"github.com/eprime-go/toolchain/eprime/value"
)

// Table is an immutable list of rows of one length, which is at least 1.
type Table struct {
	Arity int
	Cells []int64
}

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.Cells) / t.Arity }

// Row returns the k-th row.
func (t *Table) Row(k int) []int64 { return t.Cells[k*t.Arity : (k+1)*t.Arity] }

// TableOf returns the rows of an OpTable.
func (p *Problem) TableOf(r Ref) *Table { return p.tables[p.Nums(r)[0]] }

// InTable returns whether args are one of the rows.
func (p *Problem) InTable(args []Ref, table *Table) Ref {
	if table.Len() == 0 {
		return False
	}
	if base, ok := p.commonBase(args...); ok {
		row := make([]int64, len(args))
		return p.In(base, Filter(p.Domain(base), func(v int64) bool {
			for k, arg := range args {
				row[k] = p.ValueAt(arg, base, v)
			}
			return table.has(row)
		}))
	}
	if n := len(p.tables); n == 0 || p.tables[n-1] != table {
		p.tables = append(p.tables, table)
	}
	return p.boolean(OpTable, args, []int64{int64(len(p.tables) - 1)})
}

func (t *Table) has(row []int64) bool {
	for k := range t.Len() {
		if slices.Equal(t.Row(k), row) {
			return true
		}
	}
	return false
}

// AllDiff returns whether args differ, apart from at most one excepted value.
func (p *Problem) AllDiff(args []Ref, except ...int64) Ref {
	args = slices.Sorted(slices.Values(args))
	if len(except) == 1 {
		args = slices.DeleteFunc(args, func(r Ref) bool { return p.Domain(r).Equal(Only(except[0])) })
	} else if p.UnionOfDomains(args).Size() < int64(len(args)) || len(slices.Compact(slices.Clone(args))) < len(args) {
		return False
	}
	if len(args) <= 2 {
		return p.pairwiseDifferent(args, except)
	}
	return p.Global(OpAllDiff, args, except)
}

// Lex returns whether a is lexicographically below b, or equal to it if that is allowed.
func (p *Problem) Lex(a, b []Ref, orEqual bool) Ref {
	if len(a) != len(b) {
		orEqual = len(a) < len(b)
	}
	var left, right []Ref
	for k := range min(len(a), len(b)) {
		aLo, aHi := p.Bounds(a[k])
		bLo, bHi := p.Bounds(b[k])
		if aHi < bLo || aLo > bHi {
			orEqual = aHi < bLo
			break
		}
		if a[k] != b[k] {
			left, right = append(left, a[k]), append(right, b[k])
		}
	}
	return p.Global(OpLex, append(left, right...), []int64{int64(truth(orEqual))})
}

// Global returns a global constraint, with operands as its Op describes.
func (p *Problem) Global(op Op, args []Ref, nums []int64) Ref {
	r := p.boolean(op, args, nums)
	if len(args) <= 2 || !slices.ContainsFunc(args, func(r Ref) bool { return p.Op(r) != OpConst }) {
		return p.Decompose(r)
	}
	return r
}

// Count returns how many of args are in set.
func (p *Problem) Count(args []Ref, set value.Domain) Ref {
	terms := make([]Term, len(args))
	for k, arg := range args {
		terms[k] = Term{p.In(arg, set), 1}
	}
	return p.Linear(terms, 0)
}
