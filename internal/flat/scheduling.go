package flat

import (
	"math"
	"slices"
)

// Past this many time points a task, a resource is checked at the starts of tasks only.
const maxTimesPerTask = 20

func (p *Problem) nonNegative(lists ...[]Ref) Ref {
	var parts []Ref
	for _, r := range slices.Concat(lists...) {
		parts = append(parts, p.In(r, AtLeast(0)))
	}
	return p.And(parts...)
}

func (p *Problem) endsBy(start, length, limit Ref) Ref {
	return p.LinearIn([]Term{{start, 1}, {length, 1}, {limit, -1}}, 0, AtMost(0))
}

func (p *Problem) apart(start, duration []Ref, i, j int) Ref {
	return p.Or(p.In(duration[i], AtMost(0)), p.In(duration[j], AtMost(0)),
		p.endsBy(start[i], duration[i], start[j]), p.endsBy(start[j], duration[j], start[i]))
}

// overloaded reports whether the least work of some tasks exceeds what the resource can do
// in the time that they have, which pairs and single times hide.
func (p *Problem) overloaded(start, duration, use []Ref, capacity Ref) bool {
	first, last, work := math.Inf(1), math.Inf(-1), 0.0
	for k := range start {
		earliest, latest := p.Bounds(start[k])
		length, _ := p.Bounds(duration[k])
		if rate, _ := p.Bounds(use[k]); length > 0 && rate > 0 {
			first, last = min(first, float64(earliest)), max(last, float64(latest)+float64(length))
			work += float64(length) * float64(rate)
		}
	}
	const exact = 1 << 50
	_, most := p.Bounds(capacity)
	return work > 0 && max(-first, last, work) < exact && work > (last-first)*float64(most)
}

func (p *Problem) decomposeDisjunctive(start, duration []Ref) Ref {
	if p.overloaded(start, duration, slices.Repeat([]Ref{True}, len(start)), True) {
		return False
	}
	return p.And(p.nonNegative(duration), p.forPairs(len(start), func(i, j int) Ref { return p.apart(start, duration, i, j) }))
}

func (p *Problem) decomposeDiffn(x, y, width, height []Ref) Ref {
	return p.forPairs(len(x), func(i, j int) Ref {
		return p.Or(p.endsBy(x[i], width[i], x[j]), p.endsBy(x[j], width[j], x[i]), p.endsBy(y[i], height[i], y[j]), p.endsBy(y[j], height[j], y[i]))
	})
}

func (p *Problem) decomposeCumulative(start, duration, use []Ref, capacity Ref) Ref {
	if p.overloaded(start, duration, use, capacity) {
		return False
	}
	parts := []Ref{p.nonNegative(duration, use, []Ref{capacity})}
	// The load only rises when a task starts, so no other time needs a check.
	times := start
	if starts := p.UnionOfDomains(start); starts.Size() <= int64(maxTimesPerTask*len(start)) {
		times = nil
		for t := range starts.Values() {
			times = append(times, p.Const(t))
		}
	} else {
		_, most := p.Bounds(capacity)
		parts = append(parts, p.forPairs(len(start), func(i, j int) Ref {
			a, _ := p.Bounds(use[i])
			if b, _ := p.Bounds(use[j]); a <= 0 || b <= most-a {
				return True
			}
			return p.apart(start, duration, i, j)
		}))
	}
	load := make([]Ref, len(start))
	for k := range times {
		for i := range start {
			running := p.And(p.Le(start[i], times[k]), p.endsBy(start[i], duration[i], times[k]).Not())
			load[i] = p.Mul(running, use[i])
		}
		parts = append(parts, p.Le(p.Sum(load), capacity))
	}
	return p.And(parts...)
}
