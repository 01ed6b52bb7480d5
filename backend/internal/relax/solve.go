package relax

import (
	"math"
	"slices"

	"github.com/eprime-go/toolchain/internal/flat"
)

// StepsPerRound is how many passes over the programme one round makes.
const StepsPerRound = 40

// Size is the work of one pass.
func (g *Programme) Size() int { return g.entries + g.cells }

// Solver is the primal-dual hybrid gradient method with diagonal steps (Pock and Chambolle,
// 2011), restarted from its mean at growing intervals, with the primal weight of PDLP.
type Solver struct {
	*Programme
	rows                 []row
	costs                []float64
	x, y                 []float64 // the weight of each cell, and the multiplier of each row
	sumX, sumY           []float64
	startX, startY       []float64
	blockStep, rowStep   []float64
	reduced, ahead       []float64
	weight               float64
	steps, period, total int

	// Bound is at most the objective, or 0 without one, of every solution.
	Bound int64
	best  []float64
}

// NewSolver uses the unconditional rows, and those whose selector is wanted.
func (g *Programme) NewSolver(wanted func(selector int) bool) *Solver {
	s := &Solver{Programme: g, weight: 1, period: StepsPerRound, Bound: math.MinInt64}
	s.rows = slices.DeleteFunc(slices.Clone(g.rows), func(r row) bool { return r.selector != unconditional && !wanted(r.selector) })
	for _, v := range []*[]float64{&s.costs, &s.x, &s.sumX, &s.startX, &s.reduced, &s.ahead} {
		*v = make([]float64, g.cells)
	}
	for _, v := range []*[]float64{&s.y, &s.sumY, &s.startY, &s.rowStep} {
		*v = make([]float64, len(s.rows))
	}
	for _, e := range g.objective.entries {
		s.costs[e.cell] += e.coef
		s.weight = max(s.weight, e.coef/10)
	}
	// Each row counts as if divided by its largest coefficient.
	load := make([]float64, g.cells)
	for k, r := range s.rows {
		sum, scale := 0.0, 1.0
		for _, e := range r.entries {
			sum, scale = sum+math.Abs(e.coef), max(scale, math.Abs(e.coef))
		}
		for _, e := range r.entries {
			load[e.cell] += math.Abs(e.coef) / scale
		}
		s.rowStep[k] = 1 / (max(sum, 1) * scale)
	}
	for _, b := range g.blocks {
		s.blockStep = append(s.blockStep, 1/max(slices.Max(b.of(load)), 0.01))
		b.of(s.x)[0] = 1
	}
	copy(s.startX, s.x)
	return s
}

func (b block) of(cells []float64) []float64 { return cells[b.first:][:len(b.values)] }

// price sets the reduced cost of each cell under the multipliers.
func (s *Solver) price(y []float64) {
	copy(s.reduced, s.costs)
	for k, multiplier := range y {
		if multiplier != 0 {
			for _, e := range s.rows[k].entries {
				s.reduced[e.cell] += multiplier * e.coef
			}
		}
	}
}

func (s *Solver) step() {
	s.price(s.y)
	for k, b := range s.blocks {
		x, ahead, length := b.of(s.x), b.of(s.ahead), s.blockStep[k]/s.weight
		for i, cost := range b.of(s.reduced) {
			ahead[i], x[i] = x[i], x[i]-length*cost
		}
		project(x)
	}
	for i, x := range s.x {
		s.ahead[i], s.sumX[i] = 2*x-s.ahead[i], s.sumX[i]+x
	}
	for k, r := range s.rows {
		excess := -r.limit
		for _, e := range r.entries {
			excess += e.coef * s.ahead[e.cell]
		}
		s.y[k] = max(0, s.y[k]+s.weight*s.rowStep[k]*excess)
		s.sumY[k] += s.y[k]
	}
	s.steps++
}

// project moves x to the nearest weights that add up to 1, by Michelot's method.
func project(x []float64) {
	level := math.Inf(-1)
	for before := len(x) + 1; ; {
		sum, count := 0.0, 0
		for _, v := range x {
			if v > level {
				sum, count = sum+v, count+1
			}
		}
		if count >= before || count == 0 {
			break
		}
		level, before = (sum-1)/float64(count), count
	}
	for i, v := range x {
		x[i] = max(0, v-level)
	}
}

// Round improves Bound if it can, and reports whether the method is still on the move.
func (s *Solver) Round() (moving bool) {
	for range StepsPerRound {
		s.step()
	}
	if s.steps < s.period {
		return true
	}
	movedX, movedY := s.restart(s.x, s.sumX, s.startX), s.restart(s.y, s.sumY, s.startY)
	s.total += s.steps
	s.steps, s.period = 0, max(StepsPerRound, s.total/5)
	s.evaluate()
	var x, y float64
	for k, b := range s.blocks {
		for _, moved := range b.of(movedX) {
			x += moved * moved / s.blockStep[k]
		}
	}
	for k, moved := range movedY {
		y += moved * moved / s.rowStep[k]
	}
	clear(movedX)
	clear(movedY)
	const still = 1e-12
	if x > still && y > still {
		s.weight = math.Sqrt(s.weight * math.Sqrt(y/x))
	}
	return x > still || y > still
}

// restart moves current and start to the mean since the last restart, and returns how far start went, in sum.
func (s *Solver) restart(current, sum, start []float64) []float64 {
	for i := range current {
		current[i] = sum[i] / float64(s.steps)
		sum[i], start[i] = current[i]-start[i], current[i]
	}
	return sum
}

// evaluate takes the Lagrangian bound of the multipliers, less a margin that exceeds all rounding.
func (s *Solver) evaluate() {
	const margin = 1e-9 // the relative error of a sum of maxEntries floats is below a quarter of this
	s.price(s.y)
	bound, size := -s.objective.limit, math.Abs(s.objective.limit)
	for _, e := range s.objective.entries {
		size += e.coef
	}
	for k, r := range s.rows {
		bound, size = bound-s.y[k]*r.limit, size+s.y[k]*math.Abs(r.limit)
		for _, e := range r.entries {
			size += s.y[k] * math.Abs(e.coef)
		}
	}
	for _, b := range s.blocks {
		bound += slices.Min(b.of(s.reduced))
	}
	if bound = math.Ceil(min(bound-margin*(size+1), largest)); bound > max(float64(s.Bound), -largest) {
		s.Bound, s.best = int64(bound), append(s.best[:0], s.y...)
	}
}

// Support returns the selectors of the rows on which Bound rests.
func (s *Solver) Support() map[int]bool {
	selectors := map[int]bool{}
	for k, multiplier := range s.best {
		if multiplier > 0 {
			selectors[s.rows[k].selector] = true
		}
	}
	return selectors
}

// Value returns the value that the relaxation gives a variable, if that is close to one that it can take.
func (s *Solver) Value(p *flat.Problem, r flat.Ref) (v int64, decided bool) {
	const tolerance = 0.1
	x, _, _ := p.Affine(r)
	if lo, hi := p.Bounds(r); lo == hi {
		return lo, true
	}
	cells, present := s.blockOf[x]
	if !present {
		return 0, false
	}
	weights := cells.of(s.x)
	if most := slices.Max(weights); len(weights) > 2 {
		return p.ValueAt(r, x, cells.values[slices.Index(weights, most)]), most > 1-tolerance
	}
	mean := weights[0]*float64(cells.values[0]) + weights[1]*float64(cells.values[1])
	if v = int64(math.Round(mean)); math.Abs(mean-float64(v)) > tolerance || !p.Domain(x).Contains(v) {
		return 0, false
	}
	return p.ValueAt(r, x, v), true
}
