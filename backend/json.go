package backend

import (
	"encoding/json"
	"math/big"

	"github.com/eprime-go/toolchain/param"
)

// objectiveJSON is a number, or an array if there are several objectives.
type objectiveJSON []int64

func (o objectiveJSON) MarshalJSON() ([]byte, error) {
	if len(o) == 1 {
		return json.Marshal(o[0])
	}
	return json.Marshal([]int64(o))
}

func (o *objectiveJSON) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = []byte("[" + string(data) + "]")
	}
	return json.Unmarshal(data, (*[]int64)(o))
}

type statusLine struct {
	Status    Status        `json:"status"`
	Solutions *big.Int      `json:"solutions"`
	Objective objectiveJSON `json:"objective,omitempty"`
	Bound     *int64        `json:"bound,omitempty"`
	Complete  bool          `json:"complete"`
	Shard     *ShardRecord  `json:"shard,omitempty"`
	Stats     statsJSON     `json:"stats"`
}

type statsJSON struct {
	Translation float64 `json:"translation_seconds"`
	Search      float64 `json:"search_seconds"`
	Variables   int     `json:"variables"`
	Clauses     int     `json:"clauses"`
}

func (s Stats) json() statsJSON {
	return statsJSON{float64(s.Translation.Microseconds()) / 1e6, float64(s.Search.Microseconds()) / 1e6, s.Variables, s.Clauses}
}

// MarshalJSON returns the object that a status line has under "stats".
func (s Stats) MarshalJSON() ([]byte, error) { return json.Marshal(s.json()) }

// MarshalJSON returns the status line of `eprime run --format json`. It leaves out the solution.
func (r Result) MarshalJSON() ([]byte, error) {
	return json.Marshal(statusLine{r.Status, r.Solutions, r.Objective, r.Bound, r.Complete, r.Shard, r.Stats.json()})
}

// MarshalJSON returns a solution line of `eprime run --format json`.
func (s Solution) MarshalJSON() ([]byte, error) {
	text := param.AppendJSON([]byte(`{"solution":`), s.Values)
	if len(s.Objective) == 0 {
		return append(text, '}'), nil
	}
	objective, err := objectiveJSON(s.Objective).MarshalJSON()
	return append(append(append(text, `,"objective":`...), objective...), '}'), err
}
