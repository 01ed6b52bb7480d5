// Command bench runs eprime beside Savile Row on a manifest of cases, checks
// every answer, and reports times, sizes and their geometric-mean ratios.
//
// A manifest is a TSV file with the columns model, param ("-" for none) and
// expect: sat, unsat, count=N or objective=N. Paths are relative to it.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

type options struct {
	Manifest string        `arg:"" type:"existingfile" help:"The cases."`
	Eprime   string        `default:"eprime" help:"The binary to measure."`
	Limit    time.Duration `default:"60s" help:"A run with no answer by then counts as this long."`
	Only     string        `help:"Run the cases whose model's path contains this."`
	Skip     []string      `help:"Leave out these columns."`
	Plot     string        `placeholder:"FILE.svg" help:"Also draw the times."`
}

// benchmark is one line of a manifest.
type benchmark struct {
	name, expect string
	files        []string
}

func (b benchmark) counts() bool { return strings.HasPrefix(b.expect, "count=") }

func main() {
	var o options
	parsed := kong.Parse(&o, kong.Description("Measure eprime against Savile Row."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := o.run(ctx)
	stop()
	parsed.FatalIfErrorf(err)
}

func readManifest(path string) (cases []benchmark, err error) {
	text, err := os.ReadFile(path)
	for number, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) < 3 {
			return nil, fmt.Errorf("%s:%d: a line needs a model, a parameter file and an expectation", path, number+2)
		}
		b := benchmark{name: strings.TrimSuffix(filepath.Base(fields[0]), ".eprime"), expect: fields[2]}
		for _, file := range slices.DeleteFunc(fields[:2], func(f string) bool { return f == "-" }) {
			b.files = append(b.files, filepath.Join(filepath.Dir(path), file))
		}
		cases = append(cases, b)
	}
	return cases, err
}

func (o options) run(ctx context.Context) error {
	cases, err := readManifest(o.Manifest)
	if err != nil {
		return err
	}
	cases = slices.DeleteFunc(cases, func(b benchmark) bool { return !strings.Contains(b.files[0], o.Only) })
	if len(cases) == 0 {
		return fmt.Errorf("%s has no such case", o.Manifest)
	}
	t := table{cases: cases, limit: o.Limit, results: map[string][]measurement{}}
	t.runners = slices.DeleteFunc(installedRunners(o.Eprime, cases[0].counts()), func(r runner) bool { return slices.Contains(o.Skip, r.name) })
	for _, b := range cases {
		for _, r := range t.runners {
			m, err := o.measure(ctx, r, b)
			if err != nil {
				return fmt.Errorf("%s on %s: %w", r.name, b.name, err)
			}
			t.results[r.name] = append(t.results[r.name], m)
			fmt.Fprintf(os.Stderr, "%-24s %-16s %8.3f s %5d MB %s\n", b.name, r.name, m.seconds, m.megabytes, m.failure)
		}
	}
	fmt.Print(t.markdown())
	if o.Plot != "" {
		return os.WriteFile(o.Plot, []byte(t.plot()), 0o666)
	}
	return nil
}
