package simplify

import (
	"cmp"
	"slices"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
)

const maxEliminationRounds = 4

// eliminateAll tries the cheapest variables first, and again those whose clauses have changed.
func (s *simplifier) eliminateAll() {
	type candidate struct {
		l    cnf.Lit
		cost int32
	}
	for range maxEliminationRounds {
		s.subsumeAll()
		var candidates []candidate
		for v, touched := range s.touched {
			l := cnf.Positive(v)
			if a, b := s.counts[l], s.counts[l.Not()]; touched && !s.frozen[v] && a+b > 0 && max(a, b) <= maxOccurrences {
				candidates = append(candidates, candidate{l, a * b})
			}
		}
		clear(s.touched)
		slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.cost, b.cost), cmp.Compare(a.l, b.l)) })
		for _, c := range candidates {
			if !s.working(1) {
				return
			}
			s.eliminate(c.l)
		}
	}
}

func (s *simplifier) eliminate(pivot cnf.Lit) {
	with, against := s.live(pivot), s.live(pivot.Not())
	if len(with)+len(against) == 0 || max(len(with), len(against)) > maxOccurrences || !s.resolveAll(pivot, with, against) {
		return
	}
	for _, l := range [2]cnf.Lit{pivot, pivot.Not()} {
		for _, c := range s.occurs[l] {
			s.remember(l, s.literals(c)...)
			s.remove(c)
		}
		s.occurs[l] = nil
	}
	for rest := s.scratch; len(rest) > 0; {
		end := slices.Index(rest, 0)
		s.add(rest[:end])
		rest = rest[end+1:]
	}
	s.propagate()
	s.subsumeAll()
}

// resolveAll leaves the resolvents in s.scratch, each ended by a zero, unless they are too many or too long.
func (s *simplifier) resolveAll(pivot cnf.Lit, with, against []int32) bool {
	s.scratch = s.scratch[:0]
	room := len(with) + len(against)
	for _, c := range with {
		first := s.literals(c)
		for _, l := range first {
			s.marked[l] = l != pivot
		}
		for i := 0; i < len(against) && room >= 0; i++ {
			second, start := s.literals(against[i]), len(s.scratch)
			s.effort -= len(second)
			if slices.ContainsFunc(second, func(l cnf.Lit) bool { return s.marked[l.Not()] }) {
				continue
			}
			for _, l := range first {
				if l != pivot {
					s.scratch = append(s.scratch, l)
				}
			}
			for _, l := range second {
				if l != pivot.Not() && !s.marked[l] {
					s.scratch = append(s.scratch, l)
				}
			}
			if room--; len(s.scratch)-start > maxClauseLength {
				room = -1
			}
			s.scratch = append(s.scratch, 0)
		}
		for _, l := range first {
			s.marked[l] = false
		}
		if room < 0 {
			return false
		}
	}
	return true
}
