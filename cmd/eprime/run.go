package main

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"os"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/eprime-go/toolchain/backend"
	"github.com/eprime-go/toolchain/eprime"
	"github.com/eprime-go/toolchain/eprime/diag"
	"github.com/eprime-go/toolchain/internal/atomicfile"
	"github.com/eprime-go/toolchain/param"
)

const maxThreads = 1 << 12

type runCommand struct {
	input
	All          bool          `help:"Stream every solution; with an objective, every optimal one."`
	Limit        *int          `short:"n" name:"solutions" placeholder:"N" help:"Stream the first N solutions."`
	Count        bool          `help:"Print only the number of solutions."`
	Output       string        `short:"o" placeholder:"FILE" help:"Where the solution goes; - writes no file. With --all or -n, FILE.000001 and so on."`
	Fix          string        `placeholder:"FILE" help:"Pin the variables that this solution file names."`
	Start        string        `placeholder:"FILE" help:"Begin optimising from this solution."`
	Target       *int64        `placeholder:"N" help:"Stop once the objective is at least this good."`
	Format       string        `enum:"essence,json,board" default:"essence" help:"What standard output carries: essence, json or board."`
	Threads      int           `placeholder:"N" help:"Default: all cores."`
	Seed         uint64        `placeholder:"N" help:"Another seed searches in another order."`
	Solver       string        `placeholder:"NAME" help:"gini (default), a name from 'eprime solvers', dimacs:COMMAND or flatzinc:COMMAND."`
	SolverOption solverOptions `placeholder:"WORD" help:"One more argument for an outside solver."`
	Shard        backend.Shard `placeholder:"K/N" help:"Search only part K of N disjoint parts."`
	Stats        bool          `help:"Print sizes and times on standard error."`
}

// solverOptions takes the next word whatever it is. For a plain slice, kong refuses one that starts with a hyphen.
type solverOptions []string

func (o *solverOptions) Decode(ctx *kong.DecodeContext) error {
	word, err := ctx.Scan.PopValue("option")
	if word.IsEOL() {
		return errors.New("a word for the solver must follow")
	}
	*o = append(*o, word.String())
	return err
}

func (c *runCommand) listing() bool { return c.All || c.Count || c.Limit != nil }

// outputPath returns "" if no file is to be written. Shards run side by side, so they write none unasked.
func (c *runCommand) outputPath() string {
	switch {
	case c.Output == standardStream || c.Count:
		return ""
	case c.Output != "" || c.listing() || c.Shard != backend.Shard{} || !isRegularFile(c.Model):
		return c.Output
	}
	return c.solutionPath()
}

func (c *runCommand) Run() error {
	if c.Limit != nil && *c.Limit < 1 {
		return usageErrorf("-n needs a number of at least 1")
	}
	if c.Threads < 0 || c.Threads > maxThreads {
		return usageErrorf("--threads needs a number from 1 to %d", maxThreads)
	}
	if err := protect(c.outputPath(), c.Model, c.Param); err != nil {
		return err
	}
	ctx, release := c.context()
	defer release()
	out := newPrinter(c.Format, c.listing())
	result, err := c.solve(ctx, out)
	if errors.Is(err, errTimeLimit) || errors.Is(err, errInterrupted) {
		result, err = backend.Result{Status: backend.Unknown, Solutions: new(big.Int), Stopped: err}, nil
	}
	if err != nil {
		return errors.Join(err, out.flush())
	}
	if err := out.finish(result, c.Count); err != nil {
		return err
	}
	c.summarise(result)
	return c.status(result)
}

func (c *runCommand) options(ctx context.Context) (o backend.Options, err error) {
	o = backend.Options{
		Threads: c.Threads, Seed: c.Seed, Solver: c.Solver, SolverOptions: c.SolverOption,
		Target: c.Target, Shard: c.Shard, OnWarning: c.warn,
	}
	if c.Limit != nil {
		o.Limit = *c.Limit
	}
	if o.Fix, err = readValues(ctx, c.Fix); err != nil {
		return o, err
	}
	o.Start, err = readValues(ctx, c.Start)
	return o, err
}

