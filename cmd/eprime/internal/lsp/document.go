package lsp

import (
	"context"
	"slices"
	"strings"
	"unicode/utf16"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/eprime-go/toolchain/eprime"
	"github.com/eprime-go/toolchain/eprime/diag"
	"github.com/eprime-go/toolchain/eprime/syntax"
)

type document struct {
	uri    protocol.DocumentUri
	source *diag.File
	// symbols are from the last text that parsed, so that completion works in the middle of a line.
	symbols []eprime.Symbol
	current bool
}

func newDocument(uri protocol.DocumentUri) *document {
	return &document{uri: uri, source: diag.NewFile(uri, "")}
}

func (d *document) analyse(ctx context.Context, text string) []protocol.Diagnostic {
	d.source = diag.NewFile(d.uri, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	symbols, found, parsed := eprime.Outline(ctx, d.source)
	if d.current = parsed; parsed {
		d.symbols = symbols
	}
	diagnostics := []protocol.Diagnostic{}
	for _, f := range found {
		severity := protocol.DiagnosticSeverityError
		if f.Severity == diag.Warning {
			severity = protocol.DiagnosticSeverityWarning
		}
		message := strings.Join(append([]string{f.Message}, f.Hints...), "\nhelp: ")
		diagnostic := protocol.Diagnostic{Range: d.rangeOf(f.Span), Severity: &severity, Source: new("eprime"), Message: message}
		for _, note := range f.Notes {
			place := protocol.Location{URI: d.uri, Range: d.rangeOf(note.Span)}
			diagnostic.RelatedInformation = append(diagnostic.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: place, Message: note.Message})
		}
		diagnostics = append(diagnostics, diagnostic)
	}
	return diagnostics
}

// position counts columns in UTF-16 units, as the protocol does.
func (d *document) position(offset int) protocol.Position {
	before := d.source.Text()[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return protocol.Position{Line: uint32(strings.Count(before, "\n")), Character: uint32(len(utf16.Encode([]rune(line))))}
}

func (d *document) offset(p protocol.Position) int {
	var at protocol.Position
	for offset, r := range d.source.Text() {
		if at.Line == p.Line && (at.Character >= p.Character || r == '\n') {
			return offset
		}
		if at.Character += uint32(utf16.RuneLen(r)); r == '\n' {
			at = protocol.Position{Line: at.Line + 1}
		}
	}
	return len(d.source.Text())
}

func (d *document) rangeOf(span diag.Span) protocol.Range {
	return protocol.Range{Start: d.position(span.Start()), End: d.position(span.End())}
}

func (d *document) symbolAt(p protocol.Position) (eprime.Symbol, bool) {
	offset := d.offset(p)
	for _, s := range d.symbols {
		if d.current && (s.Span.Contains(offset) || slices.ContainsFunc(s.Uses, func(use diag.Span) bool { return use.Contains(offset) })) {
			return s, true
		}
	}
	return eprime.Symbol{}, false
}

func describe(s eprime.Symbol) string {
	if s.Domain == "" {
		return s.Kind + " " + s.Name
	}
	return s.Kind + " " + s.Name + " : " + s.Domain
}

func (d *document) hover(p protocol.Position) *protocol.Hover {
	s, ok := d.symbolAt(p)
	if !ok {
		return nil
	}
	return &protocol.Hover{Contents: protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: "`" + describe(s) + "`\n\n" + s.Type}}
}

func (d *document) definition(p protocol.Position) *protocol.Location {
	s, ok := d.symbolAt(p)
	if !ok {
		return nil
	}
	return &protocol.Location{URI: d.uri, Range: d.rangeOf(s.Span)}
}

const keywords = "given letting be domain find where minimising maximising such that branching on heuristic " +
	"int bool matrix indexed by of forAll exists union intersect in true false"

func (d *document) completions(p protocol.Position) (items []protocol.CompletionItem) {
	add := func(label, detail string, kind protocol.CompletionItemKind) {
		if !slices.ContainsFunc(items, func(item protocol.CompletionItem) bool { return item.Label == label }) {
			items = append(items, protocol.CompletionItem{Label: label, Detail: &detail, Kind: &kind})
		}
	}
	offset := d.offset(p)
	for _, s := range d.symbols {
		if !s.Scope.IsValid() || !d.current || s.Scope.Contains(offset) {
			add(s.Name, describe(s), protocol.CompletionItemKindVariable)
		}
	}
	for _, f := range eprime.Functions() {
		add(f.Name, f.Summary, protocol.CompletionItemKindFunction)
	}
	for word := range strings.FieldsSeq(keywords) {
		add(word, "", protocol.CompletionItemKindKeyword)
	}
	return items
}

// format changes nothing in a text that does not parse; the diagnostics say why.
func (d *document) format(ctx context.Context) []protocol.TextEdit {
	formatted, err := syntax.Format(ctx, d.source)
	if err != nil || formatted == d.source.Text() {
		return []protocol.TextEdit{}
	}
	return []protocol.TextEdit{{Range: d.rangeOf(d.source.Span(0, len(d.source.Text()))), NewText: formatted}}
}
