package eval

import (
	"context"

	"github.com/eprime-go/toolchain/eprime/diag"
	"github.com/eprime-go/toolchain/eprime/internal/types"
	"github.com/eprime-go/toolchain/eprime/syntax"
	"github.com/eprime-go/toolchain/eprime/value"
)

// ParameterFile is the origin of values read from Essence Prime text.
type ParameterFile struct {
	Name    string
	Search  []syntax.Stmt   // replaces the model's
	Helpers map[string]bool // the lettings that later ones use
}

func (f *ParameterFile) String() string { return f.Name }

// Parameters evaluates the lettings of a parameter or solution file.
func Parameters(ctx context.Context, file *syntax.File) (*value.Assignment, error) {
	origin := &ParameterFile{Name: file.Source.Name(), Helpers: map[string]bool{}}
	lettings := &syntax.File{Source: file.Source}
	for _, stmt := range file.Stmts {
		switch stmt.(type) {
		case *syntax.Letting:
			lettings.Stmts = append(lettings.Stmts, stmt)
		case *syntax.Branching, *syntax.Heuristic:
			origin.Search = append(origin.Search, stmt)
		default:
			return nil, diag.Errorf(stmt.Span(), "this belongs in a model; a parameter or solution file holds only lettings").
				Help("the files may be swapped: name the model first, then its parameters")
		}
	}
	model, err := types.Check(lettings)
	if err != nil {
		return nil, err
	}
	instance, _, err := Bind(ctx, model, nil)
	if err != nil {
		return nil, err
	}
	values := value.NewAssignment()
	values.Origin = origin
	for slot, symbol := range model.Globals {
		values.Put(value.Entry{Name: symbol.Name, Value: instance.Values[slot], Origin: symbol.Span})
		origin.Helpers[symbol.Name] = len(symbol.Uses) > 0
	}
	return values, nil
}
