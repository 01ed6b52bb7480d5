package queens

import (
	"image"
	"image/draw"
	"slices"
)

// plane is the brightness of a picture.
type plane struct {
	width, height int
	pixels        []uint8
}

func (p plane) at(x, y int) int {
	return int(p.pixels[min(max(y, 0), p.height-1)*p.width+min(max(x, 0), p.width-1)])
}

// shrink keeps the darkest pixel of each step by step block, so that thin lines survive.
func shrink(picture image.Image, step int, invert bool) plane {
	bounds := picture.Bounds()
	p := plane{width: bounds.Dx() / step, height: bounds.Dy() / step}
	p.pixels = slices.Repeat([]uint8{255}, p.width*p.height)
	colours, row := image.NewRGBA(image.Rect(0, 0, bounds.Dx(), 1)), make([]uint8, bounds.Dx())
	var flip uint8
	if invert {
		flip = 255
	}
	for y := range p.height * step {
		if photo, ok := picture.(*image.YCbCr); ok {
			copy(row, photo.Y[photo.YOffset(bounds.Min.X, bounds.Min.Y+y):])
		} else {
			draw.Draw(colours, colours.Rect, picture, bounds.Min.Add(image.Pt(0, y)), draw.Src)
			for x := range row {
				c := colours.Pix[4*x : 4*x+4]
				row[x] = uint8((77*int(c[0])+150*int(c[1])+29*int(c[2]))>>8) + (255 - c[3])
			}
		}
		out := p.pixels[y/step*p.width:][:p.width]
		for x := range out {
			for _, v := range row[x*step : (x+1)*step] {
				out[x] = min(out[x], v^flip)
			}
		}
	}
	return p
}

// edges returns a plane that is dark wherever p changes, which shows faint lines, and light and dark ones together.
func (p plane) edges() plane {
	const gain = 5
	out := plane{p.width, p.height, make([]uint8, len(p.pixels))}
	for y := range p.height {
		for x := range p.width {
			here, left, up := p.at(x, y), p.at(x-1, y), p.at(x, y-1)
			out.pixels[y*p.width+x] = uint8(max(0, 255-gain*(max(here, left, up)-min(here, left, up))))
		}
	}
	return out
}

// A pixel belongs to a line if it is nearly black, or this much darker than one close by.
const nearlyBlack, lineContrast = 45, 24

// blob is a connected area between lines.
type blob struct {
	box    image.Rectangle
	area   int
	parent int
}

func (b blob) centre() (x, y float64) {
	return float64(b.box.Min.X+b.box.Max.X) / 2, float64(b.box.Min.Y+b.box.Max.Y) / 2
}

func (b blob) side() float64 { return float64(b.box.Dx()+b.box.Dy()) / 2 }

// squares returns the blobs that could be cells. It joins the runs of each row to those of the row above.
func (p plane) squares() []blob {
	type run struct{ from, to, blob int }
	var blobs []blob
	root := func(k int) int {
		for blobs[k].parent != k {
			blobs[k].parent = blobs[blobs[k].parent].parent
			k = blobs[k].parent
		}
		return k
	}
	var above, current []run
	for y := range p.height {
		open, first := p.openPixels(y), 0
		above, current = current, above[:0]
		for x := 0; x < p.width; x++ {
			from := x
			for x < p.width && open(x) {
				x++
			}
			if x == from {
				continue
			}
			own := len(blobs)
			blobs = append(blobs, blob{image.Rect(from, y, x, y+1), x - from, own})
			for first < len(above) && above[first].to <= from {
				first++
			}
			for i := first; i < len(above) && above[i].from < x; i++ {
				if other := root(above[i].blob); other != own {
					blobs[other].box, blobs[other].area = blobs[other].box.Union(blobs[own].box), blobs[other].area+blobs[own].area
					blobs[own].parent, blobs[own].area, own = other, 0, other
				}
			}
			current = append(current, run{from, x, own})
		}
	}
	return slices.DeleteFunc(blobs, func(b blob) bool {
		w, h := b.box.Dx(), b.box.Dy()
		return min(w, h) < 5 || 4*max(w, h) > 5*min(w, h)+4 || 5*b.area < 2*w*h
	})
}

func (p plane) openPixels(y int) func(x int) bool {
	line := func(y int) []uint8 { return p.pixels[min(max(y, 0), p.height-1)*p.width:][:p.width] }
	up, here, down := line(y-2), line(y), line(y+2)
	return func(x int) bool {
		brightest := max(up[x], down[x], here[max(x-2, 0)], here[min(x+2, len(here)-1)])
		return here[x] >= nearlyBlack && int(here[x])+lineContrast > int(brightest)
	}
}
