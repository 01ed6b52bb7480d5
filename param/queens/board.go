// Package queens reads LinkedIn Queens boards from screenshots and text, and draws them.
//
// Reading is deterministic. When it is unsure it returns an error that says what it saw.
package queens

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"unicode"

	"github.com/eprime-go/toolchain/eprime/value"
)

// Board is a square of cells in as many colours as it has rows.
type Board struct {
	// Colours numbers each cell's colour from 0, by row and then column.
	Colours [][]int

	palette []color.RGBA // as seen, or nil
	picture image.Image  // the screenshot, or nil
	grid    grid
}

// Size returns the number of rows.
func (b *Board) Size() int { return len(b.Colours) }

// FromScreenshot reports whether the board was read from a picture.
func (b *Board) FromScreenshot() bool { return b.picture != nil }

// Parameters returns n and board, as Queens models take them.
func (b *Board) Parameters() *value.Assignment {
	return value.NewAssignment().Set("n", value.Int(b.Size())).Set("board", value.Grid(b.Colours))
}

// FromParameters returns the board that parameters hold under the name board.
func FromParameters(params *value.Assignment) (*Board, error) {
	v, _ := params.Get("board")
	m := v.Matrix()
	if m == nil || m.Depth() != 2 {
		return nil, errors.New("the parameters need a 2-dimensional matrix named board")
	}
	if n, stated := params.Get("n"); stated && !n.Equal(value.Int(m.Len())) {
		return nil, fmt.Errorf("n is %v, but the board has %d rows", n, m.Len())
	}
	rows := make([][]int64, m.Len())
	for r := range rows {
		rows[r] = m.Row(r).Cells()
	}
	return numbered(rows, slices.Compact(slices.Sorted(slices.Values(m.Cells()))))
}

// ParseGrid reads a board with a line for each row and a character, or a word, for each cell.
func ParseGrid(text string) (*Board, error) {
	var rows [][]string
	var labels []string
	for line := range strings.Lines(strings.ToUpper(strings.ReplaceAll(text, "],", "\n"))) {
		cells := strings.FieldsFunc(line, func(r rune) bool {
			return unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Mn) || strings.ContainsRune(`,;|"[]`, r)
		})
		if len(cells) == 0 || strings.HasPrefix(cells[0], "```") || cells[0][0] == '$' {
			continue
		}
		if len(cells) == 1 {
			cells = strings.Split(cells[0], "")
		}
		for _, cell := range cells {
			if len(labels) <= maxTextSize && !slices.Contains(labels, cell) {
				labels = append(labels, cell)
			}
		}
		rows = append(rows, cells)
	}
	if len(rows) > maxTextSize {
		return nil, fmt.Errorf("this grid has more rows than the limit of %d", maxTextSize)
	}
	return numbered(rows, labels)
}

const maxTextSize = 200

func numbered[Label comparable](rows [][]Label, labels []Label) (*Board, error) {
	b := &Board{Colours: make([][]int, len(rows))}
	for r, row := range rows {
		if len(row) != len(rows) {
			return nil, fmt.Errorf("a board is square, but this one has %d rows and row %d has %d cells", len(rows), r+1, len(row))
		}
	}
	if len(labels) != len(rows) || len(rows) == 0 {
		return nil, fmt.Errorf("a board has as many colours as rows, but this one has %d rows and %d colours", len(rows), len(labels))
	}
	for r, row := range rows {
		for _, label := range row {
			b.Colours[r] = append(b.Colours[r], slices.Index(labels, label))
		}
	}
	return b, nil
}
