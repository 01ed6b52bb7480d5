package flatzinc

import (
	"bufio"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/eprime-go/toolchain/backend/internal/process"
	"github.com/eprime-go/toolchain/internal/flat"
)

// Program is how to call a FlatZinc solver.
type Program struct {
	Words   []string // the file's path is added
	Dialect Dialect
}

// Run gives visit the outputs of each solution: one if the problem asks no more, else all or each
// better one. If it returns no error, the search was as complete as the problem's goal needs.
func (s Program) Run(ctx context.Context, folder string, p *flat.Problem, visit func([]int64) error) error {
	path := filepath.Join(folder, "problem.fzn")
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	if err := Write(ctx, buffered, p, s.Dialect, nil); err != nil {
		file.Close()
		return err
	}
	if err := errors.Join(buffered.Flush(), file.Close()); err != nil {
		return err
	}
	words := slices.Clone(s.Words)
	several := p.Goal != flat.GoalSolve || len(p.Objectives) > 0 && p.Op(p.Objectives[0]) != flat.OpConst
	if several && s.Dialect == ORTools {
		words = append(words, "--all_solutions")
	} else if several {
		words = append(words, "-a")
	}
	r := reader{solver: words[0], cells: len(p.Outputs), visit: visit}
	if p.Branching && p.Goal != flat.GoalSolve {
		r.seen = map[string]bool{}
	}
	exit, err := process.Run(ctx, folder, append(words, path), r.line)
	switch {
	case err != nil:
		return err
	case exit.Status != 0 || !r.complete && (several || r.solutions == 0):
		return process.Unfinished(words[0], exit, exit.Status == 0 && r.outputs == nil)
	}
	return nil
}

type reader struct {
	solver     string
	cells      int
	visit      func([]int64) error
	seen       map[string]bool // projections, which a solver may repeat
	outputs    []int64
	projection string
	solutions  int
	complete   bool
}

func (r *reader) line(line string) error {
	line = strings.TrimSpace(line)
	name, _, _ := strings.Cut(line, " ")
	switch {
	case name == outputsName:
		return r.readOutputs(line)
	case name == projectionName:
		r.projection = line
	case line == "----------":
		outputs := r.outputs
		if r.outputs, r.solutions = nil, r.solutions+1; len(outputs) != r.cells+1 {
			return process.Failf(r.solver, "printed a solution that is cut off")
		}
		if r.seen != nil {
			if r.seen[r.projection] {
				return nil
			}
			r.seen[r.projection] = true
		}
		return r.visit(outputs[:r.cells])
	case line == "==========" && r.solutions > 0, line == "=====UNSATISFIABLE=====" && r.solutions == 0:
		r.complete = true
	case line == "=====UNKNOWN=====":
	case strings.HasPrefix(line, "====="):
		return process.Failf(r.solver, "gave up: %.60s", strings.Trim(line, "="))
	}
	return nil
}

func (r *reader) readOutputs(line string) error {
	_, cells, _ := strings.Cut(line, "[")
	cells, _, _ = strings.Cut(cells, "]")
	r.outputs = nil
	for cell := range strings.SplitSeq(cells, ",") {
		// A solver may have merged a 0/1 variable with its Boolean.
		switch cell = strings.TrimSpace(cell); cell {
		case "true":
			cell = "1"
		case "false":
			cell = "0"
		}
		n, err := strconv.ParseInt(cell, 10, 64)
		if err != nil {
			return process.Failf(r.solver, "printed %.20q in place of a number", cell)
		}
		r.outputs = append(r.outputs, n)
	}
	return nil
}
