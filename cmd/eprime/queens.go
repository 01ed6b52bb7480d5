package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eprime-go/toolchain/backend"
	"github.com/eprime-go/toolchain/eprime"
	"github.com/eprime-go/toolchain/eprime/diag"
	"github.com/eprime-go/toolchain/eprime/syntax"
	"github.com/eprime-go/toolchain/eprime/value"
	"github.com/eprime-go/toolchain/internal/atomicfile"
	"github.com/eprime-go/toolchain/models"
	"github.com/eprime-go/toolchain/param"
	"github.com/eprime-go/toolchain/param/queens"
)

const maxImageBytes = 64 << 20

type queensCommand struct {
	Board  string `arg:"" help:"A PNG, JPEG or WebP screenshot, a parameter file or a grid of letters; - is standard input."`
	Param  string `placeholder:"FILE" help:"Save the board as a parameter file."`
	Output string `short:"o" placeholder:"FILE" help:"Save a picture with the queens drawn in, as PNG or JPEG."`
	Hint   bool   `help:"Reveal only one queen."`
	formatFlag
	limitFlags
}

func (c *queensCommand) Run() error {
	if err := c.checkOutputs(); err != nil {
		return err
	}
	ctx, release := c.context()
	defer release()
	board, err := c.read(ctx)
	if err != nil {
		return err
	}
	if c.Param != "" {
		if err := param.WriteFile(c.Param, board.Parameters()); err != nil {
			return err
		}
	}
	columns, result, err := solveBoard(ctx, board)
	if err != nil {
		return err
	}
	if c.Hint && columns != nil {
		columns = hint(board, columns)
	}
	if c.Output != "" && columns != nil {
		if err := c.savePicture(board, columns); err != nil {
			return err
		}
	}
	if err := c.show(board, columns, result); err != nil || columns != nil {
		return err
	}
	return exitNoSolution
}

func (c *queensCommand) pictureKind() string { return strings.ToLower(filepath.Ext(c.Output)) }

func (c *queensCommand) checkOutputs() error {
	switch {
	case c.Output != "" && !slices.Contains([]string{".png", ".jpg", ".jpeg"}, c.pictureKind()):
		return usageErrorf("-o needs the name of a file that ends in .png or .jpg")
	case c.Param == standardStream || c.Param != "" && filepath.Clean(c.Param) == filepath.Clean(c.Output):
		return usageErrorf("--param needs a file of its own").Help("--format json prints the board")
	}
	return cmp.Or(protect(c.Param, c.Board), protect(c.Output, c.Board))
}

func (c *queensCommand) read(ctx context.Context) (*queens.Board, error) {
	file, err := open(c.Board)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxImageBytes+1))
	var board *queens.Board
	switch {
	case err != nil:
	case len(data) > maxImageBytes:
		err = fmt.Errorf("this file is larger than the limit of %d MB", maxImageBytes>>20)
	case queens.IsImage(data):
		board, err = queens.Decode(data)
	default:
		board, err = c.readText(ctx, data)
	}
	if _, placed := errors.AsType[*diag.Diagnostic](err); err != nil && !placed {
		err = diag.FileErrorf(c.Board, "%w", err)
	}
	return board, err
}

func (c *queensCommand) readText(ctx context.Context, data []byte) (*queens.Board, error) {
	source, err := syntax.Decode(c.Board, data)
	if err != nil {
		return nil, errors.New("this is neither text nor a PNG, JPEG or WebP image")
	}
	if !strings.Contains(source.Text(), "letting") && !strings.Contains(source.Text(), "{") {
		return queens.ParseGrid(source.Text())
	}
	values, err := param.Read(ctx, c.Board, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return queens.FromParameters(values)
}

// solveBoard looks for two solutions, to learn whether the first is unique.
func solveBoard(ctx context.Context, board *queens.Board) (columns []int, result backend.Result, err error) {
	embedded, _ := models.Lookup("li-queens")
	model, err := eprime.Parse(embedded.Source.Name, []byte(embedded.Source.Text))
	if err != nil {
		return nil, result, err
	}
	instance, err := model.Bind(ctx, board.Parameters())
	if err != nil {
		return nil, result, err
	}
	result, err = backend.Enumerate(ctx, instance, backend.Options{Threads: 1, Limit: 2}, func(s backend.Solution) error {
		if q, _ := s.Values.Get("q"); columns == nil {
			for _, column := range q.Matrix().Cells() {
				columns = append(columns, int(column))
			}
		}
		return nil
	})
	return columns, result, cmp.Or(err, result.Stopped)
}

// hint keeps the queen of the smallest region that leaves the player a choice.
func hint(board *queens.Board, columns []int) []int {
	sizes := make([]int, board.Size())
	for _, label := range slices.Concat(board.Colours...) {
		sizes[label]++
	}
	best, size := 0, func(row int) int { return sizes[board.Colours[row][columns[row]-1]] }
	for row := range columns {
		if size(row) > 1 && (size(best) == 1 || size(row) < size(best)) {
			best = row
		}
	}
	shown := make([]int, len(columns))
	shown[best] = columns[best]
	return shown
}

func (c *queensCommand) savePicture(board *queens.Board, columns []int) error {
	return atomicfile.Write(c.Output, func(w io.Writer) error {
		if c.pictureKind() != ".png" {
			return jpeg.Encode(w, board.Picture(columns), &jpeg.Options{Quality: 92})
		}
		return png.Encode(w, board.Picture(columns))
	})
}

func (c *queensCommand) show(board *queens.Board, columns []int, result backend.Result) error {
	row := slices.IndexFunc(columns, func(column int) bool { return column > 0 })
	if c.Format == "json" {
		if columns != nil {
			values := value.NewAssignment().Set("q", value.Ints(columns...)).Set("board", value.Grid(board.Colours))
			if err := printJSON(backend.Solution{Values: values}); err != nil {
				return err
			}
		}
		return printJSON(result)
	}
	text := board.Text(columns)
	if isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" {
		text = board.ANSI(columns)
	}
	switch {
	case columns == nil && board.FromScreenshot():
		text += "\nThis board has no solution. If it is not the one in the picture, save it with --param and correct it."
	case columns == nil:
		text += "\nThis board has no solution."
	case c.Hint:
		text += fmt.Sprintf("\nHint: row %d has its queen in column %d.", row+1, columns[row])
	default:
		text += fmt.Sprintf("\nletting q be %v", value.Ints(columns...))
	}
	if columns != nil && result.Complete {
		text += "\nThe solution is unique."
	} else if columns != nil {
		text += "\nThe solution is not unique: there is at least one other."
	}
	_, err := fmt.Println(text)
	return err
}
