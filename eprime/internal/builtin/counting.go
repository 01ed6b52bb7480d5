package builtin

import (
	"fmt"
	"slices"
	"sort"

	"github.com/eprime-go/toolchain/eprime/value"
)

const (
	bitmapWords   = 16
	fewestForSort = 8 // with fewer values to count, a scan for each is quicker
)

func allDiff(cells []int64) (int64, error) {
	if len(cells) < 2 {
		return 1, nil
	}
	lo := slices.Min(cells)
	if uint64(slices.Max(cells)-lo) >= 64*bitmapWords {
		slices.Sort(cells)
		return truth(len(slices.Compact(cells)) == len(cells)), nil
	}
	var seen [bitmapWords]uint64
	for _, cell := range cells {
		word, bit := (cell-lo)/64, uint64(1)<<((cell-lo)%64)
		if seen[word]&bit != 0 {
			return 0, nil
		}
		seen[word] |= bit
	}
	return 1, nil
}

func allDiffExcept(args []value.Value) (value.Value, error) {
	others := slices.DeleteFunc(slices.Clone(cellsOf(args[0])), func(cell int64) bool { return cell == args[1].Int() })
	holds, err := allDiff(others)
	return value.Bool(holds != 0), err
}

func gcc(args []value.Value) (value.Value, error) {
	return compareCounts(args[0], args[1], args[2], func(found, wanted int64) bool { return found == wanted })
}

func atMost(args []value.Value) (value.Value, error) {
	return compareCounts(args[0], args[2], args[1], func(found, wanted int64) bool { return found <= wanted })
}

func atLeast(args []value.Value) (value.Value, error) {
	return compareCounts(args[0], args[2], args[1], func(found, wanted int64) bool { return found >= wanted })
}

func compareCounts(x, values, counts value.Value, holds func(found, wanted int64) bool) (value.Value, error) {
	if err := parallel("values and counts", values, counts); err != nil {
		return value.Value{}, err
	}
	cells, occurs := cellsOf(x), occurrences
	if len(cellsOf(values)) >= fewestForSort {
		cells, occurs = slices.Clone(cells), sortedOccurrences
		slices.Sort(cells)
	}
	for k, v := range cellsOf(values) {
		if !holds(occurs(cells, v), cellsOf(counts)[k]) {
			return value.Bool(false), nil
		}
	}
	return value.Bool(true), nil
}

func sortedOccurrences(sorted []int64, wanted int64) int64 {
	first, _ := slices.BinarySearch(sorted, wanted)
	return int64(sort.Search(len(sorted)-first, func(k int) bool { return sorted[first+k] > wanted }))
}

// parallel checks that vectors which are read side by side have one length.
func parallel(names string, vectors ...value.Value) error {
	for _, v := range vectors[1:] {
		if a, b := len(cellsOf(vectors[0])), len(cellsOf(v)); a != b {
			return fmt.Errorf("its %s must have the same length, but one has %d elements and another %d", names, a, b)
		}
	}
	return nil
}
