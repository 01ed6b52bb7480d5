package builtin

import (
	"slices"

	"github.com/eprime-go/toolchain/eprime/value"
)

// The matrices made here may be of integers where the call's type says
// Booleans; the evaluator sets the kind of the cells.

func cellsOf(v value.Value) []int64 { return v.Matrix().Cells() }

func list(args []value.Value) (value.Value, error) {
	if len(args) == 1 && args[0].Matrix() != nil {
		return value.NewList(args[0].Matrix().CellKind(), cellsOf(args[0])).Value(), nil
	}
	var cells []int64
	for _, arg := range args {
		if m := arg.Matrix(); m != nil {
			cells = append(cells, m.Cells()...)
		} else {
			cells = append(cells, arg.Int())
		}
	}
	return value.NewList(value.KindInt, cells).Value(), nil
}

func flattenOuter(args []value.Value) (value.Value, error) {
	merged, m := int(args[0].Int())+1, args[1].Matrix()
	if merged == m.Depth() {
		return list(args[1:])
	}
	if m.IsRegular() {
		outer := value.Range(1, value.CellCount(m.Indices()[:merged]))
		index := append([]value.Domain{outer}, m.Indices()[merged:]...)
		return value.NewMatrix(m.CellKind(), index, m.Cells()).Value(), nil
	}
	return fromRows(appendRows(nil, m, merged), m.Depth()-merged+1), nil
}

func cat(args []value.Value) (value.Value, error) {
	depth := args[0].Matrix().Depth()
	if depth == 1 {
		return list(args)
	}
	var rows []*value.Matrix
	for _, arg := range args {
		rows = appendRows(rows, arg.Matrix(), 1)
	}
	return fromRows(rows, depth), nil
}

// appendRows appends the matrices that lie the given number of levels below m.
func appendRows(rows []*value.Matrix, m *value.Matrix, levels int) []*value.Matrix {
	if levels == 0 {
		return append(rows, m)
	}
	for k := range m.Len() {
		rows = appendRows(rows, m.Row(k), levels-1)
	}
	return rows
}

func fromRows(rows []*value.Matrix, depth int) value.Value {
	if len(rows) == 0 {
		return value.NewMatrix(value.KindInt, make([]value.Domain, depth), nil).Value()
	}
	return value.FromRows(value.Range(1, int64(len(rows))), rows).Value()
}

func toSet(args []value.Value) (value.Value, error) {
	return value.DomainOf(cellsOf(args[0])...).Value(), nil
}

func length(args []value.Value) (value.Value, error) { return value.Int(args[0].Matrix().Len()), nil }

func indexOf(args []value.Value) (value.Value, error) { return args[0].Matrix().Index().Value(), nil }

func isRegular(args []value.Value) (value.Value, error) {
	return value.Bool(args[0].Matrix().IsRegular()), nil
}

func sameShape(args []value.Value) (value.Value, error) {
	return value.Bool(sameLengths(args[0].Matrix(), args[1].Matrix())), nil
}

func differentShape(args []value.Value) (value.Value, error) {
	return value.Bool(!sameLengths(args[0].Matrix(), args[1].Matrix())), nil
}

func sameLengths(a, b *value.Matrix) bool {
	if a.Len() != b.Len() {
		return false
	}
	for k := 0; a.Depth() > 1 && k < a.Len(); k++ {
		if !sameLengths(a.Row(k), b.Row(k)) {
			return false
		}
	}
	return true
}

func lexLt(args []value.Value) (value.Value, error) {
	return value.Bool(slices.Compare(cellsOf(args[0]), cellsOf(args[1])) < 0), nil
}

func lexLe(args []value.Value) (value.Value, error) {
	return value.Bool(slices.Compare(cellsOf(args[0]), cellsOf(args[1])) <= 0), nil
}
