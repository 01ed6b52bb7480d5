package simplify

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
)

func satisfies(model cnf.Model, f *cnf.Formula) bool {
	for clause := range f.All() {
		if !slices.ContainsFunc(clause, model.Holds) {
			return false
		}
	}
	return true
}

func TestKeepsTheModelsOfFrozenVariables(t *testing.T) {
	const variables = 8
	random, removed := rand.New(rand.NewPCG(1, 2)), 0
	for round := range 3000 {
		f := cnf.NewFormula()
		f.Vars += variables
		for range random.IntN(24) {
			clause := make([]cnf.Lit, 2+random.IntN(3)-random.IntN(12)/11)
			for k := range clause {
				clause[k] = cnf.Lit(4 + random.IntN(2*variables))
			}
			f.Add(clause...)
		}
		frozen := []cnf.Lit{4, 7, 8}[:random.IntN(4)]
		result, err := Run(t.Context(), f, frozen)
		if err != nil {
			t.Fatal(err)
		}
		removed += f.Clauses - result.Formula.Clauses
		before, after := map[int]bool{}, map[int]bool{}
		for bits := range 1 << variables {
			model, key := cnf.Model{false, true}, bits&(1<<len(frozen)-1)
			for v := range variables {
				model = append(model, bits>>v&1 == 1)
			}
			if satisfies(model, f) {
				before[key] = true
			}
			if satisfies(model, result.Formula) {
				kept := slices.Clone(model[:2+len(frozen)])
				if result.Extend(model); !satisfies(model, f) || !slices.Equal(kept, model[:len(kept)]) {
					t.Fatalf("round %d: a model does not extend", round)
				}
				after[key] = true
			}
		}
		if !maps.Equal(before, after) {
			t.Fatalf("round %d: the frozen variables had %v and have %v", round, before, after)
		}
	}
	if removed <= 0 {
		t.Error("nothing was simplified")
	}
}
