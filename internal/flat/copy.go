package flat

import "slices"

// Copy returns the node r of source, made again in p from new operands. r is neither negated nor a variable.
func (p *Problem) Copy(source *Problem, r Ref, args []Ref) Ref {
	nums := source.Nums(r)
	switch op := source.Op(r); op {
	case OpConst:
		c, _ := source.Constant(r)
		return p.Const(c)
	case OpLinear:
		return p.Linear(p.scratchTerms(args, nums), nums[len(args)])
	case OpHold:
		return p.Hold(args[0])
	case OpMap:
		return p.copyMap(source, r, args[0])
	case OpMul:
		return p.Mul(args[0], args[1])
	case OpMin, OpMax:
		return p.extreme(op, args)
	case OpElement:
		return p.Element(args[:len(nums)/2], nums, args[len(nums)/2:])
	case OpIn:
		return p.In(args[0], source.Set(r))
	case OpAnd:
		return p.And(args...)
	case OpXor:
		return p.Xor(args[0], args[1])
	case OpAllDiff:
		return p.AllDiff(args, nums...)
	case OpTable:
		return p.InTable(args, source.TableOf(r))
	case OpLex:
		return p.Lex(args[:len(args)/2], args[len(args)/2:], nums[0] == 1)
	default:
		return p.Global(op, args, nums)
	}
}

func (p *Problem) scratchTerms(args []Ref, coefs []int64) []Term {
	p.copied = p.copied[:0]
	for k, arg := range args {
		p.copied = append(p.copied, Term{arg, coefs[k]})
	}
	return p.copied
}

func (p *Problem) copyMap(source *Problem, r, x Ref) Ref {
	if p.Domain(x).Size() <= MaxListed {
		return p.Map(x, func(v int64) int64 { return source.Lookup(r, v) })
	}
	// The new operand takes the same values, but its domain has lost its holes.
	var terms []Term
	for v := range source.Domain(source.Args(r)[0]).Values() {
		terms = append(terms, Term{p.Is(x, v), source.Lookup(r, v)})
	}
	return p.Linear(terms, 0)
}

// CanEvaluate reports whether [Problem.Evaluate] handles op.
func (op Op) CanEvaluate() bool { return op <= OpAllDiff }

// Evaluate returns the value of the plain node r, which is no variable, given the values of its operands by node.
func (p *Problem) Evaluate(r Ref, values []int64) int64 {
	args, nums := p.Args(r), p.Nums(r)
	of := func(arg Ref) int64 { return values[arg.Node()] ^ int64(arg&1) }
	switch op := p.Op(r); op {
	case OpConst:
		c, _ := p.Constant(r)
		return c
	case OpLinear:
		sum := nums[len(args)]
		for k, arg := range args {
			sum += nums[k] * of(arg)
		}
		return sum
	case OpHold:
		return of(args[0])
	case OpMap, OpIn:
		return p.applyUnary(r, of(args[0]))
	case OpMul:
		return of(args[0]) * of(args[1])
	case OpXor:
		return of(args[0]) ^ of(args[1])
	case OpElement:
		return of(args[int64(len(nums)/2)+offset(nums, func(dim int) int64 { return of(args[dim]) })])
	case OpAllDiff:
		for k, a := range args {
			if !slices.Contains(nums, of(a)) && slices.ContainsFunc(args[:k], func(b Ref) bool { return of(a) == of(b) }) {
				return 0
			}
		}
		return 1
	default:
		result := of(args[0])
		for _, arg := range args[1:] {
			if op == OpMax {
				result = max(result, of(arg))
			} else {
				result = min(result, of(arg))
			}
		}
		return result
	}
}
