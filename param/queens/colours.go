package queens

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
)

// shade is red, green and blue, from 0 to 255.
type shade [3]float64

func (s shade) distance(t shade) float64 {
	return math.Sqrt((s[0]-t[0])*(s[0]-t[0]) + (s[1]-t[1])*(s[1]-t[1]) + (s[2]-t[2])*(s[2]-t[2]))
}

func (s shade) scaled(by float64) shade { return shade{s[0] * by, s[1] * by, s[2] * by} }
func (s shade) plus(t shade) shade      { return shade{s[0] + t[0], s[1] + t[1], s[2] + t[2]} }
func (s shade) dot(t shade) float64     { return s[0]*t[0] + s[1]*t[1] + s[2]*t[2] }

// cellShade takes the median of a ring, which a crown or cross leaves mostly bare, and
// then averages all that is close to it, since the middle suffers least from compression.
func cellShade(picture image.Image, g grid, row, column int) shade {
	const samples, margin, tolerance = 13, 0.17, 22
	var all []shade
	var ring [3][]float64
	for k := range samples * samples {
		i, j := k%samples, k/samples
		position := func(a axis, cell, k int) int {
			return int(a.at(float64(cell) + margin + (1-2*margin)*float64(k)/(samples-1)))
		}
		r, green, b, _ := picture.At(position(g.x, column, i), position(g.y, row, j)).RGBA()
		s := shade{float64(r >> 8), float64(green >> 8), float64(b >> 8)}
		all = append(all, s)
		for channel := 0; channel < 3 && (min(i, j) < 2 || max(i, j) >= samples-2); channel++ {
			ring[channel] = append(ring[channel], s[channel])
		}
	}
	var median shade
	for channel, values := range ring {
		slices.Sort(values)
		median[channel] = values[len(values)/2]
	}
	sum, count := median, 1.0
	for _, s := range all {
		if s.distance(median) < tolerance {
			sum, count = sum.plus(s), count+1
		}
	}
	return sum.scaled(1 / count)
}

type cluster struct {
	cells []int
	mean  shade
}

// hierarchy merges the closest clusters one pair at a time. It returns the
// clusters at each count up to most, and the distance of the closest two there.
func hierarchy(cells []shade, most int) (levels [][]cluster, gaps []float64) {
	levels, gaps = make([][]cluster, most+1), make([]float64, most+1)
	var clusters []cluster
	for k, s := range cells {
		// Cells that are plainly alike start together, which keeps the merging short.
		if at := slices.IndexFunc(clusters, func(c cluster) bool { return c.mean.distance(s) < 1 }); at >= 0 {
			clusters[at].cells = append(clusters[at].cells, k)
		} else {
			clusters = append(clusters, cluster{[]int{k}, s})
		}
	}
	for len(clusters) > 1 {
		a, b, gap := 0, 0, math.Inf(1)
		for j := range clusters {
			for i := range j {
				if d := clusters[i].mean.distance(clusters[j].mean); d < gap {
					a, b, gap = i, j, d
				}
			}
		}
		if len(clusters) <= most {
			levels[len(clusters)], gaps[len(clusters)] = slices.Clone(clusters), gap
		}
		x, y := clusters[a], clusters[b]
		share := float64(len(x.cells)) / float64(len(x.cells)+len(y.cells))
		clusters[a] = cluster{slices.Concat(x.cells, y.cells), x.mean.scaled(share).plus(y.mean.scaled(1 - share))}
		clusters = slices.Delete(clusters, b, b+1)
	}
	return levels, gaps
}

const (
	noiseFloor = 2.5
	// Colours count as distinct when they are this many times further apart than the cells of one colour.
	clearGap = 1.6
)

// classify labels the cells of an n by n board, in reading order.
func classify(cells []shade, n int) (labels []int, err error) {
	levels, gaps := hierarchy(cells, 2*n+2)
	clarity := func(k int) float64 { return gaps[k] / max(gaps[k+1], noiseFloor) }
	count := 1
	for k := 2; k <= 2*n+1; k++ {
		// The finest clear level counts, since near-identical colours also look clear when merged.
		if clarity(k) >= clearGap && (k <= n+1 || clarity(k) > 2*clearGap) {
			count = k
		}
	}
	clusters := slices.Clone(levels[count])
	if count == n+1 {
		clusters = withoutHover(clusters, n)
	}
	// One cell can stray in a noisy image, by far less than a hover darkens it.
	if len(clusters) == n+1 && clarity(n) >= 2*clearGap && gaps[n+1] < 4*noiseFloor {
		clusters = levels[n]
	}
	if len(clusters) != n {
		return nil, fmt.Errorf("%d colours could be told apart, not %d; clear the board, move the pointer off it, and take a sharper screenshot", count, n)
	}
	slices.SortFunc(clusters, func(a, b cluster) int { return slices.Min(a.cells) - slices.Min(b.cells) })
	labels = make([]int, len(cells))
	for label, c := range clusters {
		for _, cell := range c.cells {
			labels[cell] = label
		}
	}
	for cell, label := range labels {
		around := neighbours(cell, n)
		if len(clusters[label].cells) > 1 && count == n && !slices.ContainsFunc(around, func(k int) bool { return labels[k] == label }) &&
			slices.ContainsFunc(around, func(k int) bool { return hoverError(cells[cell], cells[k]) < maxHoverError }) {
			return nil, errors.New("one cell may be a colour of its own or lie under the pointer; move the pointer off the board")
		}
	}
	return labels, nil
}

func neighbours(cell, n int) (cells []int) {
	for _, other := range []int{cell - n, cell + n, cell - 1, cell + 1} {
		if other >= 0 && other < n*n && (other/n == cell/n || other%n == cell%n) {
			cells = append(cells, other)
		}
	}
	return cells
}

const maxHoverError = 12

// hoverError returns how far s is from being plain under the shadow of a pointer.
func hoverError(s, plain shade) float64 {
	return s.distance(plain.scaled(min(max(s.dot(plain)/plain.dot(plain), 0.7), 0.93)))
}

// withoutHover returns a lone cell to the neighbouring region of which it is a darker shade, if one such pair stands out.
func withoutHover(clusters []cluster, n int) []cluster {
	lone, home, best, second := -1, -1, math.Inf(1), math.Inf(1)
	for i, c := range clusters {
		for j, other := range clusters {
			if len(c.cells) > 1 || !slices.ContainsFunc(neighbours(c.cells[0], n), func(k int) bool { return slices.Contains(other.cells, k) }) {
				continue
			}
			if e := hoverError(c.mean, other.mean); e < best {
				lone, home, best, second = i, j, e, best
			} else {
				second = min(second, e)
			}
		}
	}
	if best >= maxHoverError || second < best+noiseFloor {
		return clusters
	}
	clusters[home].cells = slices.Concat(clusters[home].cells, clusters[lone].cells)
	return slices.Delete(clusters, lone, lone+1)
}

// typicalShades returns the median shade of each label.
func typicalShades(cells []shade, labels []int, n int) []shade {
	members := make([][]shade, n)
	for cell, label := range labels {
		members[label] = append(members[label], cells[cell])
	}
	shades := make([]shade, n)
	for label, all := range members {
		slices.SortFunc(all, func(a, b shade) int { return cmp.Compare(a.dot(a), b.dot(b)) })
		shades[label] = all[len(all)/2]
	}
	return shades
}
