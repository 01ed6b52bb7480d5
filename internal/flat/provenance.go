package flat

import (
	"github.com/eprime-go/toolchain/eprime/diag"
	"github.com/eprime-go/toolchain/eprime/value"
)

// Origin names one instance of a constraint of the model. The zero Origin is none.
type Origin int32

// Site is a piece of the model's text that is posted, once for each value of the quantifiers around it.
type Site struct {
	Span diag.Span
	// Statement numbers the constraint of the model, or the statement, that holds the site.
	Statement int
	Names     []string // of the quantifier variables
}

// Provenance records where constraints come from. It is complete, and then
// immutable, when flattening ends.
type Provenance struct {
	Sites []Site
	// Objective is where the objective is stated.
	Objective Origin
	// Describe returns an origin in the model's own words.
	Describe func(Origin) Description

	instances []instance
	values    []int64
}

type instance struct{ site, values int32 }

// Description is an instance of a constraint with what it reads.
type Description struct {
	Span       diag.Span
	Bindings   []value.Entry // the quantifier variables
	Parameters []string      // such as "limit[2] = 7"
	Domains    []string      // such as "x[2] : int(1..5)"
}

// Record returns a new origin at a site, given the value of each of its names.
func (p *Provenance) Record(site int, slots []int, values []int64) Origin {
	p.instances = append(p.instances, instance{int32(site), int32(len(p.values))})
	for _, slot := range slots {
		p.values = append(p.values, values[slot])
	}
	return Origin(len(p.instances))
}

// Site returns the number of o's site, or -1 for the zero Origin.
func (p *Provenance) Site(o Origin) int {
	if o == 0 {
		return -1
	}
	return int(p.instances[o-1].site)
}

// Span returns the text that o comes from.
func (p *Provenance) Span(o Origin) diag.Span {
	if o == 0 {
		return diag.Span{}
	}
	return p.Sites[p.Site(o)].Span
}

// Values returns the value of each name of o's site.
func (p *Provenance) Values(o Origin) []int64 {
	i := p.instances[o-1]
	return p.values[i.values:][:len(p.Sites[i.site].Names)]
}
