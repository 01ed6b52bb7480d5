package dimacs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
	"github.com/eprime-go/toolchain/backend/internal/process"
)

// The exit statuses of SAT solvers. A model is checked, so status 0 will also do for it.
const exitSatisfiable, exitUndecided, exitUnsatisfiable = 10, 15, 20

// Program is how to call a SAT solver.
type Program struct {
	Words []string // the formula's path is added
	// ResultFile is for MiniSat, which takes a second path and writes its answer there.
	ResultFile bool
}

// External runs a program afresh for each call. The formula is written once;
// only its header and the clauses added since are written again.
type External struct {
	program     Program
	folder      string
	base, added *cnf.Formula
	baseEnd     int64
	core        []cnf.Lit
}

// NewExternal returns a solver for f that keeps its files in folder.
func NewExternal(program Program, folder string, f *cnf.Formula) *External {
	return &External{program: program, folder: folder, base: f, added: &cnf.Formula{Vars: f.Vars}}
}

// Add adds a clause.
func (s *External) Add(clause ...cnf.Lit) { s.added.Add(clause...) }

// Fresh returns a new variable.
func (s *External) Fresh() cnf.Lit { return s.added.Fresh() }

// Core returns all the last assumptions, since the program does not say which it needed.
func (s *External) Core() []cnf.Lit { return s.core }

// Solve runs the program, with the assumptions as unit clauses.
func (s *External) Solve(ctx context.Context, assumptions ...cnf.Lit) (cnf.Model, error) {
	s.core = slices.DeleteFunc(slices.Clone(assumptions), func(l cnf.Lit) bool { return l == cnf.True })
	extra := &cnf.Formula{Vars: s.added.Vars, Clauses: s.added.Clauses, Lits: slices.Clone(s.added.Lits)}
	for _, l := range s.core {
		extra.Add(l)
	}
	path := filepath.Join(s.folder, "problem.cnf")
	if err := s.write(ctx, path, extra); err != nil {
		return nil, err
	}
	answer, exit, err := s.run(ctx, path)
	name := s.program.Words[0]
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, err
	case answer.Verdict == Unsatisfiable && exit.Status == exitUnsatisfiable:
		return nil, nil
	case answer.Verdict != Satisfiable || exit.Status != exitSatisfiable && exit.Status != 0:
		return nil, process.Unfinished(name, exit, answer.Verdict == Unknown && (exit.Status == 0 || exit.Status == exitUndecided))
	}
	if err := answer.Verify(s.base, extra); err != nil {
		return nil, process.Failf(name, "is wrong: %v", err)
	}
	return answer.Model, nil
}

func (s *External) run(ctx context.Context, path string) (*Answer, process.Exit, error) {
	answer, words, result := NewAnswer(s.added.Vars), append(slices.Clip(s.program.Words), path), path+".result"
	unreadable := func(err error) error {
		if err != nil {
			return process.Failf(words[0], "gave an unreadable answer: %v", err)
		}
		return nil
	}
	if !s.program.ResultFile {
		exit, err := process.Run(ctx, s.folder, words, func(line string) error { return unreadable(answer.Line(line)) })
		return answer, exit, err
	}
	defer os.Remove(result)
	exit, err := process.Run(ctx, s.folder, append(words, result), func(string) error { return nil })
	if file, openErr := os.Open(result); openErr == nil {
		defer file.Close()
		err = errors.Join(err, unreadable(answer.Read("result", file)))
	}
	return answer, exit, err
}

func (s *External) write(ctx context.Context, path string, extra *cnf.Formula) (err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if _, err = fmt.Fprintf(file, "%-40s\n", fmt.Sprintf("p cnf %d %d", extra.Vars, s.base.Clauses+extra.Clauses)); err != nil {
		return err
	}
	if s.baseEnd == 0 {
		if err = writeClauses(ctx, file, s.base.Lits); err != nil {
			return err
		}
		s.baseEnd, err = file.Seek(0, io.SeekCurrent)
	} else {
		_, err = file.Seek(s.baseEnd, io.SeekStart)
	}
	if err = errors.Join(err, file.Truncate(s.baseEnd)); err != nil {
		return err
	}
	return writeClauses(ctx, file, extra.Lits)
}
