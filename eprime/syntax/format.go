package syntax

import (
	"context"
	"strings"

	"github.com/eprime-go/toolchain/eprime/diag"
)

const indentUnit = "    "

// Format returns the source with regular spacing, indentation and plain ASCII
// operators. It keeps every token, comment and line break, so the meaning
// cannot change, and it starts each statement on a line of its own.
func Format(ctx context.Context, source *diag.File) (string, error) {
	tokens, _, err := parse(ctx, source)
	if err != nil {
		return "", err
	}
	f := formatter{text: source.Text()}
	for _, t := range tokens {
		if t.kind != tokenCells {
			f.token(t)
			continue
		}
		cells := scanner{text: f.text[:t.end], at: int(t.start)}
		for c := cells.next(); c.kind != tokenEnd; c = cells.next() {
			if c.text == "-" {
				c.role = rolePrefix
			}
			f.token(c)
		}
	}
	return f.out.String(), nil
}

type formatter struct {
	text     string
	out      strings.Builder
	previous token
	indent   int   // of the current line
	opened   []int // for each open bracket, the indent of the line that opened it
	// inStatement is set within a statement, whose later lines are indented.
	inStatement bool
}

func (f *formatter) token(t token) {
	if t.role == roleStatement || t.kind == tokenEnd {
		f.inStatement = false
	}
	indent := f.indentFor(t)
	if f.gap(t, indent) {
		f.indent = indent
		if t.kind != tokenEnd {
			f.out.WriteString(strings.Repeat(indentUnit, indent))
		}
	} else if f.spaced(t) {
		f.out.WriteByte(' ')
	}
	f.out.WriteString(t.text)
	switch bracketStep(t) {
	case 1:
		f.opened = append(f.opened, f.indent)
	case -1:
		f.opened = f.opened[:len(f.opened)-1]
	}
	f.previous, f.inStatement = t, true
}

// indentFor returns the indent of a line that starts with t.
func (f *formatter) indentFor(t token) int {
	const deepest = 20
	base := 1
	if len(f.opened) > 0 {
		base = f.opened[len(f.opened)-1] + 1
	}
	switch last := f.previous.text; {
	case !f.inStatement:
		return 0
	case bracketStep(t) < 0:
		return base - 1
	case last == "," || last == "that" || bracketStep(f.previous) > 0:
		return min(base, deepest)
	case last == "." || last == "->":
		return min(f.indent+1, deepest)
	case len(f.opened) > 0:
		return min(base, deepest)
	}
	return max(base+1, f.indent)
}

// gap writes the comments and line breaks before t, and reports whether t starts a line.
func (f *formatter) gap(t token, indent int) bool {
	lines := strings.Split(f.text[f.previous.end:t.start], "\n")
	started, blank := f.out.Len() > 0, false
	if started && len(lines) == 1 && f.inStatement {
		return false
	}
	for i, line := range lines {
		comment := ""
		if at := strings.IndexAny(line, "$`~"); at >= 0 && line[at] == '$' {
			comment = strings.TrimRight(line[at:], " \t")
		}
		switch {
		case i == 0 && started && comment != "":
			f.out.WriteString(" " + comment + "\n")
		case i == 0 && started:
			f.out.WriteByte('\n')
		case comment != "":
			f.blankLine(blank)
			f.out.WriteString(strings.Repeat(indentUnit, indent) + comment + "\n")
			blank = false
		case i < len(lines)-1:
			blank = true
		}
	}
	f.blankLine(blank && t.kind != tokenEnd)
	return true
}

func (f *formatter) blankLine(wanted bool) {
	if wanted && f.out.Len() > 0 {
		f.out.WriteByte('\n')
	}
}

func (f *formatter) spaced(t token) bool {
	last := f.previous
	switch {
	case last.text == "<" && last.role == rolePrefix && t.text == "lex":
		return true
	case last.role == rolePrefix || t.role == roleSuffix || t.role == roleAttached:
		return false
	case bracketStep(last) > 0 || bracketStep(t) < 0 || t.text == "," || t.text == ";" || t.text == "'":
		return false
	case t.text == "..":
		return last.text == ","
	case last.text == "..":
		return false
	case t.text == "." && last.kind == tokenInt, last.text == "." && f.inHeader():
		return false
	}
	return true
}

func (f *formatter) inHeader() bool {
	written := f.out.String()
	return strings.HasPrefix(written[strings.LastIndexByte(written, '\n')+1:], "language ")
}
