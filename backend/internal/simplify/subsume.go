package simplify

import (
	"slices"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
)

// subsumeAll uses each new or shortened clause to remove or strengthen others.
func (s *simplifier) subsumeAll() {
	for len(s.unchecked) > 0 && s.working(1) {
		c := s.unchecked[len(s.unchecked)-1]
		s.unchecked, s.clauses[c].queued = s.unchecked[:len(s.unchecked)-1], false
		if n := s.clauses[c].length; n > 0 && n <= maxClauseLength {
			s.subsume(c)
			s.propagate()
		}
	}
}

func (s *simplifier) subsume(c int32) {
	lits, header := s.literals(c), s.clauses[c]
	frequency := func(l cnf.Lit) int32 { return s.counts[l] + s.counts[l.Not()] }
	rarest := lits[0]
	for _, l := range lits {
		if frequency(l) < frequency(rarest) {
			rarest = l
		}
	}
	if frequency(rarest) > 2*maxOccurrences {
		return
	}
	s.effort -= int(frequency(rarest)) / 4
	for _, l := range lits {
		s.marked[l] = true
	}
	for _, pivot := range [2]cnf.Lit{rarest, rarest.Not()} {
		// Backwards, since strengthening may take the current clause out of this list.
		for i := len(s.live(pivot)) - 1; i >= 0; i-- {
			d := s.occurs[pivot][i]
			if other := &s.clauses[d]; d != c && other.length >= header.length && header.signature&^other.signature == 0 {
				s.compare(d, header.length)
			}
		}
	}
	for _, l := range lits {
		s.marked[l] = false
	}
}

// compare checks d against the marked clause, which has that many literals.
func (s *simplifier) compare(d, length int32) {
	var shared, opposed int32
	var opposite cnf.Lit
	for _, l := range s.literals(d) {
		if s.marked[l] {
			shared++
		} else if s.marked[l.Not()] {
			opposed, opposite = opposed+1, l
		}
	}
	s.effort -= int(s.clauses[d].length)
	if shared == length {
		s.remove(d)
	} else if shared == length-1 && opposed == 1 {
		at := slices.Index(s.occurs[opposite], d)
		s.occurs[opposite] = slices.Delete(s.occurs[opposite], at, at+1)
		s.strengthen(d, opposite)
	}
}
