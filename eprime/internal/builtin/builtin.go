// Package builtin is the table of the language's functions and global
// constraints: for each, its name, its signature and its meaning on values.
//
// The type checker reads the signatures, and the evaluator calls the meanings.
// A meaning is given defined arguments of the stated types. It is written for
// plainness and in near-linear time, and shares nothing with any encoding.
package builtin

import (
	"errors"

	"github.com/eprime-go/toolchain/eprime/value"
)

// Func names a row of the table.
type Func uint8

// The built-ins. Those from LexLt on are operators or helpers, and cannot be called by name.
const (
	None Func = iota
	Sum
	Product
	And
	Or
	Xor
	Min // of one matrix
	Max
	Count
	Factorial
	Popcount
	If // only ever constant
	ElementID
	Flatten
	FlattenOuter // flatten(k, m); k is an integer literal
	Cat
	List
	ToSet
	Length // these three are called by shape
	IndexOf
	IsRegular
	AllDiff
	AllDiffExcept
	GCC
	AtMost
	AtLeast
	Table
	TableShort
	Circuit
	Inverse
	Cumulative
	Disjunctive
	Diffn
	LexLt // the reverse orders and inclusions swap their operands
	LexLe
	Subset
	SubsetEq
	SameShape // called by shape
	DifferentShape
	numFuncs
)

// The ways in which a meaning can fail. Any other error says why the call is invalid.
var (
	ErrUndefined = errors.New("undefined")
	ErrOverflow  = errors.New("overflow")
)

// Shape is the form of an argument or a result.
type Shape uint8

// The shapes. Those from Scalar to Cube equal their number of dimensions.
const (
	Scalar Shape = iota
	Vector
	Grid
	Cube
	AnyMatrix
	AnyValue // a scalar or a matrix
	Set
)

// Param describes one argument.
type Param struct {
	Name     string
	Shape    Shape
	Bool     bool // integers will not do
	Constant bool
}

// Result says how the type of a call follows from its arguments.
type Result uint8

// The results.
const (
	Int Result = iota
	Bool
	Domain
	Derived // the type checker works it out
)

// Spec is one row of the table.
type Spec struct {
	Name     string
	Params   []Param
	Variadic bool // the last parameter may repeat
	Result   Result
	Partial  bool // may be undefined on defined arguments
	ByShape  bool // reads only the index domains of its arguments
	Summary  string

	// Exactly one of these gives the meaning. Fold serves a function of the
	// cells of one vector, which it may reorder; it spares building a matrix.
	Fold  func(cells []int64) (int64, error)
	Apply func(args []value.Value) (value.Value, error)
}

// Spec returns f's row of the table.
func (f Func) Spec() *Spec { return &table[f] }

// String returns f's name.
func (f Func) String() string { return table[f].Name }

// Lookup returns the first built-in that a model calls by this name, or None.
func Lookup(name string) Func {
	if name == "alldifferent" {
		return AllDiff
	}
	for f := None + 1; f < LexLt; f++ {
		if table[f].Name == name {
			return f
		}
	}
	return None
}

// Callable returns the built-ins that a model can call by name.
func Callable() []Func {
	var funcs []Func
	for f := None + 1; f < LexLt; f++ {
		funcs = append(funcs, f)
	}
	return funcs
}
