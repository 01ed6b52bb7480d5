package backend

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/eprime-go/toolchain/eprime"
	"github.com/eprime-go/toolchain/eprime/diag"
	"github.com/eprime-go/toolchain/eprime/syntax"
	"github.com/eprime-go/toolchain/models"
	"github.com/eprime-go/toolchain/param"
)

// FuzzModel takes a model all the way to a solution, so a wrong answer fails as a panic does.
func FuzzModel(f *testing.F) {
	for _, name := range models.Names() {
		model, _ := models.Lookup(name)
		source := model.Params[0].Text
		for line := range strings.Lines(model.Source.Text) {
			if !strings.HasPrefix(line, "given") && !strings.HasPrefix(line, "$") {
				source += line
			}
		}
		f.Add([]byte(source))
	}
	for _, c := range polarityCases {
		f.Add([]byte(polarityVariables + "minimising x - y such that " + c))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		ctx, release := WithMemoryLimit(ctx, 500<<20)
		defer release()
		source, err := syntax.Decode("m", data)
		if err != nil {
			return
		}
		model, err := eprime.ParseSource(ctx, source)
		if err != nil {
			if strings.Contains(diag.Render(err), "\x1b") {
				t.Fatal("a message holds a raw escape")
			}
			return
		}
		instance, err := model.Bind(ctx, nil)
		if err != nil {
			return
		}
		if _, err = Solve(ctx, instance, Options{Threads: 1}); errors.As(err, new(*CheckError)) {
			t.Fatal(err)
		}
	})
}

// releasedFormula is a file in version 1 of the variable map, which every later release must read.
const releasedFormula = `c eprime map 1
c eprime find x int(1..3,7)
c eprime cell 1 2:1 -3:5
c eprime find b bool int(0..1) int(4)
c eprime cell 0 3:1
c eprime cell 1
p cnf 3 2
1 0
2 -3 0
`

func decode(formula, answer string) (string, error) {
	solution, status, err := Decode("f", strings.NewReader(formula), "a", strings.NewReader(answer))
	if solution == nil {
		return string(status), err
	}
	return string(param.AppendJSON(nil, solution)), err
}

func TestDecode(t *testing.T) {
	for answer, want := range map[string]string{
		"c hello\ns SATISFIABLE\nv 1 2\nv 3 0\n": `{"x":2,"b":[[true],[true]]}`,
		"SAT\r\n1 2 0\r\n":                       `{"x":7,"b":[[false],[true]]}`,
		"UNSAT\n":                                "unsatisfiable",
		"s SATISFIABLE\nv 1 2":                   "cut off",
		"s SATISFIABLE\nv 1 -2 3 0":              "does not satisfy",
		"s SATISFIABLE\nv 1 2 4 0":               "a:2:1: error: the answer sets variable 4",
		"s UNKNOWN":                              "no answer",
	} {
		if got, err := decode(releasedFormula, answer); !strings.Contains(fmt.Sprint(got, err), want) {
			t.Errorf("%q gives %s (%v), want %s", answer, got, err, want)
		}
	}
	for formula, want := range map[string]string{
		strings.Replace(releasedFormula, "map 1", "map 2", 1): "later eprime",
		strings.TrimSuffix(releasedFormula, "2 -3 0\n"):       "cut off",
		"p cnf 1 1\n1 0\n": "no variable map",
	} {
		if _, err := decode(formula, "UNSAT"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", formula, err, want)
		}
	}
}

func FuzzVariableMapAndAnswer(f *testing.F) {
	f.Add(releasedFormula, "s SATISFIABLE\nv 1 2 -3 0\n")
	f.Add(releasedFormula, "SAT\n1 2 3 0\n")
	f.Fuzz(func(t *testing.T, formula, answer string) {
		if got, err := decode(formula, answer); err == nil && got == string(Unknown) {
			t.Fatal("there is neither an answer nor an error")
		}
	})
}

// releasedShard is a result in version 1 of the shard format, which every later release must read.
const releasedShard = `{"solution":{"x":[1,2]},"objective":3}
{"status":"optimal","solutions":1,"objective":3,"complete":true,"shard":{"version":1,"index":1,"of":1,"instance":"ab","listing":false,"maximising":true},"stats":{}}
`

func FuzzShard(f *testing.F) {
	f.Add(releasedShard)
	f.Fuzz(func(t *testing.T, text string) {
		shard, err := ReadShard(t.Context(), "s", strings.NewReader(text))
		var merged Result
		if err == nil {
			merged, err = Merge([]ShardResult{shard})
		}
		if text == releasedShard && (err != nil || merged.Status != Optimal || merged.Objective[0] != 3 || merged.Solution.Len() != 1) {
			t.Fatalf("the released format gives %+v (%v)", merged, err)
		}
	})
}
