package eval

import (
	"slices"
	"strings"

	"github.com/eprime-go/toolchain/eprime/diag"
)

// misfit is a fault in one row or cell of a matrix.
type misfit struct {
	text      string
	positions []int // from 0, in each dimension on the way to it
}

func (m *misfit) Error() string { return m.text }

// locate returns an element of the literal that is written after a name, in Essence
// Prime or JSON. Values keep no positions, since large files would pay for them.
// Unless the text is plainly numbers in brackets, it returns the name itself.
func locate(name diag.Span, positions []int) diag.Span {
	text := name.File().Text()
	rest := strings.TrimLeft(strings.TrimPrefix(strings.TrimSpace(text[name.End():]), "be"), " \t\n=:")
	if len(positions) == 0 || !strings.HasPrefix(rest, "[") {
		return name
	}
	var counts []int // the position within each open bracket
	start, parentheses := -1, 0
	for at := name.End() + strings.IndexByte(text[name.End():], '['); at < len(text); at++ {
		c, depth := text[at], len(counts)
		if start >= 0 && depth == len(positions) && strings.IndexByte(",];$", c) >= 0 {
			return name.File().Span(start, start+len(strings.TrimSpace(text[start:at])))
		}
		if start < 0 && slices.Equal(counts, positions) && strings.IndexByte(" \t\n$", c) < 0 {
			start = at
		}
		switch {
		case c == '$':
			at += max(0, strings.IndexByte(text[at:], '\n'))
		case c == '[':
			counts = append(counts, 0)
		case c == ']' && depth == 1, c == '|', c == '{':
			return name
		case c == ']':
			counts = counts[:depth-1]
		case c == '(':
			parentheses++
		case c == ')':
			parentheses--
		case c == ',' && parentheses == 0:
			counts[depth-1]++
		}
	}
	return name
}
