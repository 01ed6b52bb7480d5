package syntax

// Op is a prefix or infix operator.
type Op uint8

// The operators, from the tightest to the loosest.
const (
	Not Op = iota + 1
	Pow
	Neg
	Mul
	Div
	Mod
	Intersect
	Add
	Sub
	Union
	Eq
	Ne
	Lt
	Le
	Gt
	Ge
	In
	LexLt
	LexLe
	LexGt
	LexGe
	Subset
	SubsetEq
	Supset
	SupsetEq
	And
	Xor
	Or
	Implies
	Iff
)

// level is how tightly an operator binds: the higher, the tighter.
type level uint8

const (
	levelAny level = iota
	levelImplies
	levelOr
	levelXor
	levelAnd
	levelCompare
	levelAdd
	levelIntersect
	levelMul
	levelNeg
	levelPow
	levelNot
	levelOperand
)

// grouping says what a run of operators of one level means.
type grouping uint8

const (
	groupPrefix grouping = iota
	groupChain           // from the left, in one Chain
	groupLeft            // from the left, in nested Binary nodes
	groupRight
	groupNone // needs brackets
)

// operators serves both the parser and the printer.
var operators = [...]struct {
	text     string
	level    level
	grouping grouping
}{
	Not:       {"!", levelNot, groupPrefix},
	Pow:       {"**", levelPow, groupRight},
	Neg:       {"-", levelNeg, groupPrefix},
	Mul:       {"*", levelMul, groupChain},
	Div:       {"/", levelMul, groupChain},
	Mod:       {"%", levelMul, groupChain},
	Intersect: {"intersect", levelIntersect, groupChain},
	Add:       {"+", levelAdd, groupChain},
	Sub:       {"-", levelAdd, groupChain},
	Union:     {"union", levelAdd, groupChain},
	Eq:        {"=", levelCompare, groupNone},
	Ne:        {"!=", levelCompare, groupNone},
	Lt:        {"<", levelCompare, groupNone},
	Le:        {"<=", levelCompare, groupNone},
	Gt:        {">", levelCompare, groupNone},
	Ge:        {">=", levelCompare, groupNone},
	In:        {"in", levelCompare, groupLeft},
	LexLt:     {"<lex", levelCompare, groupLeft},
	LexLe:     {"<=lex", levelCompare, groupLeft},
	LexGt:     {">lex", levelCompare, groupLeft},
	LexGe:     {">=lex", levelCompare, groupLeft},
	Subset:    {"subset", levelCompare, groupLeft},
	SubsetEq:  {"subsetEq", levelCompare, groupLeft},
	Supset:    {"supset", levelCompare, groupLeft},
	SupsetEq:  {"supsetEq", levelCompare, groupLeft},
	And:       {`/\`, levelAnd, groupChain},
	Xor:       {"xor", levelXor, groupChain},
	Or:        {`\/`, levelOr, groupChain},
	Implies:   {"->", levelImplies, groupNone},
	Iff:       {"<->", levelImplies, groupNone},
}

// String returns the operator as it is written.
func (op Op) String() string { return operators[op].text }

func (op Op) level() level       { return operators[op].level }
func (op Op) grouping() grouping { return operators[op].grouping }
