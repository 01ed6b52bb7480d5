package flat

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// Fingerprint returns a hash of the problem's structure. Names, comments and layout do not affect it.
func (p *Problem) Fingerprint() string {
	hash := sha256.New()
	var data []byte
	numbers := func(ns ...int64) {
		data = binary.AppendUvarint(data[:0], uint64(len(ns)))
		for _, n := range ns {
			data = binary.AppendVarint(data, n)
		}
		hash.Write(data)
	}
	refs := func(rs ...Ref) {
		ns := make([]int64, len(rs))
		for k, r := range rs {
			ns[k] = int64(r)
		}
		numbers(ns...)
	}
	for n := range p.nodes {
		r := RefOf(n)
		numbers(int64(p.Op(r)))
		refs(p.Args(r)...)
		numbers(p.Nums(r)...)
		for run := range p.Domain(r).Intervals() {
			numbers(run.Lo, run.Hi)
		}
	}
	for _, table := range p.tables {
		numbers(table.Cells...)
	}
	for _, c := range p.Constraints {
		refs(c.Ref)
	}
	refs(p.Outputs...)
	refs(p.Projection...)
	refs(p.Objectives...)
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