func (c *runCommand) solve(ctx context.Context, out *printer) (backend.Result, error) {
	instance, err := c.load(ctx)
	if err != nil {
		return backend.Result{}, err
	}
	options, err := c.options(ctx)
	if err != nil {
		return backend.Result{}, err
	}
	if !c.Quiet {
		options.OnProgress = out.progress.show
	}
	defer out.progress.clear()
	switch path, written := c.outputPath(), 0; {
	case c.Count:
		return backend.Count(ctx, instance, options)
	case c.listing():
		return backend.Enumerate(ctx, instance, options, func(s backend.Solution) error {
			if written++; path != "" {
				if err := param.WriteFile(fmt.Sprintf("%s.%06d", path, written), s.Values); err != nil {
					return err
				}
			}
			return out.solution(s)
		})
	}
	return c.solveOne(ctx, instance, options, out)
}

func (c *runCommand) solveOne(ctx context.Context, instance *eprime.Instance, options backend.Options, out *printer) (backend.Result, error) {
	file := follow(c.outputPath())
	options.OnSolution = func(s backend.Solution) error {
		file.update(s.Values)
		return out.solution(s)
	}
	result, err := backend.Solve(ctx, instance, options)
	if writeErr := file.close(); writeErr != nil {
		return result, writeErr
	}
	if path := c.outputPath(); err == nil && result.Status == backend.Unsatisfiable && isRegularFile(path) && !atomicfile.SameFile(path, c.Fix) {
		// An earlier answer must not pass for this run's, and must not be lost either.
		if err = os.Rename(path, path+".stale"); err == nil {
			c.sayf("the earlier %s is now %[1]s.stale", path)
		}
	}
	return result, err
}

func (c *runCommand) status(result backend.Result) error {
	switch {
	case result.Status == backend.Unsatisfiable:
		return exitNoSolution
	case result.Stopped != nil && (result.Solution == nil || c.listing()):
		return exitStopped
	}
	return nil
}

func objectiveText(objective []int64) string {
	text := strings.ReplaceAll(fmt.Sprint(objective), " ", ", ")
	if len(objective) == 1 {
		return strings.Trim(text, "[]")
	}
	return text
}

func (c *runCommand) summarise(result backend.Result) {
	switch {
	case result.Status == backend.Unsatisfiable && c.Shard != backend.Shard{}:
		c.sayf("no solution in shard %v", c.Shard)
	case result.Status == backend.Unsatisfiable:
		c.sayf("no solution; to see why, run: %s", c.explainCommand())
	case result.Stopped != nil && result.Solution == nil:
		c.sayf("%v, before any solution was found", result.Stopped)
	case result.Stopped != nil && c.listing():
		c.sayf("%v, after %v solutions; there may be more", result.Stopped, result.Solutions)
	case result.Stopped != nil:
		c.sayf("%v", result.Stopped)
	}
	switch {
	case result.Status == backend.Optimal && c.Shard != backend.Shard{}:
		c.sayf("objective %s is the best in shard %v", objectiveText(result.Objective), c.Shard)
	case result.Status == backend.Optimal:
		c.sayf("objective %s is optimal", objectiveText(result.Objective))
	case result.Objective != nil && result.Bound != nil:
		c.sayf("objective %s is not proved optimal; none can be better than %d", objectiveText(result.Objective), *result.Bound)
	case result.Objective != nil:
		c.sayf("objective %s is not proved optimal", objectiveText(result.Objective))
	}
	if c.Stats {
		printStats(result.Stats)
	}
}

func (c *runCommand) explainCommand() string {
	words := []string{c.Model, c.Param}
	for _, definition := range c.Define {
		words = append(words, "-D", definition)
	}
	if c.Fix != "" {
		words = append(words, "--fix", c.Fix)
	}
	command := "eprime explain"
	for _, word := range words {
		if strings.ContainsAny(word, " ()[]*;&|<>'\"$") {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		command = strings.TrimSpace(command + " " + word)
	}
	return command
}

func printStats(stats backend.Stats) {
	const shownLines = 10
	fmt.Fprintf(os.Stderr, "translation %v, search %v, %d variables, %d clauses\n",
		stats.Translation.Round(10*time.Microsecond), stats.Search.Round(10*time.Microsecond), stats.Variables, stats.Clauses)
	for _, line := range stats.Lines[:min(shownLines, len(stats.Lines))] {
		fmt.Fprintf(os.Stderr, "%10d clauses  %s  %s\n", line.Clauses, diag.Printable(line.Span.String()), line.Span.Excerpt(50))
	}
}
