// Package cnf holds clauses, and the record of how a problem's integers are
// spelt in them.
//
// Encoders write to one [Formula], so the built-in solver, a DIMACS file and
// the statistics all see the same clauses.
package cnf

import "iter"

// Lit is a variable or its negation: twice the variable's number, plus one if
// negated. Variables count from 1, as in DIMACS, and the zero Lit is none.
type Lit uint32

// Variable 1 is true in every formula, which spares encoders special cases for constants.
const (
	True  Lit = 2
	False Lit = 3
)

// Positive returns the literal that is true when variable v is.
func Positive(v int) Lit { return Lit(v) << 1 }

// Not returns the negation of l.
func (l Lit) Not() Lit { return l ^ 1 }

// Var returns the number of l's variable.
func (l Lit) Var() int { return int(l >> 1) }

// Negated reports whether l is the negation of its variable.
func (l Lit) Negated() bool { return l&1 == 1 }

// IsConstant reports whether l is True or False.
func (l Lit) IsConstant() bool { return l|1 == False }

// Formula is a list of clauses. A clause may be empty, repeat a literal or be a tautology.
type Formula struct {
	Vars    int   // the highest variable
	Clauses int   // how many clauses Lits holds
	Lits    []Lit // the clauses, each ended by a zero
}

// NewFormula returns a formula whose only clause makes True true.
func NewFormula() *Formula { return &Formula{Vars: 1, Clauses: 1, Lits: []Lit{True, 0}} }

// Fresh returns the positive literal of a new variable.
func (f *Formula) Fresh() Lit {
	f.Vars++
	return Positive(f.Vars)
}

// Add appends a clause, leaving out False, or nothing if the clause holds True.
func (f *Formula) Add(clause ...Lit) {
	if len(f.Lits)+len(clause) >= cap(f.Lits) {
		// Doubling copies far less than append's growth does on formulas of millions of literals.
		f.Lits = append(make([]Lit, 0, 2*cap(f.Lits)+len(clause)+1024), f.Lits...)
	}
	lits := f.Lits
	for _, l := range clause {
		if l == True {
			return
		}
		if l != False {
			lits = append(lits, l)
		}
	}
	lits = append(lits, 0)
	f.Lits = lits
	f.Clauses++
}

// All yields each clause, without its zero. The caller must not change it.
func (f *Formula) All() iter.Seq[[]Lit] {
	return func(yield func([]Lit) bool) {
		start := 0
		for i, l := range f.Lits {
			if l == 0 {
				if !yield(f.Lits[start:i:i]) {
					return
				}
				start = i + 1
			}
		}
	}
}

// Model is a value for each variable, indexed by its number.
type Model []bool

// Holds reports whether l is true in m.
func (m Model) Holds(l Lit) bool { return m[l>>1] != l.Negated() }
