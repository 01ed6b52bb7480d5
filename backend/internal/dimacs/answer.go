package dimacs

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
	"github.com/eprime-go/toolchain/eprime/diag"
)

const maxLineLength = 1 << 28

// eachLine puts the name and the line's number before an error from visit.
func eachLine(name string, r io.Reader, visit func(string) error) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLineLength)
	for number := 1; lines.Scan(); number++ {
		if err := visit(strings.TrimPrefix(lines.Text(), "\ufeff")); err != nil {
			return diag.FileErrorf(fmt.Sprintf("%s:%d:1", name, number), "%w", err)
		}
	}
	if err := lines.Err(); err != nil {
		return diag.FileErrorf(name, "cannot read this file: %w", err)
	}
	return nil
}

func parseLit(word string) (cnf.Lit, error) {
	n, err := strconv.ParseInt(word, 10, 31)
	switch {
	case err != nil:
		return 0, fmt.Errorf("%.20q is not a literal", word)
	case n < 0:
		return cnf.Positive(int(-n)).Not(), nil
	}
	return cnf.Positive(int(n)), nil
}

// Verdict is what a solver said of a formula.
type Verdict uint8

// The verdicts.
const (
	Unknown Verdict = iota
	Satisfiable
	Unsatisfiable
)

// Answer collects a solver's output, in the competition's form or MiniSat's. A variable that it leaves out is false.
type Answer struct {
	Verdict Verdict
	Model   cnf.Model
	bare    bool // literals come without a v
	ended   bool
}

// NewAnswer returns an empty answer for a formula of that many variables.
func NewAnswer(vars int) *Answer { return &Answer{Model: make(cnf.Model, max(vars, 0)+1)} }

// Read takes a whole file.
func (a *Answer) Read(name string, r io.Reader) error { return eachLine(name, r, a.Line) }

// Line takes the next line.
func (a *Answer) Line(line string) error {
	words := strings.Fields(line)
	var said Verdict
	switch text := strings.Join(words[:min(2, len(words))], " "); {
	case text == "s SATISFIABLE" || text == "SAT":
		said, a.bare = Satisfiable, text == "SAT"
	case text == "s UNSATISFIABLE" || text == "UNSAT":
		said = Unsatisfiable
	case len(words) > 0 && words[0] == "v":
		return a.literals(words[1:])
	case a.bare && !a.ended:
		return a.literals(words)
	default:
		return nil
	}
	if a.Verdict != Unknown && a.Verdict != said {
		return errors.New("the answer says both satisfiable and unsatisfiable")
	}
	a.Verdict = said
	return nil
}

func (a *Answer) literals(words []string) error {
	for _, word := range words {
		l, err := parseLit(word)
		switch {
		case err != nil:
			return err
		case l.Var() >= len(a.Model):
			return fmt.Errorf("the answer sets variable %d, which the formula does not have", l.Var())
		case l == 0:
			a.ended = true
		default:
			a.Model[l.Var()] = !l.Negated()
		}
	}
	return nil
}

// Verify checks that a satisfiable answer is whole and satisfies the formulas.
func (a *Answer) Verify(formulas ...*cnf.Formula) error {
	if !a.ended {
		return errors.New("the answer is cut off: its list of literals does not end with 0")
	}
	for _, f := range formulas {
		for clause := range f.All() {
			if !slices.ContainsFunc(clause, a.Model.Holds) {
				return errors.New("the answer does not satisfy the formula")
			}
		}
	}
	return nil
}
