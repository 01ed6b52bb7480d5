// Package lsp serves editors over the Language Server Protocol.
package lsp

import (
	"context"
	"encoding/json"
	"io"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"
)

// server handles one request at a time.
type server struct {
	documents map[protocol.DocumentUri]*document
	shutDown  bool
}

type stream struct {
	io.ReadCloser
	io.Writer
}

// Serve answers a client until it leaves, and reports whether it asked for a shutdown first.
func Serve(ctx context.Context, in io.ReadCloser, out io.Writer) (orderly bool) {
	s := &server{documents: map[protocol.DocumentUri]*document{}}
	connection := jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(stream{in, out}, jsonrpc2.VSCodeObjectCodec{}), s)
	<-connection.DisconnectNotify()
	return s.shutDown
}

// call is one message with the means to answer it.
type call struct {
	ctx        context.Context
	connection *jsonrpc2.Conn
	request    *jsonrpc2.Request
}

func (c call) fail(code int64, message string) {
	if !c.request.Notif {
		// A failed write means that the client has gone, which ends Serve.
		_ = c.connection.ReplyWithError(c.ctx, c.request.ID, &jsonrpc2.Error{Code: code, Message: message})
	}
}

func answer[Params, Result any](c call, handle func(Params) Result) {
	var params Params
	if c.request.Params != nil {
		if err := json.Unmarshal(*c.request.Params, &params); err != nil {
			c.fail(jsonrpc2.CodeInvalidParams, err.Error())
			return
		}
	}
	if result := handle(params); !c.request.Notif {
		_ = c.connection.Reply(c.ctx, c.request.ID, result) // as in fail
	}
}

type nothing = *struct{}

func (s *server) Handle(ctx context.Context, connection *jsonrpc2.Conn, request *jsonrpc2.Request) {
	c := call{ctx, connection, request}
	switch request.Method {
	case protocol.MethodInitialize:
		answer(c, initialize)
	case protocol.MethodShutdown:
		answer(c, func(nothing) nothing { s.shutDown = true; return nil })
	case protocol.MethodExit:
		connection.Close()
	case protocol.MethodTextDocumentDidOpen:
		answer(c, func(p protocol.DidOpenTextDocumentParams) nothing {
			return s.update(c, p.TextDocument.URI, p.TextDocument.Text)
		})
	case protocol.MethodTextDocumentDidChange:
		answer(c, func(p protocol.DidChangeTextDocumentParams) nothing { return s.change(c, p) })
	case protocol.MethodTextDocumentDidClose:
		answer(c, func(p protocol.DidCloseTextDocumentParams) nothing {
			delete(s.documents, p.TextDocument.URI)
			return publish(c, p.TextDocument.URI, []protocol.Diagnostic{})
		})
	case protocol.MethodTextDocumentHover:
		answer(c, func(p protocol.HoverParams) *protocol.Hover { return s.document(p.TextDocument).hover(p.Position) })
	case protocol.MethodTextDocumentDefinition:
		answer(c, func(p protocol.DefinitionParams) *protocol.Location {
			return s.document(p.TextDocument).definition(p.Position)
		})
	case protocol.MethodTextDocumentCompletion:
		answer(c, func(p protocol.CompletionParams) []protocol.CompletionItem {
			return s.document(p.TextDocument).completions(p.Position)
		})
	case protocol.MethodTextDocumentFormatting:
		answer(c, func(p protocol.DocumentFormattingParams) []protocol.TextEdit {
			return s.document(p.TextDocument).format(ctx)
		})
	default:
		c.fail(jsonrpc2.CodeMethodNotFound, "eprime does not offer "+request.Method)
	}
}

func initialize(nothing) protocol.InitializeResult {
	return protocol.InitializeResult{
		ServerInfo: &protocol.InitializeResultServerInfo{Name: "eprime"},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: protocol.TextDocumentSyncKindFull, HoverProvider: true, DefinitionProvider: true,
			DocumentFormattingProvider: true, CompletionProvider: &protocol.CompletionOptions{},
		},
	}
}

func (s *server) document(id protocol.TextDocumentIdentifier) *document {
	if s.documents[id.URI] == nil {
		return newDocument(id.URI)
	}
	return s.documents[id.URI]
}

func (s *server) change(c call, p protocol.DidChangeTextDocumentParams) nothing {
	for _, change := range p.ContentChanges {
		if whole, ok := change.(protocol.TextDocumentContentChangeEventWhole); ok {
			s.update(c, p.TextDocument.URI, whole.Text)
		}
	}
	return nil
}

func (s *server) update(c call, uri protocol.DocumentUri, text string) nothing {
	s.documents[uri] = s.document(protocol.TextDocumentIdentifier{URI: uri})
	return publish(c, uri, s.documents[uri].analyse(c.ctx, text))
}

func publish(c call, uri protocol.DocumentUri, diagnostics []protocol.Diagnostic) nothing {
	_ = c.connection.Notify(c.ctx, protocol.ServerTextDocumentPublishDiagnostics, protocol.PublishDiagnosticsParams{URI: uri, Diagnostics: diagnostics}) // as in fail
	return nil
}
