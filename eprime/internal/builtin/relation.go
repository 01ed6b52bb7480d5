package builtin

import (
	"fmt"
	"slices"

	"github.com/eprime-go/toolchain/eprime/value"
)

func inTable(args []value.Value) (value.Value, error) {
	x, rows := cellsOf(args[0]), args[1].Matrix()
	for k := range rows.Len() {
		if width := rows.Row(k).Len(); width != len(x) {
			return value.Value{}, fmt.Errorf("row %d has %d values, but there are %d variables", k+1, width, len(x))
		}
		if rows.IsRegular() {
			break
		}
	}
	cells := rows.Cells()
	for k := range rows.Len() {
		if slices.Equal(x, cells[k*len(x):(k+1)*len(x)]) {
			return value.Bool(true), nil
		}
	}
	return value.Bool(false), nil
}

func inShortTable(args []value.Value) (value.Value, error) {
	x, rows := cellsOf(args[0]), args[1].Matrix()
	found := false
	for k := range rows.Len() {
		row, agrees := rows.Row(k), true
		for p := range row.Len() {
			pair := row.Row(p).Cells()
			if len(pair) != 2 {
				return value.Value{}, fmt.Errorf("row %d must hold [position, value] pairs, but one entry has %d values", k+1, len(pair))
			}
			if pair[0] < 1 || pair[0] > int64(len(x)) {
				return value.Value{}, fmt.Errorf("row %d names position %d, but the positions are 1..%d", k+1, pair[0], len(x))
			}
			agrees = agrees && x[pair[0]-1] == pair[1]
		}
		found = found || agrees
	}
	return value.Bool(found), nil
}

func circuit(args []value.Value) (value.Value, error) {
	next, index := cellsOf(args[0]), args[0].Matrix().Index()
	if index.HasHoles() {
		return value.Value{}, fmt.Errorf("its matrix must be indexed by one range, not by %v", index)
	}
	// The tour is whole if it first comes back to its start after all the steps.
	var at int64
	for step := 1; step <= len(next); step++ {
		var ok bool
		if at, ok = index.Position(next[at]); !ok || (at == 0) != (step == len(next)) {
			return value.Bool(false), nil
		}
	}
	return value.Bool(true), nil
}

func inverse(args []value.Value) (value.Value, error) {
	x, y := args[0].Matrix(), args[1].Matrix()
	if x.Len() != y.Len() {
		return value.Bool(false), nil
	}
	// With equal lengths, one direction makes x a bijection and implies the other.
	k := 0
	for i := range x.Index().Values() {
		if back, ok := y.At(x.Cells()[k]); !ok || back != i {
			return value.Bool(false), nil
		}
		k++
	}
	return value.Bool(true), nil
}
