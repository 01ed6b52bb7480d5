package value

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Interval is the integers from Lo to Hi, both included.
type Interval struct{ Lo, Hi int64 }

// Domain is an immutable set of integers. The zero Domain is empty.
//
// The extreme 64-bit values stand for open ends: int(3..) is
// Range(3, math.MaxInt64).
type Domain struct {
	lo, hi   int64
	parts    []Interval // nil unless the set has holes
	occupied bool
	boolean  bool
}

// Range returns lo..hi, which is empty if lo > hi.
func Range(lo, hi int64) Domain {
	if lo > hi {
		return Domain{}
	}
	return Domain{lo: lo, hi: hi, occupied: true}
}

// Integers returns the domain int, open at both ends.
func Integers() Domain { return Range(math.MinInt64, math.MaxInt64) }

// Booleans returns the domain bool: the set {0, 1}, printed as "bool".
func Booleans() Domain { return Domain{lo: 0, hi: 1, occupied: true, boolean: true} }

// DomainOf returns the set of the given values, which may repeat.
func DomainOf(values ...int64) Domain {
	if !slices.IsSorted(values) {
		values = slices.Sorted(slices.Values(values))
	}
	var parts []Interval
	for _, v := range values {
		parts = appendMerged(parts, Interval{v, v})
	}
	return fromSorted(parts)
}

// UnionOf returns the union of the intervals, in any order. Reversed ones are empty.
func UnionOf(intervals ...Interval) Domain {
	sorted := slices.Clone(intervals)
	slices.SortFunc(sorted, func(a, b Interval) int { return cmp.Compare(a.Lo, b.Lo) })
	parts := sorted[:0]
	for _, next := range sorted {
		if next.Lo <= next.Hi {
			parts = appendMerged(parts, next)
		}
	}
	return fromSorted(parts)
}

func appendMerged(parts []Interval, next Interval) []Interval {
	if n := len(parts); n > 0 && (next.Lo <= parts[n-1].Hi || next.Lo-1 == parts[n-1].Hi) {
		parts[n-1].Hi = max(parts[n-1].Hi, next.Hi)
		return parts
	}
	return append(parts, next)
}

func fromSorted(parts []Interval) Domain {
	if len(parts) == 0 {
		return Domain{}
	}
	d := Range(parts[0].Lo, parts[len(parts)-1].Hi)
	if len(parts) > 1 {
		d.parts = parts
	}
	return d
}

// IsEmpty reports whether d has no value.
func (d Domain) IsEmpty() bool { return !d.occupied }

// IsBool reports whether d is the domain bool rather than a set of integers.
func (d Domain) IsBool() bool { return d.boolean }

// IsFinite reports whether d has no open end.
func (d Domain) IsFinite() bool { return d.lo != math.MinInt64 && d.hi != math.MaxInt64 }

// HasHoles reports whether some integer between Min and Max is missing.
func (d Domain) HasHoles() bool { return d.parts != nil }

// Min returns the smallest value, or 0 if d is empty.
func (d Domain) Min() int64 { return d.lo }

// Max returns the largest value, or 0 if d is empty.
func (d Domain) Max() int64 { return d.hi }

// NumIntervals returns the number of maximal runs of consecutive values.
func (d Domain) NumIntervals() int {
	if d.parts == nil && d.occupied {
		return 1
	}
	return len(d.parts)
}

// Interval returns the i-th run of consecutive values, counted from 0.
func (d Domain) Interval(i int) Interval {
	if d.parts == nil {
		return Interval{d.lo, d.hi}
	}
	return d.parts[i]
}

// Intervals yields the maximal runs of consecutive values in ascending order.
func (d Domain) Intervals() iter.Seq[Interval] {
	return func(yield func(Interval) bool) {
		for i := range d.NumIntervals() {
			if !yield(d.Interval(i)) {
				return
			}
		}
	}
}

// Values yields every value in ascending order.
func (d Domain) Values() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for i := range d.NumIntervals() {
			run := d.Interval(i)
			for v := run.Lo; ; v++ {
				if !yield(v) {
					return
				}
				if v == run.Hi {
					break
				}
			}
		}
	}
}

// Size returns the number of values, or math.MaxInt64 if there are more.
func (d Domain) Size() int64 {
	var size uint64
	for i := range d.NumIntervals() {
		run := d.Interval(i)
		width := uint64(run.Hi) - uint64(run.Lo)
		if width >= math.MaxInt64-size {
			return math.MaxInt64
		}
		size += width + 1
	}
	return int64(size)
}

