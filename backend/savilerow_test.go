package backend

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/eprime-go/toolchain/eprime"
)

// miscounted has models of which Savile Row itself loses solutions, on one route or both.
var miscounted = []string{
	"find x, y : int(1..3) find b : bool such that x != 2",
	"find m : matrix indexed by [int(1, 3), bool] of bool find i : int(0..3) such that i = 0 \\/ m[i, true]",
	"find x, y : int(-2..2) such that !(x ** y = 1)",
	"find x : matrix indexed by [int(1..3)] of int(1..3) such that gcc(x, [1, 1], [2, 2])",
	"find x : matrix indexed by [int(1..3)] of int(1..3) such that exists v : int(1..2) . gcc(x, [1, v], [2, 2])",
	"find x, y : matrix indexed by [int(1..2)] of int(0..2) such that !inverse(x, y)",
}

func TestPortableTextHasTheSameSolutions(t *testing.T) {
	models := append([]string(nil), miscounted...)
	for _, constraint := range polarityCases {
		models = append(models, fmt.Sprintf("%ssuch that q <-> (%s)", polarityVariables, constraint))
	}
	for _, model := range models {
		instance := mustBind(t, model)
		want, err := bruteForce(instance)
		if err != nil {
			t.Fatal(err)
		}
		for _, copies := range []bool{false, true} {
			text, err := instance.Portable(background, eprime.PortableOptions{Copies: copies})
			if err != nil {
				t.Fatal(err)
			}
			if finds, least := strings.Count(text.Model, "find "), len(instance.Variables()); (finds > least) != copies {
				t.Errorf("%s\nhas %d finds for %d variables, with copies %t", text.Model, finds, least, copies)
			}
			got, err := Count(background, mustBind(t, text.Model), Options{Threads: 1})
			if err != nil || got.Solutions.Int64() != int64(len(want)) {
				t.Errorf("%s\nhas %v solutions (%v), want %d", text.Model, got.Solutions, err, len(want))
			}
		}
	}
}

func TestSavileRowLosesNoSolution(t *testing.T) {
	for solver, flags := range map[string][]string{
		"minion":  nil,
		"cadical": {"-sat", "-sat-family", "cadical", "-satsolver-bin", "cadical", "-O1", "-deletevars"},
	} {
		t.Run(solver, func(t *testing.T) {
			for _, program := range []string{savileRowName, solver} {
				if _, err := exec.LookPath(program); err != nil {
					t.Skipf("%s is not installed", program)
				}
			}
			for _, model := range miscounted {
				agreesWithBruteForce(t, model, Options{Solver: savileRowName, SolverOptions: flags})
			}
		})
	}
}
