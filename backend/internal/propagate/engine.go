package propagate

import (
	"math"
	"slices"

	"github.com/eprime-go/toolchain/internal/flat"
)

// Work, in units of a few nanoseconds, between two pauses.
const pauseInterval = 100_000

// Engine searches one problem once.
type Engine struct {
	store
	args      [][]flat.Ref // with OpHold looked through
	inputs    [][]int64    // the values of a table's operand
	rising    []bool       // whether its outputs ascend
	scratch   []int64
	variables []variable
	objective flat.Ref

	decisions []decision
	host      Host
	stopped   bool
}

// Host is who runs a search.
type Host interface {
	// Pause is called at intervals with the share of the tree that is done. It returns false to stop the search.
	Pause(done float64) bool
	// Upper returns the largest objective that is still of interest.
	Upper() int64
	// Found takes a solution. It returns false to stop the search.
	Found(outputs []int64, objective int64) bool
}

type variable struct {
	ref flat.Ref
	// labels is set if the values are names rather than amounts, so that halving the domain tells little.
	labels bool
	// follows is set if an equation fixes it once others are, so that it is a poor choice.
	follows  bool
	fullSpan float64
	best     int64
}

type decision struct {
	variable *variable
	mark     mark
	split    int64 // the branches are ≤ split and > split
	upper    bool  // which is being searched
	last     bool
	share    float64 // of the values, in the first branch
}

// New returns an engine for a problem presolved for SAT, which it only reads.
func New(p *flat.Problem) *Engine {
	p = withLagrangianBound(p)
	e := &Engine{store: store{p: p, nodes: make([]node, p.Len()), current: -1}, args: make([][]flat.Ref, p.Len()), inputs: make([][]int64, p.Len()), rising: make([]bool, p.Len())}
	if len(p.Objectives) > 0 {
		e.objective = e.throughHold(p.Objectives[0])
	}
	uses, labels := p.Uses(), make([]bool, p.Len())
	for n := p.Len() - 1; n >= 0; n-- {
		r := flat.RefOf(n)
		e.initialise(n, p.Domain(r), uses[n] > 0 && (labels[n] || p.Op(r) == flat.OpVar))
		if uses[n] > 0 && p.Op(r) > flat.OpVar && p.Op(r) != flat.OpHold {
			e.connect(r, labels)
		}
	}
	follows := followers(p)
	for n := range p.Len() {
		if r := flat.RefOf(n); uses[n] > 0 && p.Op(r) == flat.OpVar {
			lo, hi := p.Bounds(r)
			e.variables = append(e.variables, variable{ref: r, labels: labels[n], follows: follows[n] || r == e.objective.Plain(), fullSpan: float64(hi) - float64(lo), best: lo})
		}
		if x := &e.nodes[n]; x.lo == x.hi && len(x.differs) > 0 {
			e.fixed = append(e.fixed, int32(n))
		}
	}
	return e
}

// followers picks from each posted equation the widest variable that has coefficient ±1 and is not yet picked.
func followers(p *flat.Problem) []bool {
	follows := make([]bool, p.Len())
	for _, c := range p.Constraints {
		if p.Op(c.Ref) != flat.OpIn || p.Op(p.Args(c.Ref)[0]) != flat.OpLinear || p.Set(c.Ref).Size() != 1 {
			continue
		}
		widest := flat.False
		for _, t := range p.Terms(p.Args(c.Ref)[0]) {
			if p.Op(t.Ref) == flat.OpVar && max(t.Coef, -t.Coef) == 1 && !follows[t.Ref.Node()] && p.Domain(t.Ref).Size() > max(p.Domain(widest).Size(), 2) {
				widest = t.Ref
			}
		}
		follows[widest.Node()] = true
	}
	return follows
}

func (e *Engine) throughHold(r flat.Ref) flat.Ref {
	if e.p.Op(r) == flat.OpHold {
		return e.p.Args(r)[0]
	}
	return r
}

// connect says when r is to be revised, and which of its operands' single values matter.
func (e *Engine) connect(r flat.Ref, labels []bool) {
	p, n := e.p, int32(r.Node())
	op, args, nums := p.Op(r), slices.Clone(p.Args(r)), p.Nums(r)
	e.args[n], e.nodes[n].onBounds = args, append(e.nodes[n].onBounds, n)
	e.nodes[n].queued, e.queue = true, append(e.queue, n)
	if op == flat.OpMap {
		e.inputs[n], e.rising[n] = slices.Collect(p.Domain(args[0]).Values()), slices.IsSorted(nums)
	}
	if op == flat.OpMap || op == flat.OpLinear && len(args) <= 2 {
		e.nodes[n].onValue = append(e.nodes[n].onValue, n)
	}
	for k := range args {
		args[k] = e.throughHold(args[k])
		x := &e.nodes[args[k].Node()]
		_, hi := p.Bounds(args[k])
		threshold := op == flat.OpIn && len(nums) == 2 && nums[1] == hi
		byValue := op == flat.OpMap && !slices.IsSorted(nums) || op == flat.OpIn && !threshold || op == flat.OpTable ||
			op == flat.OpElement && k < len(nums)/2 || op == flat.OpLinear && len(args) == 1 && labels[n]
		if op == flat.OpAllDiff || op == flat.OpCircuit {
			x.differs = append(x.differs, n)
		}
		if op != flat.OpAllDiff && (!threshold || !p.IsPosted(r) && !p.IsPosted(r.Not())) {
			x.onBounds = append(x.onBounds, n)
		}
		if byValue {
			x.onValue = append(x.onValue, n)
		}
		if byValue || len(x.differs) > 0 || op == flat.OpLinear && len(args) == 2 && labels[n] {
			labels[args[k].Node()] = true
		}
	}
}

