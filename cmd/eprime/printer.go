package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/eprime-go/toolchain/backend"
	"github.com/eprime-go/toolchain/eprime/value"
	"github.com/eprime-go/toolchain/param"
)

// Output waits this long for more, so that a stream is quick and a pause shows all that there is.
const flushDelay = 5 * time.Millisecond

// printer writes the results of a search to standard output.
type printer struct {
	format   string
	listing  bool
	progress *progressLine

	mutex   sync.Mutex
	out     *bufio.Writer
	text    []byte
	waiting bool
}

func newPrinter(format string, listing bool) *printer {
	return &printer{format: format, listing: listing, progress: &progressLine{enabled: isTerminal(os.Stderr)}, out: bufio.NewWriterSize(os.Stdout, 1<<16)}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

func (p *printer) solution(s backend.Solution) (err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.progress.clear()
	p.text = p.text[:0]
	if p.format == "json" {
		p.text, err = s.MarshalJSON()
		p.text = append(p.text, '\n')
	} else {
		p.text = p.appendReadable(p.text, s)
	}
	if !p.waiting {
		p.waiting = true
		time.AfterFunc(flushDelay, func() { _ = p.flush() }) // the writer keeps its error for the next call
	}
	if err == nil {
		_, err = p.out.Write(p.text)
	}
	return err
}

func (p *printer) appendReadable(text []byte, s backend.Solution) []byte {
	if s.Objective != nil {
		text = fmt.Appendf(text, "$ objective %s\n", objectiveText(s.Objective))
	}
	several := p.listing || s.Objective != nil
	if p.format == "board" {
		if text = param.AppendBoards(text, s.Values); several {
			text = append(text, '\n')
		}
		return text
	}
	if text = param.Append(text, s.Values); several {
		text = append(text, "----------\n"...)
	}
	return text
}

func (p *printer) flush() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.waiting = false
	return p.out.Flush()
}

func (p *printer) finish(result backend.Result, counting bool) (err error) {
	if err = p.flush(); err != nil {
		return err
	}
	if p.format == "json" {
		return printJSON(result)
	}
	if counting && result.Stopped == nil {
		_, err = fmt.Println(result.Solutions)
	}
	return err
}

func printJSON[T any](line T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(line)
}

// progressLine is a line on a terminal that is rewritten as a search goes on.
type progressLine struct {
	mutex          sync.Mutex
	enabled, shown bool
}

func (l *progressLine) show(p backend.Progress) {
	if !l.enabled {
		return
	}
	text := fmt.Sprintf("%s, %.1f s, %d solutions", p.Phase, p.Elapsed.Seconds(), p.Solutions)
	if p.Objective != nil {
		text += ", best " + objectiveText(p.Objective)
	}
	if p.Bound != nil {
		text += fmt.Sprintf(", bound %d", *p.Bound)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.shown = true
	fmt.Fprintf(os.Stderr, "\x1b[K%s\r", text)
}

func (l *progressLine) clear() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.shown {
		l.shown = false
		fmt.Fprint(os.Stderr, "\x1b[K")
	}
}

// followingFile keeps a file at the latest solution, without making the search wait for the disk.
type followingFile struct {
	latest chan *value.Assignment
	done   chan error
}

func follow(path string) followingFile {
	f := followingFile{make(chan *value.Assignment, 1), make(chan error)}
	go func() {
		var err error
		for values := range f.latest {
			if path != "" {
				err = param.WriteFile(path, values)
			}
		}
		f.done <- err
	}()
	return f
}

func (f followingFile) update(values *value.Assignment) {
	select {
	case <-f.latest:
	default:
	}
	f.latest <- values
}

func (f followingFile) close() error {
	close(f.latest)
	return <-f.done
}
