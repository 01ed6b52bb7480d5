package savilerow

import (
	"math"
	"slices"
	"strings"

	"github.com/eprime-go/toolchain/backend/internal/process"
	"github.com/eprime-go/toolchain/eprime"
)

var otherRoutes = []string{"-sat", "-gecode", "-chuffed", "-or-tools", "-flatzinc", "-smt", "-maxsat"}

// route is how Savile Row is asked to reach a solver.
type route struct {
	words  []string // the program and its options
	copies bool     // see eprime.PortableOptions
}

// chooseRoute picks a solver for Savile Row unless the user has. Minion, its default, has 32-bit integers.
func chooseRoute(request Request, instance *eprime.Instance) route {
	r := route{words: slices.Clone(request.Words)}
	given := func(flags ...string) bool {
		return slices.ContainsFunc(request.Words, func(word string) bool { return slices.Contains(flags, word) })
	}
	wide := slices.ContainsFunc(instance.Variables(), func(v eprime.Variable) bool {
		return !v.Domain.IsEmpty() && (v.Domain.Min() <= math.MinInt32 || v.Domain.Max() >= math.MaxInt32)
	})
	_, missing := process.Find("minion")
	minionWorks, onMinion := missing == nil && !wide, !given(otherRoutes...)
	if onMinion && !minionWorks && !given("-minion", "-minion-bin") {
		if path, err := process.Find("kissat", "cadical"); err == nil {
			r.words, onMinion = append(r.words, "-sat", "-sat-family", "cadical", "-satsolver-bin", path), false
		}
	}
	switch {
	case !onMinion && request.Solutions != 1:
		// A higher level, like -deletevars, merges the copies with their finds. The last level given wins.
		r.words = slices.DeleteFunc(r.words, func(word string) bool { return word == "-deletevars" })
		r.words, r.copies = append(r.words, "-O0"), true
	case !onMinion && !minionWorks && !slices.ContainsFunc(request.Words, func(word string) bool { return strings.HasPrefix(word, "-O") }):
		// From -O2 on, Savile Row calls Minion on every route.
		r.words = append(r.words, "-O1")
	}
	return r
}
