package search

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
	"github.com/eprime-go/toolchain/backend/internal/encode"
	"github.com/eprime-go/toolchain/eprime/value"
	"github.com/eprime-go/toolchain/internal/flat"
)

var silent = Observer{Improved: func([]int64, int64) error { return nil }, Bounded: func(int64) {}}

// randomProblem returns clauses of three with a weighted objective, and its optimum by brute force.
func randomProblem(random *rand.Rand) (p *flat.Problem, optimum int64) {
	const n = 12
	p = flat.New(flat.GoalSolve)
	terms, scale := make([]flat.Term, n), []int64{1, 100_003}[random.IntN(2)]
	for k := range terms {
		terms[k] = flat.Term{Ref: p.Var(value.Booleans()), Coef: (random.Int64N(9)-2)*scale + random.Int64N(2)}
		p.Outputs = append(p.Outputs, terms[k].Ref)
	}
	clauses := make([][3]int, 25)
	for k := range clauses {
		var refs []flat.Ref
		for i := range clauses[k] {
			clauses[k][i] = random.IntN(2 * n)
			refs = append(refs, p.Outputs[clauses[k][i]/2].NotIf(clauses[k][i]%2 == 1))
		}
		p.Post(p.Or(refs...))
	}
	p.Projection, p.Objectives, optimum = p.Outputs, []flat.Ref{p.Linear(terms, 5)}, 1<<62
	for bits := range 1 << n {
		total := int64(5)
		for k, t := range terms {
			total += t.Coef * int64(bits>>k&1)
		}
		if !slices.ContainsFunc(clauses, func(c [3]int) bool {
			return !slices.ContainsFunc(c[:], func(l int) bool { return bits>>(l/2)&1 != l%2 })
		}) {
			optimum = min(optimum, total)
		}
	}
	return p, optimum
}

// In a portfolio the quickest strategy hides the others, so here each must find and prove the optimum alone.
func TestEachStrategyAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 150 {
		p, optimum := randomProblem(random)
		e, err := encode.Encode(t.Context(), p, encode.Options{Variant: round % 2})
		if err != nil || optimum == 1<<62 {
			continue
		}
		c := Config{Threads: 1, Problem: p}
		for name, build := range map[string]func(*incumbent) strategy{
			"descent": func(in *incumbent) strategy {
				return &descent{config: c, in: in, encoding: e, recipe: recipe{simplify: true}}
			},
			"cores":       func(in *incumbent) strategy { return &cores{config: c, in: in, encoding: e} },
			"propagation": func(in *incumbent) strategy { return c.depthFirstSearches(e, in)[0] },
			"backtracking": func(in *incumbent) strategy {
				searches := c.depthFirstSearches(e, in)
				return searches[len(searches)-1]
			},
			"neighbourhoods": func(in *incumbent) strategy {
				solver, _ := c.solver(t.Context(), e, recipe{})
				model, _ := solver.Solve(t.Context())
				if err := in.offer(e, model); err != nil {
					t.Fatal(err)
				}
				return &neighbourhoods{config: c, in: in, encoding: e}
			},
		} {
			in := newIncumbent(e, silent)
			if err := build(in).run(context.Background(), 1<<40); err != nil || !in.closed() || in.upper+1 != optimum {
				t.Fatalf("round %d: %s ends at %d..%d (%v), want %d", round, name, in.lower, in.upper+1, err, optimum)
			}
		}
	}
}

// randomAssignment returns the problem of giving each of five rows its own column, and its least cost.
func randomAssignment(random *rand.Rand) (p *flat.Problem, optimum int64) {
	const n = 5
	p = flat.New(flat.GoalSolve)
	var terms []flat.Term
	var lines [2 * n][]flat.Ref
	for k := range n * n {
		cell := p.Var(value.Booleans())
		p.Outputs, terms = append(p.Outputs, cell), append(terms, flat.Term{Ref: cell, Coef: random.Int64N(1000) - 200})
		lines[k/n], lines[n+k%n] = append(lines[k/n], cell), append(lines[n+k%n], cell)
	}
	for _, line := range lines {
		p.Post(p.Is(p.Sum(line), 1))
	}
	p.Projection, p.Objectives = p.Outputs, []flat.Ref{p.Linear(terms, 0)}
	var least func(row, taken int) int64
	least = func(row, taken int) int64 {
		var costs []int64
		for column := range n {
			if taken>>column&1 == 0 {
				costs = append(costs, terms[row*n+column].Coef+least(row+1, taken|1<<column))
			}
		}
		if row == n {
			return 0
		}
		return slices.Min(costs)
	}
	return p, least(0, 0)
}

// An assignment's linear programme has a whole optimum, so rounding settles nearly every one.
func TestLinearBoundsOnAssignments(t *testing.T) {
	const rounds = 40
	random, settled := rand.New(rand.NewPCG(5, 6)), 0
	for round := range rounds {
		p, optimum := randomAssignment(random)
		e, err := encode.Encode(t.Context(), p, encode.Options{})
		if err != nil {
			t.Fatal(err)
		}
		c, in := Config{Threads: 1, Problem: p}, newIncumbent(e, silent)
		if err := (&relaxation{config: c, in: in, encoding: e}).run(t.Context(), 1<<40); err != nil || in.lower > optimum || in.upper+1 < optimum {
			t.Fatalf("round %d: the relaxation ends at %d..%d (%v), want %d", round, in.lower, in.upper+1, err, optimum)
		}
		if in.closed() {
			settled++
		}
		in = newIncumbent(e, silent)
		if err := c.depthFirstSearches(e, in)[0].run(t.Context(), 1<<40); err != nil || !in.closed() || in.upper+1 != optimum {
			t.Fatalf("round %d: propagation ends at %d..%d (%v), want %d", round, in.lower, in.upper+1, err, optimum)
		}
	}
	if settled < rounds*3/4 {
		t.Errorf("rounding settled %d of %d", settled, rounds)
	}
}

func TestSpellingPinsEachValue(t *testing.T) {
	lits := []cnf.Lit{4, 6}
	for _, c := range []struct {
		x     cnf.Int
		value int64
		want  []cnf.Lit
	}{
		{cnf.Int{Form: cnf.Direct, Lits: lits, Weights: []int64{3, 8}}, 8, []cnf.Lit{6}},
		{cnf.Int{Form: cnf.Order, Offset: 1, Lits: lits, Weights: []int64{2, 5}}, 3, []cnf.Lit{4, 7}},
		{cnf.Int{Form: cnf.Binary, Offset: -1, Lits: lits, Weights: []int64{1, 2}}, 1, []cnf.Lit{5, 6}},
	} {
		if got := spelling(c.x, c.value); !slices.Equal(got, c.want) {
			t.Errorf("%d in %v is %v, want %v", c.value, c.x, got, c.want)
		}
	}
}
