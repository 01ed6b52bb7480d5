package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eprime-go/toolchain/eprime/internal/types"
	"github.com/eprime-go/toolchain/eprime/value"
)

// Reading is a name or a cell, such as q[3], with its value. The value is absent if it is undefined.
type Reading struct {
	Name  string
	Value value.Value
}

func (r Reading) String() string {
	if r.Value.Kind() == value.KindNone {
		return r.Name + " is undefined"
	}
	const longest = 200
	text := r.Value.String()
	if len(text) > longest {
		text = text[:longest] + "..."
	}
	return r.Name + " = " + text
}

// Violation is the smallest part of a constraint that is known to be false.
type Violation struct {
	Expr     *types.Expr
	Bindings []Reading
	Values   []Reading
}

// Violated calls report on each false part of the false Boolean e, until it
// returns false. The quantifier variables in bound have their values.
func (ev *Evaluator) Violated(e *types.Expr, bound []int, report func(Violation) bool) bool {
	more, found := true, false
	within := func(part *types.Expr, bound []int) bool {
		if !ev.Bool(part) && ev.Err == nil {
			found, more = true, ev.Violated(part, bound, report)
		}
		return more
	}
	switch e.Op {
	case types.OpAnd:
		for k := 0; k < len(e.Args) && more; k++ {
			within(e.Args[k], bound)
		}
	case types.OpForAll:
		inner := slices.Clone(bound)
		for _, g := range e.Loop.Generators {
			inner = append(inner, g.Slot)
		}
		ev.Each(e.Loop, func() bool { return within(e.Args[0], inner) })
	case types.OpImplies:
		if !e.Args[0].Decision {
			within(e.Args[1], bound)
		}
	}
	if found {
		return more
	}
	return report(Violation{e, ev.Bindings(bound), ev.Readings(e, bound)})
}

// Bindings returns the current values of the quantifier variables in these slots.
func (ev *Evaluator) Bindings(slots []int) []Reading {
	bindings := make([]Reading, len(slots))
	for k, slot := range slots {
		bindings[k] = Reading{ev.instance.Locals[slot].Name, ev.Local(slot)}
	}
	return bindings
}

// Readings returns the parameters, and the decision variables if there is a solution, that e reads.
func (ev *Evaluator) Readings(e *types.Expr, bound []int) (readings []Reading) {
	const most = 12
	e.Walk(func(e *types.Expr) bool {
		name := ev.Reference(e, bound)
		if name == "" || e.Decision && ev.Solution == nil || e.Type.Domain {
			return true
		}
		if len(readings) < most && !slices.ContainsFunc(readings, func(r Reading) bool { return r.Name == name }) {
			v, ok := ev.Value(e)
			if !ok {
				v = value.Value{}
			}
			readings = append(readings, Reading{name, v})
		}
		if len(e.Args) > 0 {
			for _, index := range e.Args[1:] {
				readings = appendNew(readings, ev.Readings(index, bound))
			}
		}
		return false
	})
	return readings
}

func appendNew(readings, more []Reading) []Reading {
	for _, next := range more {
		if !slices.ContainsFunc(readings, func(r Reading) bool { return r.Name == next.Name }) {
			readings = append(readings, next)
		}
	}
	return readings
}

// Reference spells e, with its indices evaluated, if it is a declared name or
// part of one and those indices are known. Otherwise it returns "".
func (ev *Evaluator) Reference(e *types.Expr, bound []int) string {
	switch e.Op {
	case types.OpFind:
		return ev.instance.Model.Finds[e.Slot].Name
	case types.OpGlobal:
		return ev.instance.Globals[e.Slot].Name
	case types.OpIndex, types.OpSlice:
	default:
		return ""
	}
	name := ev.Reference(e.Args[0], bound)
	if name == "" || slices.ContainsFunc(e.Free, func(slot int) bool { return !slices.Contains(bound, slot) }) {
		return ""
	}
	var indices []string
	for _, arg := range e.Args[1:] {
		if arg.Op == types.OpWhole {
			indices = append(indices, "..")
			continue
		}
		if arg.Decision && ev.Solution == nil {
			return ""
		}
		i, ok := ev.Int(arg)
		if !ok {
			return ""
		}
		indices = append(indices, fmt.Sprint(i))
	}
	return name + "[" + strings.Join(indices, ", ") + "]"
}