func (e *Engine) propagate() bool {
	for head := 0; !e.failed && (head < len(e.queue) || len(e.fixed) > 0); {
		if n := len(e.fixed) - 1; n >= 0 {
			next := e.fixed[n]
			e.fixed = e.fixed[:n]
			e.differ(next)
		} else {
			n := e.queue[head]
			if head++; head > len(e.nodes) {
				e.queue, head = e.queue[:copy(e.queue, e.queue[head:])], 0
			}
			e.nodes[n].queued = false
			e.revise(flat.RefOf(int(n)))
		}
		if e.work > pauseInterval {
			e.work, e.stopped = 0, e.creeping() || !e.host.Pause(e.done())
			e.failed = e.failed || e.stopped
		}
	}
	for _, n := range e.queue {
		e.nodes[n].queued = false
	}
	e.queue, e.fixed = e.queue[:0], e.fixed[:0]
	return !e.failed
}

// creeping reports whether bounds move by such small steps that they would fill the memory. Other engines do better there.
func (e *Engine) creeping() bool {
	const leastTrail, trailPerNode = 1 << 20, 16
	return len(e.boundsTrail) > leastTrail+trailPerNode*len(e.nodes)
}

// done estimates the share of the tree behind, taking all values of a variable to have subtrees of one size.
func (e *Engine) done() (share float64) {
	whole := 1.0
	for _, d := range e.decisions {
		if first := whole * d.share; d.last {
			share, whole = share+first, whole-first
		} else {
			whole = first
		}
	}
	return share
}

// Search gives the host ever better solutions, and reports whether it has seen them all.
func (e *Engine) Search(host Host) (complete bool) {
	e.host = host
	for _, c := range e.p.Constraints {
		e.fix(c.Ref, 1)
	}
	for !e.stopped {
		e.between(e.objective, math.MinInt64, host.Upper())
		if e.propagate() {
			if x := e.choose(); x != nil {
				e.decisions = append(e.decisions, e.branch(x))
				e.take(e.decisions[len(e.decisions)-1])
				continue
			}
			e.stopped = !e.report()
		}
		n := len(e.decisions) - 1
		for n >= 0 && e.decisions[n].last {
			n--
		}
		if n < 0 {
			return !e.stopped
		}
		d := &e.decisions[n]
		e.undo(d.mark)
		d.upper, d.last, e.decisions = !d.upper, true, e.decisions[:n+1]
		e.take(*d)
	}
	return false
}

func (e *Engine) take(d decision) {
	if d.upper {
		e.between(d.variable.ref, d.split+1, math.MaxInt64)
	} else {
		e.between(d.variable.ref, math.MinInt64, d.split)
	}
}

// choose prefers the label with the fewest values left, and then the amount that has been narrowed least.
func (e *Engine) choose() (best *variable) {
	e.work += int64(len(e.variables))
	var bestScore float64
	for k := range e.variables {
		x := &e.variables[k]
		lo, hi := e.bounds(x.ref)
		if lo == hi {
			continue
		}
		score := (float64(hi) - float64(lo)) / x.fullSpan / (2 * maxSpan)
		if x.labels && e.nodes[x.ref.Node()].set >= 0 || hi-lo == 1 && x.fullSpan == 1 {
			score = 1 / float64(e.size(x.ref))
		}
		if x.follows {
			score /= 1e9
		}
		if best == nil || score > bestScore {
			best, bestScore = x, score
		}
	}
	return best
}

func (e *Engine) branch(x *variable) decision {
	lo, hi := e.bounds(x.ref)
	d := decision{variable: x, mark: e.mark(), split: lo, share: 1 / float64(e.size(x.ref))}
	if !x.labels || e.nodes[x.ref.Node()].set < 0 {
		d.split, d.share = lo+int64(uint64(hi-lo)/2), 0.5
		d.upper = x.best > d.split && x.ref != e.objective
	}
	return d
}

func (e *Engine) report() bool {
	for k := range e.variables {
		e.variables[k].best, _ = e.bounds(e.variables[k].ref)
	}
	outputs := make([]int64, len(e.p.Outputs))
	for k, r := range e.p.Outputs {
		x, _, _ := e.p.Affine(r)
		outputs[k] = e.p.ValueAt(r, x, e.nodes[x.Node()].lo)
	}
	objective, _ := e.bounds(e.objective)
	return e.host.Found(outputs, objective)
}
