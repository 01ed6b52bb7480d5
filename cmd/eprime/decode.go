package main

import (
	"fmt"
	"io"
	"os"

	"github.com/eprime-go/toolchain/backend"
	"github.com/eprime-go/toolchain/param"
)

type decodeCommand struct {
	CNF    string `arg:"" name:"cnf" help:"A file that eprime dimacs wrote."`
	Answer string `arg:"" help:"The SAT solver's output for it; - is standard input."`
	Output string `short:"o" placeholder:"FILE" help:"Where the solution goes. Default: standard output."`
}

func (c *decodeCommand) Run() error {
	if err := protect(c.Output, c.CNF, c.Answer); err != nil {
		return err
	}
	formula, err := open(c.CNF)
	if err != nil {
		return err
	}
	defer formula.Close()
	answer, err := open(c.Answer)
	if err != nil {
		return err
	}
	defer answer.Close()
	solution, status, err := backend.Decode(c.CNF, formula, c.Answer, answer)
	if err != nil {
		return err
	}
	if status == backend.Unsatisfiable {
		fmt.Fprintln(os.Stderr, "no solution")
		return exitNoSolution
	}
	return writeTo(c.Output, func(w io.Writer) error { return param.Write(w, solution) })
}
