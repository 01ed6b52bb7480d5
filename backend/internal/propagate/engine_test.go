package propagate

import (
	"math"
	"testing"

	"github.com/eprime-go/toolchain/eprime/value"
	"github.com/eprime-go/toolchain/internal/flat"
)

// impatient stops a search at its first pause.
type impatient struct{ pauses int }

func (h *impatient) Pause(float64) bool      { h.pauses++; return false }
func (*impatient) Upper() int64              { return math.MaxInt64 }
func (*impatient) Found([]int64, int64) bool { return false }

// Only fixed values wake an allDiff, so this search never revises a node.
func TestASearchOfAllDiffsAloneCanBeStopped(t *testing.T) {
	p := flat.New(flat.GoalSolve)
	for range 8 {
		p.Post(p.AllDiff([]flat.Ref{p.Var(value.Range(1, 3)), p.Var(value.Range(1, 3)), p.Var(value.Range(1, 3))}))
	}
	var ring [7]flat.Ref
	for k := range ring {
		ring[k] = p.Var(value.Range(1, 3))
	}
	for k := range ring {
		p.Post(p.AllDiff([]flat.Ref{ring[k], ring[(k+1)%7], ring[(k+2)%7]}))
	}
	host := &impatient{}
	if complete := New(p).Search(host); complete || host.pauses != 1 {
		t.Errorf("complete is %v after %d pauses", complete, host.pauses)
	}
}
