// Package savilerow runs Savile Row on the portable text of an instance and reads its answers.
//
// Savile Row exits with 0 when its solver is missing and says "No solution found."
// when that times out, so only its information file is trusted.
package savilerow

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/eprime-go/toolchain/backend/internal/process"
	"github.com/eprime-go/toolchain/eprime"
	"github.com/eprime-go/toolchain/eprime/value"
	"github.com/eprime-go/toolchain/param"
)

// Request is one run.
type Request struct {
	Words []string // the program and the user's options
	// Solutions is how many are wanted, or 0 for all. With an objective, one optimum is given.
	Solutions int
	// Objective, if set, is required of the objectives in place of optimising them.
	Objective []int64
}

// Run gives visit each solution. If it returns no error, the search was as complete as the request needs.
func Run(ctx context.Context, folder string, instance *eprime.Instance, request Request, visit func(*value.Assignment) error) error {
	route := chooseRoute(request, instance)
	text, err := instance.Portable(ctx, eprime.PortableOptions{Objective: request.Objective, Copies: route.copies})
	if err != nil {
		return err
	}
	model, parameters := filepath.Join(folder, "model.eprime"), filepath.Join(folder, "instance.param")
	if err := errors.Join(os.WriteFile(model, []byte(text.Model), 0o600), os.WriteFile(parameters, []byte(text.Parameters), 0o600), os.RemoveAll(parameters+".info")); err != nil {
		return err
	}
	words := slices.Concat(route.words, []string{"-in-eprime", model, "-in-param", parameters, "-run-solver", "-S0", "-solutions-to-stdout-one-line"})
	if request.Solutions == 0 {
		words = append(words, "-all-solutions")
	} else {
		words = append(words, "-num-solutions", strconv.Itoa(request.Solutions))
	}
	found := 0
	exit, err := process.Run(ctx, folder, words, func(line string) error {
		lettings, ok := strings.CutPrefix(line, "Solution: ")
		if !ok {
			return nil
		}
		read, err := param.Read(ctx, "its solution", strings.NewReader(lettings))
		if err != nil {
			return process.Failf(words[0], "gave an unreadable answer: %v", err)
		}
		solution := value.NewAssignment()
		for name, v := range read.All() {
			if declared, ok := text.Renamed[name]; ok {
				solution.Set(declared, v)
			}
		}
		found++
		return visit(asDeclared(instance, solution))
	})
	if err != nil {
		return err
	}
	info, _ := os.ReadFile(parameters + ".info") // a missing file fails below
	facts := strings.Fields(string(info))
	agreed := slices.Contains(facts, "SolverSatisfiable:"+strconv.Itoa(min(found, 1)))
	if exit.Status != 0 || !agreed || slices.ContainsFunc(facts, func(fact string) bool { return strings.HasSuffix(fact, "Out:1") }) {
		return process.Unfinished(words[0], exit, false)
	}
	return nil
}

// asDeclared restores index domains, and the Booleans that Savile Row prints as 0 or 1
// once it has unified them with an integer. What does not fit is left for the checker to name.
func asDeclared(instance *eprime.Instance, solution *value.Assignment) *value.Assignment {
	variables := instance.Variables()
	for _, v := range variables {
		got, _ := solution.Get(v.Name)
		switch m := got.Matrix(); {
		case !v.Domain.IsBool():
		case got.Kind() == value.KindInt && v.Domain.Contains(got.Int()):
			solution.Set(v.Name, value.Bool(got.Int() == 1))
		case m != nil && len(m.Cells()) > 0 && m.IsRegular() && slices.Min(m.Cells()) >= 0 && slices.Max(m.Cells()) <= 1:
			solution.Set(v.Name, value.NewMatrix(value.KindBool, m.Indices(), m.Cells()).Value())
		}
	}
	if declared, violations := instance.Conform(solution); len(violations) == 0 {
		for k, v := range variables {
			if declared[k].Kind() != value.KindNone {
				solution.Set(v.Name, declared[k])
			}
		}
	}
	return solution
}
