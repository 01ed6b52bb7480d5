package search

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
)

// Branching on the integer with the fewest values is usually best. But where later variables
// are functions of earlier ones, keeping close to the order of declaration can be far better.
const widestLookahead, shortLookahead = 64, 6

// reconsiderLookahead picks the order with the smallest estimated tree under a bound, each time
// the search has grown fourfold. It gives up once proceed, which is told of the work done, says so.
func (b *backtracker) reconsiderLookahead(bound []cnf.Lit, proceed func(work int) bool) {
	const firstLook, stepsPerProbeStep, clearGain = 1 << 12, 48, 2
	if b.steps < firstLook || bits.OnesCount(uint(b.steps)) > 1 || bits.TrailingZeros(uint(b.steps))%2 == 1 {
		return
	}
	scout, steps := newBacktracker(b.implications, b.order), min(firstLook/4+b.steps/stepsPerProbeStep, 1<<17)
	if !scout.assumeAll(scout.units) || !scout.assumeAll(bound) {
		return
	}
	b.lookahead = widestLookahead
	least := scout.estimateWork(steps, proceed) / clearGain
	for _, scout.lookahead = range []int{shortLookahead, 1} {
		if work := scout.estimateWork(steps, proceed); work < least {
			least, b.lookahead = work, scout.lookahead
		}
	}
}

// estimateWork is Knuth's estimate of the size of a search tree: the mean over random
// paths, on which each step counts for the inverse of the chance of reaching it.
func (b *backtracker) estimateWork(steps int, proceed func(work int) bool) float64 {
	random, root := rand.New(rand.NewPCG(uint64(steps), 0)), len(b.trail)
	var total, paths float64
	for ; steps > 0; paths, steps = paths+1, steps-1 {
		for weight, consistent := 1.0, true; consistent; steps-- {
			l, cursor := b.choose()
			if cursor >= len(b.order.first) {
				break
			}
			if values := float64(max(b.values, 2)); random.Float64()*values < 1 {
				weight *= values
			} else {
				l, weight = l.Not(), weight*values/(values-1)
			}
			before := len(b.trail)
			consistent = b.decide(l, cursor)
			if total += weight * float64(len(b.trail)-before); !proceed(len(b.trail) - before) {
				return math.Inf(1)
			}
		}
		b.undo(root)
		b.decisions = b.decisions[:0]
	}
	return total / paths
}
