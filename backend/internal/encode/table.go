package encode

import (
	"slices"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
	"github.com/eprime-go/toolchain/internal/flat"
)

// table is domain consistent. Two columns need only support clauses; more take a literal for each row.
func (e *encoder) table(xs []*integer, table *flat.Table) {
	var rows [][]int64
	for k := range table.Len() {
		row, fits := table.Row(k), true
		for i := 0; i < len(row) && fits; i++ {
			fits = xs[i].domain.Contains(row[i])
		}
		if fits {
			rows = append(rows, row)
		}
	}
	e.spend(table.Len())
	if len(xs) == 2 && xs[0].narrow && xs[1].narrow {
		allowed := make([][]int, xs[0].domain.Size())
		for _, row := range rows {
			i := ceiling(xs[0].list(), row[0])
			allowed[i] = append(allowed[i], ceiling(xs[1].list(), row[1]))
		}
		e.relation(cnf.True, xs[0], xs[1], allowed)
		return
	}
	chosen := e.freshLits(len(rows))
	e.clause(chosen...)
	for i, x := range xs {
		if !x.narrow {
			for k, row := range rows {
				e.clause(chosen[k].Not(), e.is(x, row[i]))
			}
			continue
		}
		eq := e.direct(x)
		supports := make([][]cnf.Lit, len(eq))
		for k, row := range rows {
			at := ceiling(x.list(), row[i])
			e.clause(chosen[k].Not(), eq[at])
			supports[at] = append(supports[at], chosen[k])
		}
		for at, l := range eq {
			e.clause(append(supports[at], l.Not())...)
		}
	}
}

// relation adds guard → the places of the values of a and b are a pair in allowed, which is indexed by the first.
// It forbids pairs one by one if few are forbidden, and otherwise lists the supports of each value.
func (e *encoder) relation(guard cnf.Lit, a, b *integer, allowed [][]int) {
	const maxConflictsPerValue = 3
	left, right := e.direct(a), e.direct(b)
	reverse, pairs := make([][]int, len(right)), 0
	for i := range allowed {
		slices.Sort(allowed[i])
		allowed[i] = slices.Compact(allowed[i])
		for _, j := range allowed[i] {
			reverse[j] = append(reverse[j], i)
		}
		pairs += len(allowed[i])
	}
	if forbidden := len(left)*len(right) - pairs; forbidden <= min(pairs, maxConflictsPerValue*max(len(left), len(right))) {
		for i, partners := range allowed {
			for j := range right {
				if len(partners) > 0 && partners[0] == j {
					partners = partners[1:]
				} else {
					e.clause(guard.Not(), left[i].Not(), right[j].Not())
				}
			}
		}
		return
	}
	for range 2 {
		for i, partners := range allowed {
			if len(partners) < len(right) {
				mark := len(e.stack)
				e.stack = append(e.stack, guard.Not(), left[i].Not())
				for _, j := range partners {
					e.push(right[j])
				}
				e.flush(mark)
			}
		}
		left, right, allowed = right, left, reverse
	}
}