// firstRunReaching returns the first run whose upper end is at least v.
func (d Domain) firstRunReaching(v int64) int {
	lo, hi := 0, len(d.parts)
	for lo < hi {
		if mid := (lo + hi) / 2; d.parts[mid].Hi < v {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// Contains reports whether v is in d.
func (d Domain) Contains(v int64) bool {
	if v < d.lo || v > d.hi || !d.occupied {
		return false
	}
	return d.parts == nil || d.parts[d.firstRunReaching(v)].Lo <= v
}

// Position returns how many values of d are below v, and whether v is in d.
func (d Domain) Position(v int64) (int64, bool) {
	if d.parts == nil && d.occupied && d.lo <= v && v <= d.hi {
		return v - d.lo, true
	}
	var below int64
	for run := range d.Intervals() {
		if v < run.Lo {
			break
		}
		if v <= run.Hi {
			return below + v - run.Lo, true
		}
		below += run.Hi - run.Lo + 1
	}
	return below, false
}

// At returns the k-th smallest value, counted from 0. k must be below Size.
func (d Domain) At(k int64) int64 {
	for _, run := range d.parts {
		if uint64(k) <= uint64(run.Hi)-uint64(run.Lo) {
			return run.Lo + k
		}
		k -= run.Hi - run.Lo + 1
	}
	return d.lo + k
}

// Ceiling returns the smallest value that is at least v, if there is one.
func (d Domain) Ceiling(v int64) (int64, bool) {
	switch {
	case !d.occupied || v > d.hi:
		return 0, false
	case d.parts == nil:
		return max(v, d.lo), true
	}
	return max(v, d.parts[d.firstRunReaching(v)].Lo), true
}

// Floor returns the largest value that is at most v, if there is one.
func (d Domain) Floor(v int64) (int64, bool) {
	switch {
	case !d.occupied || v < d.lo:
		return 0, false
	case d.parts == nil || v >= d.hi:
		return min(v, d.hi), true
	}
	i := d.firstRunReaching(v)
	if d.parts[i].Lo <= v {
		return v, true
	}
	return d.parts[i-1].Hi, true
}

// Union returns the values in d or in other.
func (d Domain) Union(other Domain) Domain {
	union := UnionOf(slices.AppendSeq(slices.Collect(d.Intervals()), other.Intervals())...)
	union.boolean = d.boolean && other.boolean
	return union
}

// Intersect returns the values in both d and other.
func (d Domain) Intersect(other Domain) Domain {
	if !d.occupied || !other.occupied {
		return Domain{}
	}
	if d.parts == nil && other.parts == nil {
		common := Range(max(d.lo, other.lo), min(d.hi, other.hi))
		common.boolean = d.boolean && other.boolean
		return common
	}
	if other.parts == nil && other.lo <= d.lo && d.hi <= other.hi {
		return d
	}
	var parts []Interval
	for i, j := 0, 0; i < d.NumIntervals() && j < other.NumIntervals(); {
		a, b := d.Interval(i), other.Interval(j)
		if lo, hi := max(a.Lo, b.Lo), min(a.Hi, b.Hi); lo <= hi {
			parts = append(parts, Interval{lo, hi})
		}
		if a.Hi < b.Hi {
			i++
		} else {
			j++
		}
	}
	return fromSorted(parts)
}

// Minus returns the values in d that are not in other.
func (d Domain) Minus(other Domain) Domain {
	if !d.Overlaps(other) {
		d.boolean = false
		return d
	}
	gaps := make([]Interval, 0, other.NumIntervals()+1)
	next := int64(math.MinInt64)
	for run := range other.Intervals() {
		if run.Lo > next {
			gaps = append(gaps, Interval{next, run.Lo - 1})
		}
		next = run.Hi + 1
	}
	if other.hi != math.MaxInt64 {
		gaps = append(gaps, Interval{next, math.MaxInt64})
	}
	return d.Intersect(fromSorted(gaps))
}

// Overlaps reports whether d and other share a value.
func (d Domain) Overlaps(other Domain) bool {
	if d.NumIntervals() > other.NumIntervals() {
		d, other = other, d
	}
	for run := range d.Intervals() {
		if v, ok := other.Ceiling(run.Lo); ok && v <= run.Hi {
			return true
		}
	}
	return false
}

// SubsetOf reports whether every value of d is in other.
func (d Domain) SubsetOf(other Domain) bool {
	for run := range d.Intervals() {
		if !other.Contains(run.Lo) || other.Interval(other.firstRunReaching(run.Lo)).Hi < run.Hi {
			return false
		}
	}
	return true
}

// Equal reports whether d and other hold the same values.
func (d Domain) Equal(other Domain) bool {
	return d.occupied == other.occupied && d.lo == other.lo && d.hi == other.hi && slices.Equal(d.parts, other.parts)
}

// String returns d as Essence Prime, such as "int(1,3,5..6)" or "bool".
func (d Domain) String() string {
	if d.boolean {
		return "bool"
	}
	var text strings.Builder
	text.WriteString("int(")
	for i := range d.NumIntervals() {
		run := d.Interval(i)
		if i > 0 {
			text.WriteByte(',')
		}
		if run.Lo != math.MinInt64 || run.Lo == run.Hi {
			text.WriteString(strconv.FormatInt(run.Lo, 10))
		}
		if run.Lo == run.Hi {
			continue
		}
		text.WriteString("..")
		if run.Hi != math.MaxInt64 {
			text.WriteString(strconv.FormatInt(run.Hi, 10))
		}
	}
	text.WriteByte(')')
	return text.String()
}
