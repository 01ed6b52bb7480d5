// Package propagate is depth-first branch and bound on the flat problem itself.
//
// It narrows bounds, and the values of small domains, and learns nothing. That is
// weaker than clauses on most problems, but a step costs the same for a domain of
// ten values or ten million, so it wins on small problems with large numbers.
package propagate

import (
	"math/bits"

	"github.com/eprime-go/toolchain/eprime/value"
	"github.com/eprime-go/toolchain/internal/flat"
)

// A node whose bounds are at most this far apart keeps a set of its values.
const maxSpan = 1024

type node struct {
	lo, hi int64
	first  int64 // the value of the first bit of the set
	set    int32 // where the set starts in words, or -1
	queued bool
	holes  bool // it has no set, but its domain has holes

	onBounds, onValue []int32 // the nodes to revise
	differs           []int32 // the allDiffs and circuits that it is in
}

type savedBounds struct {
	lo, hi int64
	node   int32
}

type savedWord struct {
	word uint64
	at   int32
}

// store holds a domain for each node. Once failed is set, its contents mean nothing until undo.
type store struct {
	p      *flat.Problem
	nodes  []node
	words  []uint64
	failed bool

	boundsTrail []savedBounds
	wordTrail   []savedWord
	queue       []int32
	fixed       []int32 // newly fixed nodes whose allDiffs have not heard of it
	current     int32
	work        int64
}

type mark struct{ bounds, words int }

func (s *store) mark() mark { return mark{len(s.boundsTrail), len(s.wordTrail)} }

func (s *store) undo(m mark) {
	for i := len(s.boundsTrail) - 1; i >= m.bounds; i-- {
		saved := s.boundsTrail[i]
		s.nodes[saved.node].lo, s.nodes[saved.node].hi = saved.lo, saved.hi
	}
	for i := len(s.wordTrail) - 1; i >= m.words; i-- {
		s.words[s.wordTrail[i].at] = s.wordTrail[i].word
	}
	s.boundsTrail, s.wordTrail, s.failed = s.boundsTrail[:m.bounds], s.wordTrail[:m.words], false
}

func (s *store) initialise(n int, d value.Domain, listed bool) {
	x := &s.nodes[n]
	x.lo, x.hi, x.first, x.set = d.Min(), d.Max(), d.Min(), -1
	if span := uint64(x.hi - x.lo); !listed || span < 2 || span >= maxSpan {
		x.holes = d.HasHoles()
		return
	}
	x.set, s.words = int32(len(s.words)), append(s.words, make([]uint64, (x.hi-x.lo)/64+1)...)
	for v := range d.Values() {
		s.words[int64(x.set)+(v-x.first)>>6] |= 1 << ((v - x.first) & 63)
	}
}

func (s *store) bounds(r flat.Ref) (lo, hi int64) {
	x := &s.nodes[r>>1]
	if r.Negated() {
		return 1 - x.hi, 1 - x.lo
	}
	return x.lo, x.hi
}

func (s *store) isTrue(r flat.Ref) bool {
	lo, _ := s.bounds(r)
	return lo == 1
}

func (s *store) inSet(x *node, v int64) bool {
	return s.words[int64(x.set)+(v-x.first)>>6]>>((v-x.first)&63)&1 == 1
}

// has may say yes to a value that r has lost, if r keeps no set.
func (s *store) has(r flat.Ref, v int64) bool {
	lo, hi := s.bounds(r)
	x := &s.nodes[r>>1]
	return lo <= v && v <= hi && (x.set < 0 || s.inSet(x, v))
}

func (s *store) size(r flat.Ref) uint64 {
	x := &s.nodes[r>>1]
	if x.set < 0 {
		return uint64(x.hi-x.lo) + 1
	}
	from, to, count := x.lo-x.first, x.hi-x.first, 0
	for w := from >> 6; w <= to>>6; w++ {
		word := s.words[int64(x.set)+w]
		if w == from>>6 {
			word &= ^uint64(0) << (from & 63)
		}
		if w == to>>6 {
			word &= ^uint64(0) >> (63 - to&63)
		}
		count += bits.OnesCount64(word)
	}
	return uint64(count)
}

func (s *store) fix(r flat.Ref, v int64) { s.between(r, v, v) }

func (s *store) between(r flat.Ref, lo, hi int64) {
	if r.Negated() {
		lo, hi = 1-min(max(hi, -1), 1), 1-max(min(lo, 2), 0)
	}
	n := int32(r >> 1)
	x := &s.nodes[n]
	if lo <= x.lo && hi >= x.hi {
		return
	}
	lo, hi = max(lo, x.lo), min(hi, x.hi)
	asked := [2]int64{lo, hi}
	if x.set >= 0 {
		for lo <= hi && !s.inSet(x, lo) {
			lo++
		}
		for lo <= hi && !s.inSet(x, hi) {
			hi--
		}
	} else if x.holes && lo <= hi {
		lo, _ = s.p.Domain(r).Ceiling(lo)
		hi, _ = s.p.Domain(r).Floor(hi)
	}
	if lo > hi {
		s.failed = true
		return
	}
	s.boundsTrail = append(s.boundsTrail, savedBounds{x.lo, x.hi, n})
	if x.lo, x.hi = lo, hi; lo == hi && len(x.differs) > 0 {
		s.fixed = append(s.fixed, n)
	}
	// A hole makes the change larger than its maker knows.
	if asked != [2]int64{lo, hi} {
		s.current = -1
	}
	s.wake(x.onBounds)
}

func (s *store) remove(r flat.Ref, v int64) {
	x := &s.nodes[r>>1]
	switch lo, hi := s.bounds(r); {
	case v == lo:
		s.between(r, v+1, hi)
	case v == hi:
		s.between(r, lo, v-1)
	case v > lo && v < hi && x.set >= 0 && s.inSet(x, v):
		at := x.set + int32((v-x.first)>>6)
		s.wordTrail = append(s.wordTrail, savedWord{s.words[at], at})
		s.words[at] &^= 1 << ((v - x.first) & 63)
		s.wake(x.onValue)
	}
}

func (s *store) wake(nodes []int32) {
	s.work += int64(len(nodes))
	for _, n := range nodes {
		if x := &s.nodes[n]; !x.queued && n != s.current {
			x.queued, s.queue = true, append(s.queue, n)
		}
	}
}
