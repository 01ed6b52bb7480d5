package eval

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/eprime-go/toolchain/eprime/internal/types"
	"github.com/eprime-go/toolchain/eprime/value"
)

// Conform checks v against a declaration and returns it with the declared
// index domains and cell kind. The text of an error continues the declared name.
func Conform(v value.Value, t types.Type, index []value.Domain, base value.Domain) (value.Value, error) {
	got, m := types.TypeOf(v), v.Matrix()
	if t.IsScalar() {
		switch {
		case got != t || v.Kind() == value.KindNone:
			return v, wrongType(t, v)
		case !base.Contains(v.Int()):
			return v, fmt.Errorf(" is %v, which is outside its domain %v", v, base)
		}
		return v, nil
	}
	if m == nil || len(m.Cells()) > 0 && (got.Dims != t.Dims || t.Bool && !got.Bool) || got.Dims > t.Dims {
		return v, wrongType(t, v)
	}
	c := conformer{kind: t.CellKind(), base: base}
	m, err := c.matrix(m, index)
	if err != nil {
		return v, err
	}
	return m.Value(), nil
}

func wrongType(want types.Type, v value.Value) error {
	if v.Kind() == value.KindNone {
		return fmt.Errorf(" must be %s, but its text is no Essence Prime value", want)
	}
	return fmt.Errorf(" must be %s, but its value is %s", want, types.TypeOf(v))
}

type conformer struct {
	kind      value.Kind
	base      value.Domain
	path      []int64
	positions []int
}

func (c *conformer) misfitf(format string, args ...any) error {
	return &misfit{fmt.Sprintf(format, args...), c.positions}
}

func (c *conformer) place(rest int) string {
	if len(c.path) == 0 {
		return ""
	}
	return "[" + strings.ReplaceAll(strings.Trim(fmt.Sprint(c.path), "[]"), " ", ", ") + strings.Repeat(", ..", rest) + "]"
}

func (c *conformer) matrix(m *value.Matrix, declared []value.Domain) (*value.Matrix, error) {
	index, ok := m.Index(), true
	switch d := declared[0]; {
	case d.IsFinite():
		index, ok = d, d.Size() == int64(m.Len())
	case d.Min() != math.MinInt64:
		index, ok = lowest(d, int64(m.Len()))
	}
	switch {
	case !ok:
		hint := ""
		if len(declared) == 2 && m.Depth() == 2 && m.Len() > 0 && declared[1].Size() == int64(m.Len()) && declared[0].Size() == int64(m.Row(0).Len()) {
			hint = "; its rows and columns may be swapped"
		}
		return nil, c.misfitf("%s has length %d, but its index domain %v needs length %d%s", c.place(len(declared)), m.Len(), declared[0], declared[0].Size(), hint)
	case m.Len() == 0:
		domains := slices.Clone(declared)
		for dim, d := range domains {
			if !d.IsFinite() {
				domains[dim] = value.Domain{}
			}
		}
		return value.NewMatrix(c.kind, domains, nil).WithBase(c.base), nil
	case len(declared) == 1:
		for k, cell := range m.Cells() {
			if !c.base.Contains(cell) {
				c.path, c.positions = append(c.path, index.At(int64(k))), append(c.positions, k)
				return nil, c.misfitf("%s is %d, which is outside its domain %v", c.place(0), cell, c.base)
			}
		}
		return value.NewMatrix(c.kind, []value.Domain{index}, m.Cells()), nil
	}
	rows := make([]*value.Matrix, 0, m.Len())
	for i := range index.Values() {
		c.path, c.positions = append(c.path, i), append(c.positions, len(rows))
		row, err := c.matrix(m.Row(len(rows)), declared[1:])
		if err != nil {
			return nil, err
		}
		rows, c.path, c.positions = append(rows, row), c.path[:len(c.path)-1], c.positions[:len(c.positions)-1]
	}
	return value.FromRows(index, rows).WithBase(c.base), nil
}
