package search

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/eprime-go/toolchain/backend/internal/cnf"
	"github.com/eprime-go/toolchain/backend/internal/simplify"
	"github.com/eprime-go/toolchain/internal/flat"
)

// When only counting, these solutions of each worker are still shown: the first few, then one in so many.
const firstSampled, sampleInterval = 64, 4096

// Listing says what to do with the solutions of an enumeration.
type Listing struct {
	// Visit is called from the caller's goroutine. An error ends the search.
	Visit func(outputs []int64) error
	// Sampled lets most solutions go unvisited.
	Sampled bool
	// Count follows the number found, and is exact when the search returns.
	Count *atomic.Uint64
}

// pool is the cubes that are waiting for a worker, and what all workers share.
type pool struct {
	encoding  *cnf.Encoding // with its formula simplified, if extend is set
	extend    func(cnf.Model)
	config    Config
	listing   Listing
	clauses   *implications
	order     *order
	solutions chan []int64

	mutex         sync.Mutex
	spawn         func(cube []cnf.Lit)
	idle          []*backtracker
	busy, workers atomic.Int32
}

// Enumerate visits one solution for each value of the projection.
func Enumerate(ctx context.Context, e *cnf.Encoding, c Config, listing Listing) error {
	if c.External != nil {
		return enumerateByBlocking(ctx, e, c, listing)
	}
	p := &pool{encoding: e, config: c, listing: listing, solutions: make(chan []int64, 64)}
	if err := p.prepare(ctx); err != nil {
		return err
	}
	p.workers.Store(int32(1 + c.helpers(ctx, e)))
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	group, groupCtx := errgroup.WithContext(ctx)
	p.spawn = func(cube []cnf.Lit) { group.Go(func() error { return p.work(groupCtx, cube) }) }
	p.put(nil)
	var failure, visitErr error
	go func() {
		failure = group.Wait()
		close(p.solutions)
	}()
	for outputs := range p.solutions {
		if visitErr == nil {
			if visitErr = listing.Visit(outputs); visitErr != nil {
				cancel()
			}
		}
	}
	if visitErr != nil {
		return visitErr
	}
	return failure
}

func (p *pool) prepare(ctx context.Context) error {
	e, projected := p.encoding, litsOf(p.encoding.Projection...)
	if !p.config.Disabled.Has(flat.Simplification) && e.Formula.Clauses <= maxSimplified/10 {
		result, err := simplify.Run(ctx, e.Formula, projected)
		if err != nil {
			return err
		}
		smaller := *e
		smaller.Formula = result.Formula
		e, p.encoding, p.extend = &smaller, &smaller, result.Extend
	}
	p.clauses, p.order = indexClauses(e.Formula), branchingOrder(e.Formula, e.Projection)
	return nil
}

func (p *pool) hungry() bool { return p.busy.Load() < p.workers.Load() }

func (p *pool) put(cube []cnf.Lit) {
	p.busy.Add(1)
	p.spawn(cube)
}

func (p *pool) work(ctx context.Context, cube []cnf.Lit) error {
	defer p.busy.Add(-1)
	var b *backtracker
	p.mutex.Lock()
	if n := len(p.idle); n > 0 {
		b, p.idle = p.idle[n-1], p.idle[:n-1]
	}
	p.mutex.Unlock()
	if b == nil {
		b = newBacktracker(p.clauses, p.order)
		if b.pool, b.oracle = p, p.newOracle(); !b.assumeAll(b.units) {
			return nil
		}
	}
	err := b.explore(ctx, cube)
	p.mutex.Lock()
	p.idle = append(p.idle, b)
	p.mutex.Unlock()
	return err
}

// report takes the n-th solution of a worker.
func (p *pool) report(ctx context.Context, n uint64, read func() cnf.Model) error {
	if p.listing.Count.Add(1); p.listing.Sampled && n > firstSampled && n%sampleInterval != 0 {
		return nil
	}
	model := read()
	if p.extend != nil {
		p.extend(model)
	}
	select {
	case p.solutions <- Outputs(p.encoding, model):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// enumerateByBlocking suits a solver that starts afresh for each call anyway.
func enumerateByBlocking(ctx context.Context, e *cnf.Encoding, c Config, listing Listing) error {
	solver := c.External(e.Formula)
	for {
		model, err := solver.Solve(ctx)
		if model == nil {
			return err
		}
		listing.Count.Add(1)
		if err := listing.Visit(Outputs(e, model)); err != nil {
			return err
		}
		var different []cnf.Lit
		for _, x := range e.Projection {
			for _, l := range spelling(x, x.Value(model)) {
				different = append(different, l.Not())
			}
		}
		solver.Add(different...)
	}
}
