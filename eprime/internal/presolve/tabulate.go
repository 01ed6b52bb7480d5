package presolve

import (
	"context"
	"slices"

	"github.com/eprime-go/toolchain/internal/flat"
)

const (
	maxTabulatedVariables = 3
	maxTabulatedNodes     = 100
	maxTabulatedRows      = 20_000
	tabulationWork        = 30_000_000
)

// expression is the nodes under one constraint.
type expression struct {
	variables, nodes []flat.Ref
	// joins counts the integer nodes that combine several operands. Each is a
	// step at which propagation keeps bounds only, or forgets that a variable occurs twice.
	joins int
}

// tabulate replaces constraints over two or three small variables by tables, where they would propagate badly.
func tabulate(ctx context.Context, p *flat.Problem) bool {
	var replaced []int
	var e expression
	seen, values, work := make([]int32, p.Len()), make([]int64, p.Len()), tabulationWork
	for i, c := range p.Constraints {
		e = expression{variables: e.variables[:0], nodes: e.nodes[:0]}
		if !e.collect(p, c.Ref.Plain(), seen, int32(i+1)) || e.joins < len(e.variables) || len(e.variables) < 2 {
			continue
		}
		rows := int64(1)
		for _, x := range e.variables {
			rows *= min(p.Domain(x).Size(), maxTabulatedRows+1)
		}
		if rows > maxTabulatedRows {
			continue
		}
		if work -= int(rows) * len(e.nodes); work < 0 || ctx.Err() != nil {
			break
		}
		table := &flat.Table{Arity: len(e.variables)}
		e.fill(p, c.Ref, table, values, 0)
		// Each row of a longer table costs a variable.
		if table.Arity == 2 || int64(table.Len()) <= rows/4 {
			p.Origin, replaced = c.Origin, append(replaced, i)
			p.Post(p.InTable(e.variables, table))
		}
	}
	p.Retract(replaced)
	return len(replaced) > 0
}

// collect lists the nodes under r, operands first, and reports whether they are few enough.
func (e *expression) collect(p *flat.Problem, r flat.Ref, seen []int32, stamp int32) bool {
	if seen[r.Node()] == stamp {
		return true
	}
	seen[r.Node()] = stamp
	op, args := p.Op(r), p.Args(r)
	if op == flat.OpVar {
		e.variables = append(e.variables, r)
		return len(e.variables) <= maxTabulatedVariables
	}
	if !op.CanEvaluate() || len(args) > maxTabulatedNodes ||
		slices.ContainsFunc(args, func(arg flat.Ref) bool { return !e.collect(p, arg.Plain(), seen, stamp) }) {
		return false
	}
	if e.nodes = append(e.nodes, r); !p.IsBool(r) && len(args) > 1 {
		e.joins++
	}
	return len(e.nodes) <= maxTabulatedNodes
}

func (e *expression) fill(p *flat.Problem, constraint flat.Ref, table *flat.Table, values []int64, depth int) {
	if depth < len(e.variables) {
		for v := range p.Domain(e.variables[depth]).Values() {
			values[e.variables[depth].Node()] = v
			e.fill(p, constraint, table, values, depth+1)
		}
		return
	}
	for _, r := range e.nodes {
		values[r.Node()] = p.Evaluate(r, values)
	}
	if (values[constraint.Node()] == 1) != constraint.Negated() {
		for _, x := range e.variables {
			table.Cells = append(table.Cells, values[x.Node()])
		}
	}
}
