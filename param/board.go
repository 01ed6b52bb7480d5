package param

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eprime-go/toolchain/eprime/value"
)

// AppendBoards adds a drawing of each value to text. A vector whose values number
// its own positions is a chess board, with a queen in column v[r] of row r. Any
// other matrix is an aligned grid, and a deeper one is a grid for each outer index.
func AppendBoards(text []byte, values *value.Assignment) []byte {
	for name, v := range values.All() {
		m := v.Matrix()
		if m == nil || len(m.Cells()) == 0 {
			text = fmt.Appendf(text, "%s = %v\n", name, v)
			continue
		}
		if values.Len() > 1 && m.Depth() <= 2 {
			text = append(text, name+":\n"...)
		}
		if first, ok := firstColumn(m); ok {
			text = appendChessBoard(text, m.Cells(), first)
		} else {
			text = appendGrids(text, name, m)
		}
	}
	return text
}

func firstColumn(m *value.Matrix) (int64, bool) {
	if m.Depth() != 1 || m.CellKind() == value.KindBool {
		return 0, false
	}
	for _, first := range []int64{m.Index().Min(), 1, 0} {
		if slices.Min(m.Cells()) >= first && slices.Max(m.Cells()) < first+int64(m.Len()) {
			return first, true
		}
	}
	return 0, false
}

func appendChessBoard(text []byte, columns []int64, first int64) []byte {
	rule := strings.Repeat("-", 2*len(columns)+1) + "\n"
	text = append(text, rule...)
	for _, column := range columns {
		before := int(column - first)
		text = append(text, strings.Repeat("| ", before)+"|Q"+strings.Repeat("| ", len(columns)-before-1)+"|\n"+rule...)
	}
	return text
}

func appendGrids(text []byte, name string, m *value.Matrix) []byte {
	if m.Depth() > 2 {
		for k := range m.Len() {
			part := fmt.Sprintf("%s[%d]", name, m.Index().At(int64(k)))
			if m.Depth() == 3 {
				text = append(text, part+":\n"...)
			}
			text = appendGrids(text, part, m.Row(k))
		}
		return text
	}
	show := func(cell int64) string {
		if m.CellKind() == value.KindBool {
			return ".#"[cell : cell+1]
		}
		return fmt.Sprint(cell)
	}
	width, rows := 0, []*value.Matrix{m}
	for _, cell := range m.Cells() {
		width = max(width, len(show(cell)))
	}
	if m.Depth() == 2 {
		rows = rows[:0]
		for k := range m.Len() {
			rows = append(rows, m.Row(k))
		}
	}
	for _, row := range rows {
		for k, cell := range row.Cells() {
			text = fmt.Appendf(text, "%*s", width+min(k, 1), show(cell))
		}
		text = append(text, '\n')
	}
	return text
}
