package diag

import "strings"

// maxSuggested bounds the length of the names compared, since the work is quadratic in it.
const maxSuggested = 64

// Suggest returns the candidate that name is most likely a slip for, or "" if
// none is near. It ignores case and underscores, then allows one edit for every
// three characters. The order of the candidates does not matter.
func Suggest(name string, candidates []string) string {
	if len(name) > maxSuggested {
		return ""
	}
	folded := fold(name)
	best, bestDistance := "", len(name)/3
	for _, candidate := range candidates {
		if candidate == name || len(candidate) > maxSuggested {
			continue
		}
		d := editDistance(folded, fold(candidate))
		if d < bestDistance || d == bestDistance && (best == "" || candidate < best) {
			best, bestDistance = candidate, d
		}
	}
	return best
}

func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b string) int {
	twoBack, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := previous[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], twoBack[j-2]+1)
			}
		}
		twoBack, previous, row = previous, row, twoBack
	}
	return previous[len(b)]
}
