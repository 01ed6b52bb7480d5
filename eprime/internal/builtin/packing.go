package builtin

import (
	"cmp"
	"slices"

	"github.com/eprime-go/toolchain/eprime/value"
	"github.com/eprime-go/toolchain/internal/arith"
)

func cumulative(args []value.Value) (value.Value, error) {
	if err := parallel("starts, durations and uses", args[:3]...); err != nil {
		return value.Value{}, err
	}
	use := cellsOf(args[2])
	return withinCapacity(cellsOf(args[0]), cellsOf(args[1]), func(task int) int64 { return use[task] }, args[3].Int())
}

func disjunctive(args []value.Value) (value.Value, error) {
	if err := parallel("starts and durations", args...); err != nil {
		return value.Value{}, err
	}
	return withinCapacity(cellsOf(args[0]), cellsOf(args[1]), func(int) int64 { return 1 }, 1)
}

// withinCapacity sweeps over the times at which the load changes.
func withinCapacity(start, duration []int64, use func(task int) int64, capacity int64) (value.Value, error) {
	type event struct{ time, change int64 }
	events := make([]event, 0, 2*len(start))
	for task := range start {
		if duration[task] < 0 || use(task) < 0 {
			return value.Bool(false), nil
		}
		end, ok := arith.Add(start[task], duration[task])
		if !ok {
			return value.Value{}, ErrOverflow
		}
		if duration[task] > 0 {
			events = append(events, event{start[task], use(task)}, event{end, -use(task)})
		}
	}
	// At one time, the tasks that end make room before any other starts.
	slices.SortFunc(events, func(a, b event) int { return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.change, b.change)) })
	free := capacity
	for k := 0; k < len(events) && free >= 0; k++ {
		free -= events[k].change
	}
	return value.Bool(free >= 0), nil
}

// diffn sweeps from left to right, comparing a box only with those that start before it ends.
func diffn(args []value.Value) (value.Value, error) {
	if err := parallel("positions and sizes", args...); err != nil {
		return value.Value{}, err
	}
	type box struct{ left, right, bottom, top int64 }
	x, y, width, height := cellsOf(args[0]), cellsOf(args[1]), cellsOf(args[2]), cellsOf(args[3])
	boxes := make([]box, len(x))
	for k := range boxes {
		right, rightFits := arith.Add(x[k], width[k])
		top, topFits := arith.Add(y[k], height[k])
		if !rightFits || !topFits {
			return value.Value{}, ErrOverflow
		}
		boxes[k] = box{x[k], right, y[k], top}
	}
	slices.SortFunc(boxes, func(a, b box) int { return cmp.Compare(a.left, b.left) })
	for k, a := range boxes {
		for _, b := range boxes[k+1:] {
			if a.right <= b.left {
				break
			}
			if b.right > a.left && a.top > b.bottom && b.top > a.bottom {
				return value.Bool(false), nil
			}
		}
	}
	return value.Bool(true), nil
}
