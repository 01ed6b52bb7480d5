package queens

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"

	"golang.org/x/image/vector"
)

// colour returns the colour that the screenshot had, or else a pastel, each a golden angle from the last.
func (b *Board) colour(label int) color.RGBA {
	if label < len(b.palette) {
		return b.palette[label]
	}
	angle, brightness := 2.39996*float64(label)+0.6, 208-22*float64(label/4%3)
	r, g, blue := color.YCbCrToRGB(uint8(brightness), uint8(128+34*math.Cos(angle)), uint8(128+34*math.Sin(angle)))
	return color.RGBA{r, g, blue, 255}
}

func isDark(c color.RGBA) bool {
	luma, _, _ := color.RGBToYCbCr(c.R, c.G, c.B)
	return luma < 110
}

func hasQueen(queens []int, row, column int) bool {
	return row < len(queens) && queens[row] == column+1
}

// Text draws the board with a letter for each colour, and each queen in brackets.
// queens has a column, from 1, for each row; 0 shows none there.
func (b *Board) Text(queens []int) string {
	const letters = "abcdefghijklmnopqrstuvwxyz0123456789"
	var text strings.Builder
	for r, row := range b.Colours {
		line := ""
		for c, label := range row {
			if letter := string(letters[label%len(letters)]); hasQueen(queens, r, c) {
				line += "[" + strings.ToUpper(letter) + "]"
			} else {
				line += " " + letter + " "
			}
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

// ANSI draws the board in colour, for a terminal.
func (b *Board) ANSI(queens []int) string {
	var text strings.Builder
	for r, row := range b.Colours {
		for c, label := range row {
			shade, mark := b.colour(label), "\x1b[38;5;243m · "
			if hasQueen(queens, r, c) && isDark(shade) {
				mark = "\x1b[38;5;231m ♛ "
			} else if hasQueen(queens, r, c) {
				mark = "\x1b[38;5;16m ♛ "
			}
			fmt.Fprintf(&text, "\x1b[48;2;%d;%d;%dm%s", shade.R, shade.G, shade.B, mark)
		}
		text.WriteString("\x1b[0m\n")
	}
	return text.String()
}

// Picture draws the queens on the screenshot that the board came from, or else on a drawn board.
func (b *Board) Picture(queens []int) image.Image {
	var canvas *image.RGBA
	g := b.grid
	if b.picture == nil {
		canvas, g = b.drawn()
	} else {
		canvas = image.NewRGBA(b.picture.Bounds())
		draw.Draw(canvas, canvas.Rect, b.picture, canvas.Rect.Min, draw.Src)
	}
	for row, column := range queens {
		if column > 0 {
			crown := ink
			if isDark(b.colour(b.Colours[row][column-1])) {
				crown = image.White
			}
			drawCrown(canvas, g.cell(row, column-1), crown)
		}
	}
	return canvas
}

func (g grid) cell(row, column int) image.Rectangle {
	r, c := float64(row), float64(column)
	return image.Rect(int(g.x.at(c)+0.5), int(g.y.at(r)+0.5), int(g.x.at(c+1)+0.5), int(g.y.at(r+1)+0.5))
}

var ink = image.NewUniform(color.RGBA{24, 24, 28, 255})

func (b *Board) drawn() (*image.RGBA, grid) {
	const frame = 4
	n := b.Size()
	pitch := min(56, max(8, 2400/n))
	g := grid{axis{frame, float64(pitch)}, axis{frame, float64(pitch)}, n, n}
	canvas := image.NewRGBA(image.Rect(0, 0, n*pitch+2*frame, n*pitch+2*frame))
	draw.Draw(canvas, canvas.Rect, ink, image.Point{}, draw.Src)
	for r, row := range b.Colours {
		for c, label := range row {
			differs := func(r, c int) int {
				if r >= 0 && c >= 0 && r < n && c < n && b.Colours[r][c] != label {
					return 1
				}
				return 0
			}
			cell := g.cell(r, c)
			cell.Min = cell.Min.Add(image.Pt(1+differs(r, c-1), 1+differs(r-1, c)))
			cell.Max = cell.Max.Sub(image.Pt(differs(r, c+1), differs(r+1, c)))
			draw.Draw(canvas, cell, image.NewUniform(b.colour(label)), image.Point{}, draw.Src)
		}
	}
	return canvas, g
}

func drawCrown(canvas *image.RGBA, cell image.Rectangle, colour *image.Uniform) {
	width, height := float32(cell.Dx()), float32(cell.Dy())
	path := vector.NewRasterizer(cell.Dx(), cell.Dy())
	polygon := func(points ...[2]float32) {
		path.MoveTo(points[0][0]*width, points[0][1]*height)
		for _, p := range points[1:] {
			path.LineTo(p[0]*width, p[1]*height)
		}
		path.ClosePath()
	}
	tips := [][2]float32{{0.22, 0.36}, {0.5, 0.26}, {0.78, 0.36}}
	polygon(tips[0], [2]float32{0.39, 0.5}, tips[1], [2]float32{0.61, 0.5}, tips[2], [2]float32{0.71, 0.66}, [2]float32{0.29, 0.66})
	polygon([2]float32{0.29, 0.69}, [2]float32{0.71, 0.69}, [2]float32{0.71, 0.76}, [2]float32{0.29, 0.76})
	for _, tip := range tips {
		var jewel [][2]float32
		for angle := 0.0; angle < 2*math.Pi; angle += math.Pi / 8 {
			jewel = append(jewel, [2]float32{tip[0] + 0.045*float32(math.Cos(angle)), tip[1] + 0.045*float32(math.Sin(angle))})
		}
		polygon(jewel...)
	}
	stencil := image.NewAlpha(path.Bounds())
	path.Draw(stencil, stencil.Rect, image.Opaque, image.Point{})
	draw.DrawMask(canvas, cell, colour, image.Point{}, stencil, image.Point{}, draw.Over)
}
