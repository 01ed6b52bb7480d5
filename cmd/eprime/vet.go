package main

import (
	"context"
	"errors"

	"github.com/eprime-go/toolchain/eprime/diag"
)

type vetCommand struct {
	input
	formatFlag
}

func (c *vetCommand) Run() error {
	ctx, release := c.context()
	defer release()
	warnings, err := c.vet(ctx)
	if errors.Is(err, errTimeLimit) || errors.Is(err, errInterrupted) {
		return err
	}
	var found diag.List
	found.Add(warnings...)
	if c.Format != "json" {
		for _, warning := range found.All() {
			c.warn(warning)
		}
		return err
	}
	if err != nil {
		found.AddError(err)
	}
	return errors.Join(err, printDiagnostics(&found))
}

// vet looks at the model alone if it needs parameters and was given none.
func (c *vetCommand) vet(ctx context.Context) ([]*diag.Diagnostic, error) {
	model, values, err := c.read(ctx)
	if err != nil {
		return nil, err
	}
	if c.Param == "" && values.Len() == 0 && len(model.Givens()) > 0 {
		return model.Warnings(), nil
	}
	instance, err := model.Bind(ctx, values)
	if err != nil {
		return model.Warnings(), err
	}
	return instance.Vet(ctx)
}

func printDiagnostics(found *diag.List) error {
	type diagnosticJSON struct {
		Severity string   `json:"severity"`
		File     string   `json:"file"`
		Line     int      `json:"line"`
		Column   int      `json:"column"`
		Message  string   `json:"message"`
		Help     []string `json:"help,omitempty"`
	}
	line := struct {
		Status      string           `json:"status"`
		Diagnostics []diagnosticJSON `json:"diagnostics"`
	}{"valid", []diagnosticJSON{}}
	if found.HasErrors() {
		line.Status = "invalid"
	}
	for _, d := range found.All() {
		line.Diagnostics = append(line.Diagnostics, diagnosticJSON{d.Severity.String(), d.Filename, d.Span.Line(), d.Span.Column(), d.Message, d.Hints})
	}
	return printJSON(line)
}
