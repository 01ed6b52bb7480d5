package types

import (
	"fmt"

	"github.com/eprime-go/toolchain/eprime/value"
)

// Type is the type of an expression. The zero Type is the integer.
type Type struct {
	Dims int32 // 0 for a scalar
	Bool bool  // the scalar, or each cell, is a Boolean
	// Domain makes this the type of a domain whose members have the type that the other fields describe.
	Domain bool
}

// IsScalar reports whether t is the integer or the Boolean.
func (t Type) IsScalar() bool { return t.Dims == 0 && !t.Domain }

// IsBool reports whether t is one Boolean.
func (t Type) IsBool() bool { return t.Bool && t.IsScalar() }

// IsMatrix reports whether t is a matrix.
func (t Type) IsMatrix() bool { return t.Dims > 0 && !t.Domain }

// IsSet reports whether t is a domain of scalars.
func (t Type) IsSet() bool { return t.Domain && t.Dims == 0 }

// Member returns the type of the members of a domain.
func (t Type) Member() Type { return Type{Dims: t.Dims, Bool: t.Bool} }

// CellKind returns the kind of the scalar, or of each cell.
func (t Type) CellKind() value.Kind {
	if t.Bool {
		return value.KindBool
	}
	return value.KindInt
}

// TypeOf returns the type of a value.
func TypeOf(v value.Value) Type {
	if m := v.Matrix(); m != nil {
		return Type{Dims: int32(m.Depth()), Bool: m.CellKind() == value.KindBool}
	}
	return Type{Domain: v.Kind() == value.KindDomain, Bool: v.Kind() == value.KindBool || v.Domain().IsBool()}
}

// String describes t as a message would, such as "an integer".
func (t Type) String() string {
	switch {
	case t.IsSet():
		return "a domain"
	case t.Domain:
		return "a matrix domain"
	case t.IsBool():
		return "a Boolean"
	case t.IsScalar():
		return "an integer"
	case t.Bool:
		return fmt.Sprintf("a %d-dimensional matrix of Booleans", t.Dims)
	}
	return fmt.Sprintf("a %d-dimensional matrix of integers", t.Dims)
}
