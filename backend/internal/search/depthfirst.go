package search

import (
	"context"
	"iter"
	"time"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
	"github.com/eprime-go/toolchain/backend/internal/propagate"
	"github.com/eprime-go/toolchain/internal/flat"
)

const (
	// A depth-first search pauses about this often. Its time is counted in pauses, so that no clock is read.
	pauseTime = 500 * time.Microsecond
	// A search that looks set to end within this long, or ten times as long as it has had, is promising.
	promisingTime = 10 * time.Second
	maxTreeNodes  = 200_000
)

// depthFirst is a search without learning, run as a coroutine. Unlike a SAT
// solver it can tell how much is left, so it gets more time the less that is.
type depthFirst struct {
	in *incumbent
	// search reports whether it has seen every solution.
	search func(d *depthFirst) (complete bool)

	// favoured is set where the clauses are weak, so that the search is worth its turn whatever its estimate.
	favoured bool

	resume   func() (float64, bool)
	stop     func()
	yield    func(float64) bool
	spent    time.Duration
	done     float64
	err      error
	finished bool
}

func (d *depthFirst) Pause(done float64) bool { return d.yield(done) }

func (d *depthFirst) Upper() int64 { return d.in.cutoff.Load() }

func (d *depthFirst) Found(outputs []int64, objective int64) bool {
	d.err = d.in.offerOutputs(objective, func() []int64 { return outputs })
	return d.err == nil
}

func (d *depthFirst) promising() bool {
	return !d.finished && float64(d.spent) < d.done*float64(max(promisingTime, 10*d.spent))
}

func (d *depthFirst) allowance(slice time.Duration) time.Duration {
	if d.favoured {
		return slice
	}
	return min(slice, firstSlice) / 5
}

func (d *depthFirst) close() {
	if d.stop != nil {
		d.stop()
	}
}

func (d *depthFirst) run(ctx context.Context, slice time.Duration) error {
	if d.resume == nil {
		d.resume, d.stop = iter.Pull(func(yield func(float64) bool) {
			d.yield = yield
			if d.search(d) {
				d.in.raise(d.Upper() + 1)
			}
		})
	}
	for start := d.spent; !d.finished && !d.in.closed(); d.spent += pauseTime {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if used := d.spent - start; used > d.allowance(slice) && !d.promising() || used > 8*slice {
			break
		}
		var more bool
		d.done, more = d.resume()
		d.finished = !more
	}
	return d.err
}

// depthFirstSearches returns those that suit the problem: one on the clauses and one on the flat problem.
func (c Config) depthFirstSearches(e *cnf.Encoding, in *incumbent) (searches []*depthFirst) {
	if c.External != nil {
		return nil
	}
	if c.Problem != nil && c.Problem.Len() <= maxTreeNodes && !c.Disabled.Has(flat.Propagation) {
		searches = append(searches, &depthFirst{
			in: in, favoured: objectiveOf(e).Limit.Form == cnf.Binary && len(e.Precedences) < len(e.Decisions),
			search: func(d *depthFirst) bool { return propagate.New(c.Problem).Search(d) },
		})
	}
	if e.Formula.Clauses <= maxSimplified/4 && objectiveOf(e).Limit.Form != cnf.Binary && !c.Disabled.Has(flat.Backtracking) {
		searches = append(searches, backtracking(e, in))
	}
	return searches
}

func backtracking(e *cnf.Encoding, in *incumbent) *depthFirst {
	return &depthFirst{in: in, search: func(d *depthFirst) bool { return backtrackToBest(e, d) }}
}

// backtrackToBest is branch and bound by unit propagation. It needs a bound on the objective to be unit clauses.
func backtrackToBest(e *cnf.Encoding, d *depthFirst) (complete bool) {
	const workPerPause = 12_000
	b := newBacktracker(indexClauses(e.Formula), branchingOrder(e.Formula, e.Decisions))
	bound, upper := b.units, objectiveOf(e).Hi
	impose := func() bool {
		if d.Upper() < upper {
			upper, bound = d.Upper(), nil
			for _, clause := range objectiveOf(e).Limit.AtMost(upper) {
				bound = append(bound, append(clause, cnf.False)[0])
			}
		}
		return b.assumeAll(bound)
	}
	consistent := b.assumeAll(b.units)
	wanted := true
	proceed := func(work int) bool {
		if b.work += work + len(b.order.first)/4; wanted && b.work > workPerPause {
			b.work, wanted = 0, d.Pause(b.done())
		}
		return wanted
	}
	for bound = nil; proceed(0); b.steps++ {
		b.reconsiderLookahead(bound, proceed)
		if consistent && impose() {
			if l, cursor := b.choose(); l != 0 {
				consistent = b.decide(l, cursor)
				continue
			}
			if model := b.model(); !d.Found(Outputs(e, model), objectiveOf(e).Value.Value(model)) {
				return false
			}
			b.dropCompletion()
		}
		if !b.retreat() {
			return true
		}
		consistent = b.assume(b.decisions[len(b.decisions)-1].lit)
	}
	return false
}
