package flat

import (
	"context"

	"github.com/eprime-go/toolchain/internal/budget"
)

// exhausted unwinds the constructors, which have no other way to fail.
type exhausted struct{ err error }

// Guard runs work, during which the constructors of any problem that watches ctx
// give up once its budget is spent. It then returns why, and the problem is unusable.
func Guard(work func()) (err error) {
	defer func() {
		if r := recover(); r != nil {
			stop, ok := r.(exhausted)
			if !ok {
				panic(r)
			}
			err = stop.err
		}
	}()
	work()
	return nil
}

// Watch ties the constructors to the budget of ctx until the returned function is called. They must then run under [Guard].
func (g *graph) Watch(ctx context.Context) (unwatch func()) {
	g.ctx = ctx
	return func() { g.ctx = nil }
}

func (g *graph) reserve(bytes int64) {
	if g.ctx != nil {
		if err := budget.Reserve(g.ctx, bytes); err != nil {
			panic(exhausted{err})
		}
	}
}

// tick looks at the budget once in so many steps of any construction.
func (g *graph) tick() {
	const interval = 1024
	if g.steps++; g.steps%interval == 0 && g.ctx != nil && g.ctx.Err() != nil {
		panic(exhausted{context.Cause(g.ctx)})
	}
}
