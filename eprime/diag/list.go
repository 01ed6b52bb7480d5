package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxKept is how many errors a List keeps, and how many warnings besides.
const maxKept = 20

// List collects diagnostics. It drops repeats and caps errors and warnings
// separately, so that warnings never crowd an error out. The zero value is empty.
type List struct {
	items   []*Diagnostic
	kept    [Warning + 1]int
	omitted int
}

// Add records each diagnostic that is not nil and not already there.
func (l *List) Add(diagnostics ...*Diagnostic) {
	for _, d := range diagnostics {
		switch {
		case d == nil || slices.ContainsFunc(l.items, d.repeats):
		case l.kept[d.Severity] == maxKept:
			l.omitted++
		default:
			l.kept[d.Severity]++
			l.items = append(l.items, d)
		}
	}
}

func (d *Diagnostic) repeats(other *Diagnostic) bool {
	return d.Span == other.Span && d.Severity == other.Severity && d.Filename == other.Filename && d.Message == other.Message
}

// AddError records the diagnostics that err holds. Any other error becomes one without a position.
func (l *List) AddError(err error) {
	var list *List
	var one *Diagnostic
	joined, isJoined := err.(interface{ Unwrap() []error })
	switch {
	case err == nil:
	case errors.As(err, &list) && (!isJoined || err == error(list)): //nolint:errorlint // a join that holds a list has other parts too
		l.Add(list.items...)
		l.omitted += list.omitted
	case !errors.As(err, &one):
		l.Add(Errorf(Span{}, "%w", err))
	case isJoined:
		for _, part := range joined.Unwrap() {
			l.AddError(part)
		}
	default:
		l.Add(one)
	}
}

// Len returns how many diagnostics were kept.
func (l *List) Len() int { return len(l.items) }

// HasErrors reports whether the list holds more than warnings.
func (l *List) HasErrors() bool { return l.kept[Error] > 0 }

// Full reports whether further errors would be left out.
func (l *List) Full() bool { return l.kept[Error] == maxKept }

// All returns the diagnostics, errors first, then by file in order of appearance, then by position.
func (l *List) All() []*Diagnostic {
	fileRank := func(d *Diagnostic) int {
		return slices.IndexFunc(l.items, func(e *Diagnostic) bool { return e.Filename == d.Filename })
	}
	return slices.SortedStableFunc(slices.Values(l.items), func(a, b *Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(fileRank(a), fileRank(b)), cmp.Compare(a.Span.start, b.Span.start))
	})
}

// Err returns a copy of the list as an error, or nil if it holds no error.
func (l *List) Err() error {
	if !l.HasErrors() {
		return nil
	}
	return &List{items: l.All(), kept: l.kept, omitted: l.omitted}
}

// Error returns the first line of each diagnostic.
func (l *List) Error() string {
	var lines []string
	for _, d := range l.All() {
		lines = append(lines, d.Error())
	}
	if l.omitted > 0 {
		lines = append(lines, l.omission())
	}
	return strings.Join(lines, "\n")
}

func (l *List) omission() string { return fmt.Sprintf("note: %d more not shown", l.omitted) }

// Unwrap returns the diagnostics, for [errors.Is] and [errors.As].
func (l *List) Unwrap() []error {
	var all []error
	for _, d := range l.All() {
		all = append(all, d)
	}
	return all
}
