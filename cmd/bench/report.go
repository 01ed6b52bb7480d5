package main

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
	"time"
)

type table struct {
	cases   []benchmark
	runners []runner
	results map[string][]measurement
	limit   time.Duration
}

func (t table) markdown() string {
	var text strings.Builder
	text.WriteString("| Case |")
	for _, r := range t.runners {
		text.WriteString(" " + r.name + " |")
	}
	text.WriteString("\n|---|" + strings.Repeat("--:|", len(t.runners)) + "\n")
	for k, b := range t.cases {
		text.WriteString("| " + b.name + " |")
		for _, r := range t.runners {
			switch m := t.results[r.name][k]; {
			case m.failure != "":
				text.WriteString(" " + m.failure + " |")
			case r.translates:
				fmt.Fprintf(&text, " %.3g s, %d cl. |", m.seconds, m.clauses)
			default:
				fmt.Fprintf(&text, " %.3g s, %d MB |", m.seconds, m.megabytes)
			}
		}
		text.WriteString("\n")
	}
	text.WriteString("\n| Run | Against | Geometric mean | Worst case | Answered |\n|---|---|--:|--:|--:|\n")
	for _, peers := range [][]string{{peerKissat}, {peerMinion}, {peerORTools}, {peerKissat, peerMinion, peerORTools}} {
		text.WriteString(t.ratio(own, peers...))
	}
	return text.String() + t.ratio(ownKissat, peerKissat) + t.ratio(ownDIMACS, peerCNF)
}

// ratio compares a column with the best of some others on each case.
func (t table) ratio(ours string, peers ...string) string {
	present := slices.DeleteFunc(slices.Clone(peers), func(name string) bool { return t.results[name] == nil })
	if t.results[ours] == nil || len(present) < min(2, len(peers)) {
		return ""
	}
	logs, worst, answered, peerAnswered := 0.0, math.Inf(1), 0, 0
	for k, m := range t.results[ours] {
		best := t.results[present[0]][k]
		for _, name := range present {
			if other := t.results[name][k]; other.seconds < best.seconds {
				best = other
			}
		}
		logs, worst = logs+math.Log(best.seconds/m.seconds), min(worst, best.seconds/m.seconds)
		if m.failure == "" {
			answered++
		}
		if best.failure == "" {
			peerAnswered++
		}
	}
	against := present[0]
	if len(present) > 1 {
		against = "the best peer on each case"
	}
	return fmt.Sprintf("| %s | %s | %.1fx | %.2fx | %d to %d |\n", ours, against, math.Exp(logs/float64(len(t.cases))), worst, answered, peerAnswered)
}

// plot draws a dot for each run on a logarithmic axis of time.
func (t table) plot() string {
	const left, top, width, row, shortest = 190.0, 50.0, 560.0, 18.0, 0.003
	x := func(seconds float64) float64 {
		return left + width*math.Log(max(seconds, shortest)/shortest)/math.Log(t.limit.Seconds()/shortest)
	}
	bottom := top + row*float64(len(t.cases))
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="780" height="%.0f" font-family="sans-serif" font-size="12">`+"\n", bottom+30)
	svg.WriteString(`<rect width="100%" height="100%" fill="white"/>` + "\n")
	for seconds := 0.01; seconds <= t.limit.Seconds(); seconds *= 10 {
		fmt.Fprintf(&svg, `<path d="M%.0f %.0fV%.0f" stroke="#ccc"/><text x="%.0f" y="%.0f" text-anchor="middle">%.3g s</text>`+"\n", x(seconds), top-row, bottom, x(seconds), bottom+15, seconds)
	}
	for k, b := range t.cases {
		fmt.Fprintf(&svg, `<text x="%.0f" y="%.0f" text-anchor="end">%s</text><path d="M%.0f %.0fh%.0f" stroke="#eee"/>`+"\n", left-10, top+row*float64(k)+4, html.EscapeString(b.name), left, top+row*float64(k), width)
	}
	colours := []string{"#0072b2", "#56b4e9", "#d55e00", "#e69f00", "#999999"}
	for i, r := range slices.DeleteFunc(slices.Clone(t.runners), func(r runner) bool { return r.translates }) {
		fmt.Fprintf(&svg, `<text x="%.0f" y="18" fill="%s">● %s</text>`+"\n", left+115*float64(i), colours[i], r.name)
		for k, m := range t.results[r.name] {
			fmt.Fprintf(&svg, `<circle cx="%.1f" cy="%.0f" r="4.5" fill="%s" opacity="0.85"/>`+"\n", x(m.seconds), top+row*float64(k), colours[i])
		}
	}
	return svg.String() + "</svg>\n"
}
