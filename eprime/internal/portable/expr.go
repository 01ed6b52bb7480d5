package portable

import (
	"fmt"
	"math"
	"strings"

	"github.com/eprime-go/toolchain/eprime/internal/builtin"
	"github.com/eprime-go/toolchain/eprime/internal/types"
	"github.com/eprime-go/toolchain/eprime/value"
)

var infix = map[types.Op]string{
	types.OpAdd: "+", types.OpMul: "*", types.OpDiv: "/", types.OpMod: "%", types.OpPow: "**",
	types.OpEq: "=", types.OpNe: "!=", types.OpLt: "<", types.OpLe: "<=", types.OpGt: ">", types.OpGe: ">=", types.OpIn: "in",
	types.OpAnd: `/\`, types.OpOr: `\/`, types.OpXor: "xor", types.OpImplies: "->", types.OpIff: "<->",
	types.OpIntersect: "intersect", types.OpMinus: "-",
}

func (p *printer) list(es []*types.Expr) string { return p.join(es, ", ", p.expr) }

func (p *printer) join(es []*types.Expr, between string, show func(*types.Expr) string) string {
	parts := make([]string, len(es))
	for k, e := range es {
		parts[k] = show(e)
	}
	return strings.Join(parts, between)
}

// operand prints e so that it binds more tightly than any operator.
func (p *printer) operand(e *types.Expr) string {
	_, isInfix := infix[e.Op]
	if isInfix || e.Op == types.OpNeg || e.Op == types.OpNot || e.Loop != nil && e.Type.IsScalar() || e.Func >= builtin.LexLt {
		return "(" + p.expr(e) + ")"
	}
	return p.expr(e)
}

func (p *printer) expr(e *types.Expr) string {
	if text, ok := p.folded(e); ok {
		return text
	}
	args := e.Args
	switch e.Op {
	case types.OpGlobal:
		return p.names[p.instance.Globals[e.Slot]]
	case types.OpFind:
		return p.names[p.instance.Model.Finds[e.Slot]]
	case types.OpLocal:
		return p.names[p.instance.Locals[e.Slot]]
	case types.OpNeg:
		return "-" + p.operand(args[0])
	case types.OpNot:
		return "!" + p.operand(args[0])
	case types.OpAbs:
		return "|" + p.operand(args[0]) + "|"
	case types.OpForAll, types.OpExists, types.OpSum:
		return p.quantifier(e, e.Loop.Generators)
	case types.OpComprehension:
		return p.comprehension(e)
	case types.OpMatrix:
		return "[" + p.list(args) + p.index(e) + "]"
	case types.OpIndex, types.OpSlice:
		return p.operand(args[0]) + "[" + p.list(args[1:]) + "]"
	case types.OpWhole:
		return ".."
	case types.OpCall, types.OpShape:
		return p.call(e)
	case types.OpCatchUndef:
		return p.catchUndef(args[0], args[1])
	case types.OpPow:
		if args[1].Decision {
			return p.power(args[0], args[1])
		}
	case types.OpIn:
		if text, ok := p.openMembership(args[0], args[1]); ok {
			return text
		}
	case types.OpRange:
		return "int(" + p.item(e) + ")"
	case types.OpUnion:
		return "int(" + p.join(args, ", ", p.item) + ")"
	case types.OpMatrixDomain:
		return "matrix indexed by [" + p.list(args[:len(args)-1]) + "] of " + p.expr(args[len(args)-1])
	}
	if e.Op == types.OpAdd && len(args) == 1 {
		return "toInt(" + p.expr(args[0]) + ")"
	}
	posted := p.posted == e && e.Op == types.OpAnd
	return p.join(args, " "+infix[e.Op]+" ", func(arg *types.Expr) string {
		if posted {
			p.posted = arg
		}
		return p.operand(arg)
	})
}

// folded prints a literal, or a call that is the same throughout the instance, as its value.
func (p *printer) folded(e *types.Expr) (string, bool) {
	if e.Op != types.OpInt && e.Op != types.OpValue && (e.Op != types.OpCall && e.Op != types.OpShape || e.Decision || len(e.Free) > 0) {
		return "", false
	}
	v, defined := p.ev.Value(e)
	if v.Kind() == value.KindInt && defined {
		return number(v.Int()), true
	}
	if !defined {
		return "", false
	}
	return literal(v), true
}

func (p *printer) index(e *types.Expr) string {
	if e.Index == nil {
		return ""
	}
	return "; " + p.expr(e.Index)
}

func (p *printer) item(e *types.Expr) string {
	if e.Op != types.OpRange {
		return p.expr(e)
	}
	return p.join(e.Args, "..", func(bound *types.Expr) string {
		if bound.Op == types.OpInt && (bound.Int == math.MinInt64 || bound.Int == math.MaxInt64) {
			return ""
		}
		return p.operand(bound)
	})
}

// catchUndef adds a default that is no literal afterwards, since Savile Row takes no other.
func (p *printer) catchUndef(e, fallback *types.Expr) string {
	if fallback.Op == types.OpInt {
		return "catchUndef(" + p.expr(e) + ", " + p.expr(fallback) + ")"
	}
	return fmt.Sprintf("(catchUndef(%s - %s, 0) + %[2]s)", p.operand(e), p.operand(fallback))
}

// power leaves undefinedness to a division, since on its Minion route Savile Row requires every power to be defined.
func (p *printer) power(base, exponent *types.Expr) string {
	return fmt.Sprintf("(%[1]s ** max(%[2]s, toInt(%[1]s = 0))) / toInt(%[2]s >= toInt(%[1]s = 0))", p.operand(base), p.operand(exponent))
}

// openMembership spells membership of an infinite set as comparisons, since Minion takes no such set.
func (p *printer) openMembership(x, set *types.Expr) (string, bool) {
	if len(set.Free) > 0 {
		return "", false
	}
	domain, defined := p.ev.Domain(set)
	if !defined || domain.IsFinite() {
		return "", false
	}
	member, options := p.operand(x), make([]string, domain.NumIntervals())
	for k := range options {
		switch r := domain.Interval(k); {
		case r.Lo == math.MinInt64 && r.Hi == math.MaxInt64:
			options[k] = member + " = " + member
		case r.Lo == math.MinInt64:
			options[k] = member + " <= " + number(r.Hi)
		case r.Hi == math.MaxInt64:
			options[k] = member + " >= " + number(r.Lo)
		default:
			options[k] = member + " in " + value.UnionOf(r).String()
		}
	}
	return strings.Join(options, ` \/ `), true
}

// generator declares a quantifier variable until the returned function is called.
func (p *printer) generator(g types.Generator) (text string, release func()) {
	domain := p.operand(g.Domain)
	name := p.declare(p.instance.Locals[g.Slot])
	return name + " : " + domain, func() { delete(p.taken, name) }
}

func (p *printer) quantifier(e *types.Expr, generators []types.Generator) string {
	if len(generators) == 0 {
		if p.posted == e && e.Op == types.OpForAll {
			p.posted = e.Args[0]
		}
		return p.expr(e.Args[0])
	}
	words := map[types.Op][2]string{types.OpForAll: {"forAll", "and"}, types.OpExists: {"exists", "or"}, types.OpSum: {"sum", "sum"}}[e.Op]
	declaration, release := p.generator(generators[0])
	defer release()
	body := p.quantifier(e, generators[1:])
	if conditions := generators[0].Conditions; len(conditions) > 0 {
		return words[1] + "([" + body + " | " + declaration + ", " + p.list(conditions) + "])"
	}
	return words[0] + " " + declaration + " . (" + body + ")"
}

// comprehension moves the conditions last, where Savile Row wants them. A domain that they guard is emptied instead.
func (p *printer) comprehension(e *types.Expr) string {
	var clauses []string
	var conditions []*types.Expr
	index := p.index(e)
	for _, g := range e.Loop.Generators {
		declaration, release := p.generator(g)
		defer release()
		if name, domain, _ := strings.Cut(declaration, " : "); g.Domain.Partial && len(conditions) > 0 && g.Domain.Type.IsSet() {
			declaration = fmt.Sprintf("%s : toSet(flatten([[%[1]s_ | %[1]s_ : %s] | %[1]s__ : int(1), %[3]s]))", name, domain, p.list(conditions))
		}
		clauses = append(clauses, declaration)
		conditions = append(conditions, g.Conditions...)
	}
	if len(conditions) > 0 {
		clauses = append(clauses, p.list(conditions))
	}
	return "[" + p.expr(e.Args[0]) + " | " + strings.Join(clauses, ", ") + index + "]"
}
