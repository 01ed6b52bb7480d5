package queens

import (
	"cmp"
	"image"
	"image/color"
	"slices"
)

// wall is the line between two neighbouring cells. Its weight is its width in pixels times its strength.
type wall struct {
	a, b   int
	weight float64
}

// regionsByBorders labels the cells of a board that draws thick lines between regions and thin ones
// within them. It succeeds only if the lines fall clearly into two kinds that make exactly n regions.
// That is surer than colours, which a pointer, a mark or a greyscale screen can change.
func regionsByBorders(picture image.Image, g grid) (labels []int, ok bool) {
	for _, lightLines := range []bool{false, true} {
		if labels, ok = regionsOf(measureWalls(picture, g, lightLines), g.rows); ok {
			break
		}
	}
	return labels, ok
}

func measureWalls(picture image.Image, g grid, lightLines bool) (walls []wall) {
	brightness := func(x, y float64) float64 {
		grey, _, _, _ := color.GrayModel.Convert(picture.At(int(x), int(y))).RGBA()
		if lightLines {
			grey ^= 0xffff
		}
		return float64(grey>>8) + 1
	}
	n := g.rows
	for cell := range n * n {
		row, column := cell/n, cell%n
		if column > 0 {
			walls = append(walls, wall{cell - 1, cell, wallWeight(g.x, g.y, column, row, brightness)})
		}
		if row > 0 {
			walls = append(walls, wall{cell - n, cell, wallWeight(g.y, g.x, row, column, func(y, x float64) float64 { return brightness(x, y) })})
		}
	}
	return walls
}

// wallWeight is the median, over some crossings of line i beside cell j, of the light that the line takes away.
func wallWeight(across, along axis, i, j int, brightness func(u, v float64) float64) float64 {
	const crossings, reach = 7, 0.14
	var weights [crossings]float64
	middle, half := across.at(float64(i)), reach*across.pitch+1
	for k := range weights {
		v := along.at(float64(j) + 0.2 + 0.6*float64(k)/(crossings-1))
		before, after := brightness(middle-half, v), brightness(middle+half, v)
		for u := middle - half; u < middle+half; u++ {
			weights[k] += max(0, 1-brightness(u, v)/min(before, after))
		}
	}
	slices.Sort(weights[:])
	return weights[crossings/2]
}

// regionsOf takes down the lightest walls until n regions are left, and then asks that what stands is clearly heavier.
func regionsOf(walls []wall, n int) (labels []int, ok bool) {
	const clearRatio, clearWeight = 1.25, 0.25
	slices.SortFunc(walls, func(a, b wall) int { return cmp.Compare(a.weight, b.weight) })
	region, count := make([]int, n*n), n*n
	for cell := range region {
		region[cell] = cell
	}
	heaviestWithin, lightestBetween := 0.0, -1.0
	for _, w := range walls {
		switch from, to := region[w.a], region[w.b]; {
		case from == to:
			heaviestWithin = w.weight
		case count > n:
			for cell := range region {
				if region[cell] == from {
					region[cell] = to
				}
			}
			count, heaviestWithin = count-1, w.weight
		case lightestBetween < 0:
			lightestBetween = w.weight
		}
	}
	var order []int
	for _, r := range region {
		if !slices.Contains(order, r) {
			order = append(order, r)
		}
		labels = append(labels, slices.Index(order, r))
	}
	return labels, lightestBetween > clearRatio*heaviestWithin+clearWeight
}
