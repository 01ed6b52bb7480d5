package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The columns that ratios refer to.
const (
	own, ownKissat, ownDIMACS                    = "eprime", "eprime+kissat", "eprime dimacs"
	peerKissat, peerMinion, peerORTools, peerCNF = "SR+Kissat", "SR+Minion", "SR+OR-Tools", "SR to CNF"
)

// runner is one column: a command, to which the files of a case are added.
type runner struct {
	name       string
	words      []string
	peer       bool
	translates bool // it only writes CNF
}

func installedRunners(eprime string, counting bool) []runner {
	find := func(names ...string) string {
		for _, name := range names {
			if path, err := exec.LookPath(name); err == nil {
				absolute, _ := filepath.Abs(path) // it fails only without a working folder
				return absolute
			}
		}
		return ""
	}
	eprime, savileRow, kissat, minion := find(eprime), find("savilerow"), find("kissat"), find("minion")
	runners := []runner{
		{name: own, words: []string{eprime, "run", "--format", "json", "--count"}},
		{name: peerMinion, peer: true, words: []string{savileRow, "-run-solver", "-minion-bin", minion, "-S0", "-all-solutions", "-solutions-to-null"}},
	}
	if !counting {
		runners = []runner{
			{name: own, words: []string{eprime, "run", "--format", "json"}},
			{name: ownKissat, words: []string{eprime, "run", "--format", "json", "--solver", "dimacs:" + kissat + " -q"}},
			{name: peerKissat, peer: true, words: []string{savileRow, "-run-solver", "-sat", "-sat-family", "cadical", "-satsolver-bin", kissat}},
			{name: peerMinion, peer: true, words: []string{savileRow, "-run-solver", "-minion-bin", minion}},
			{name: peerORTools, peer: true, words: []string{savileRow, "-run-solver", "-or-tools", "-or-tools-bin", find("fzn-cp-sat", "fz")}},
			{name: ownDIMACS, translates: true, words: []string{eprime, "dimacs", "-o", "problem.cnf"}},
			{name: peerCNF, peer: true, translates: true, words: []string{savileRow, "-sat", "-out-sat", "problem.cnf"}},
		}
	}
	return slices.DeleteFunc(runners, func(r runner) bool { return slices.Contains(r.words, "") || r.name == ownKissat && kissat == "" })
}

type measurement struct {
	seconds   float64
	megabytes int64
	clauses   int
	failure   string // "" for a right answer in time
}

// measure takes the median of three runs where they are short, since those are the noisy ones.
func (o options) measure(ctx context.Context, r runner, b benchmark) (measurement, error) {
	const short = 0.5
	var runs []measurement
	for len(runs) == 0 || len(runs) < 3 && runs[0].seconds < short {
		m, err := o.measureOnce(ctx, r, b)
		if err != nil || m.failure != "" {
			return m, err
		}
		runs = append(runs, m)
	}
	slices.SortFunc(runs, func(a, b measurement) int { return int(1e6 * (a.seconds - b.seconds)) })
	return runs[len(runs)/2], nil
}

func (o options) measureOnce(parent context.Context, r runner, b benchmark) (m measurement, err error) {
	folder, err := os.MkdirTemp("", "eprime-bench-")
	if err != nil {
		return m, err
	}
	defer os.RemoveAll(folder)
	names := []string{"model.eprime", "instance.param"}[:len(b.files)]
	for k, name := range names {
		text, err := os.ReadFile(b.files[k])
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), text, 0o666)
		}
		if err != nil {
			return m, err
		}
	}
	ctx, cancel := context.WithTimeout(parent, o.Limit)
	defer cancel()
	command := exec.CommandContext(ctx, r.words[0], slices.Concat(r.words[1:], names)...)
	var output bytes.Buffer
	command.Dir, command.Stdout, command.WaitDelay = folder, &output, time.Second
	stopWithChildren(command)
	start := time.Now()
	if err := command.Run(); command.ProcessState == nil || parent.Err() != nil {
		return m, err
	}
	m.seconds, m.megabytes = time.Since(start).Seconds(), peakMegabytes(command.ProcessState)
	switch files := (workspace{folder, names, o.Eprime}); {
	case ctx.Err() != nil:
		m.failure = "time-out"
	case r.translates:
		m.clauses, m.failure = files.clauses()
	case r.peer:
		m.failure = files.judge(b, files.peerOutcome(b))
	default:
		m.failure = files.judge(b, ownOutcome(b, output.Bytes()))
	}
	if m.failure != "" {
		m.seconds = o.Limit.Seconds()
	}
	return m, nil
}

// workspace is the folder of one run.
type workspace struct {
	folder string
	names  []string
	eprime string
}

func (w workspace) clauses() (clauses int, failure string) {
	file, err := os.Open(filepath.Join(w.folder, "problem.cnf"))
	if err != nil {
		return 0, "no CNF"
	}
	defer file.Close()
	// A child's peak memory starts from this process's, so the file is not read whole.
	for lines := bufio.NewScanner(file); lines.Scan(); {
		if words := bytes.Fields(lines.Bytes()); len(words) == 4 && string(words[0]) == "p" {
			clauses, _ = strconv.Atoi(string(words[3]))
			return clauses, ""
		}
	}
	return 0, "no CNF"
}

// An outcome is "unsat", "sat", "count=N", or "" for no answer.
func ownOutcome(b benchmark, output []byte) string {
	lines := bytes.Split(bytes.TrimSpace(output), []byte("\n"))
	var last struct {
		Status    string
		Solutions json.Number
	}
	switch err := json.Unmarshal(lines[len(lines)-1], &last); {
	case err != nil || last.Status == "" || last.Status == "unknown":
		return ""
	case b.counts():
		return "count=" + last.Solutions.String()
	case last.Status == "unsatisfiable":
		return "unsat"
	}
	return "sat"
}

func (w workspace) peerOutcome(b benchmark) string {
	text, _ := os.ReadFile(filepath.Join(w.folder, w.names[len(w.names)-1]+".info")) // a missing file is no answer
	facts := map[string]string{}
	for _, line := range strings.Fields(string(text)) {
		key, fact, _ := strings.Cut(line, ":")
		facts[key] = fact
	}
	switch _, err := os.Stat(filepath.Join(w.folder, w.names[len(w.names)-1]+".solution")); {
	case b.counts() && facts["SolverSolutionsFound"] != "":
		return "count=" + facts["SolverSolutionsFound"]
	case err == nil:
		return "sat"
	case facts["SolverSatisfiable"] == "0" && facts["SolverTimeOut"] != "1":
		return "unsat"
	}
	return ""
}

// judge puts a solution through eprime check, which also gives its objective.
func (w workspace) judge(b benchmark, outcome string) (failure string) {
	if outcome == "" {
		return "no answer"
	}
	if outcome == "sat" {
		check := exec.Command(w.eprime, "check", "--format", "json")
		for _, name := range w.names {
			check.Args = append(check.Args, filepath.Join(w.folder, name))
		}
		var verdict struct{ Objective int64 }
		if output, err := check.Output(); err != nil || json.Unmarshal(output, &verdict) != nil {
			return "wrong"
		}
		if strings.HasPrefix(b.expect, "objective=") {
			outcome = "objective=" + strconv.FormatInt(verdict.Objective, 10)
		}
	}
	if outcome != b.expect {
		return "wrong"
	}
	return ""
}
