package syntax

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/eprime-go/toolchain/eprime/diag"
)

// bracketed prints the operators of a tree with every grouping made plain.
func bracketed(e Expr) string {
	switch e := e.(type) {
	case *Paren:
		return bracketed(e.X)
	case *Abs:
		return "abs(" + bracketed(e.X) + ")"
	case *Unary:
		return fmt.Sprintf("(%v%s)", e.Op, bracketed(e.X))
	case *Binary:
		return fmt.Sprintf("(%s %v %s)", bracketed(e.X), e.Op, bracketed(e.Y))
	case *Chain:
		text := bracketed(e.First)
		for _, link := range e.Links {
			text = fmt.Sprintf("(%s %v %s)", text, link.Op, bracketed(link.Y))
		}
		return text
	case *Quantifier:
		return fmt.Sprintf("%v{%s}", e.Kind, bracketed(e.Body))
	case *Comprehension:
		return fmt.Sprintf("each{%s}", bracketed(e.Body))
	case *IntLit:
		return fmt.Sprint(e.Value)
	}
	return e.Span().Text()
}

func TestGrouping(t *testing.T) {
	for source, want := range map[string]string{
		"-2**2":                     "(-(2 ** 2))",
		"2**3**-2":                  "(2 ** (3 ** (-2)))",
		"-7/2*a%b":                  "((((-7) / 2) * a) % b)",
		"!a = b":                    "((!a) = b)",
		"x<-y":                      "(x < (-y))",
		"x<lexy":                    "(x < lexy)",
		"A union B - C intersect D": "((A union B) - (C intersect D))",
		`a \/ b xor c /\ d => e`:    `((a \/ (b xor (c /\ d))) -> e)`,
		"2 * sum i : D . i + 1":     "(2 * sum{(i + 1)})",
		`!exists i : D . p \/ q`:    `(!exists{(p \/ q)})`,
		"||x| - |y||":               "abs((abs(x) - abs(y)))",
		"[|x[i]||i : D]":            "each{abs(x[i])}",
		"010 ≤ a\u00a0−\u200b1":     "(10 <= (a - 1))",
		"-9223372036854775808":      "-9223372036854775808",
	} {
		e, err := ParseExpr(t.Context(), diag.NewFile("e", source))
		if err != nil {
			t.Errorf("%s: %v", source, err)
		} else if got := bracketed(e); got != want {
			t.Errorf("%s reads as %s, want %s", source, got, want)
		}
	}
}

func TestDecodeGivesOneTextForEveryEncoding(t *testing.T) {
	const want = "$ café\nletting n be 1\n"
	wide := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, mark).NewEncoder().String(want)
		return text
	}
	for _, data := range []string{
		want, "\ufeff" + want, want + "\x1a", "$ caf\xe9\r\nletting n be 1\r\n", "$ café\rletting n be 1\r",
		wide(unicode.LittleEndian, unicode.UseBOM), wide(unicode.BigEndian, unicode.UseBOM), wide(unicode.LittleEndian, unicode.IgnoreBOM),
	} {
		if file, err := Decode("f", []byte(data)); err != nil || file.Text() != want {
			t.Errorf("%q is not decoded as %q: %v", data, want, err)
		}
	}
}

func TestLengthIsNotDepth(t *testing.T) {
	if _, err := ParseExpr(t.Context(), diag.NewFile("e", "x"+strings.Repeat(" + x", 100_000))); err != nil {
		t.Error(err)
	}
	for _, opener := range []string{"(", "[", "-", "!", "2**", "exists i : D . "} {
		_, err := ParseExpr(t.Context(), diag.NewFile("e", strings.Repeat(opener, 2*maxDepth)+"x"))
		if err == nil || !strings.Contains(err.Error(), "nested") {
			t.Errorf("a run of %q gives %v", opener, err)
		}
	}
}

const untidy = "language   ESSENCE' 1 . 0\n\n\n$ first\ngiven n:int(1..) find x:matrix indexed by[int(1..n)]of int( -1 .. 2 )$ beside\n" +
	"such that\n$ within\nforAll i:int(1..n).\n|x[i]-[1,-2][i]|≥ -1,\ntable(x,[<0,-1>]) $ last"

func TestFormat(t *testing.T) {
	const want = `language ESSENCE' 1.0

$ first
given n : int(1..)
find x : matrix indexed by [int(1..n)] of int(-1..2) $ beside
such that
    $ within
    forAll i : int(1..n) .
        |x[i] - [1, -2][i]| >= -1,
    table(x, [<0, -1>]) $ last
`
	if got, err := Format(t.Context(), diag.NewFile("f", untidy)); got != want {
		t.Errorf("got (%v):\n%s", err, got)
	}
}

// words returns the tokens of a text, with rows taken apart.
func words(text string) (all []string) {
	for s := (scanner{text: text}); ; s.afterBracket = false {
		t := s.next()
		if t.kind == tokenEnd {
			return all
		}
		all = append(all, t.text)
	}
}

func FuzzFormat(f *testing.F) {
	f.Add([]byte(untidy))
	f.Add([]byte("```\nletting a = ([] : `matrix indexed by [int()] of bool`);\r\nletting b be {1,2..3}\n```"))
	f.Fuzz(func(t *testing.T, data []byte) {
		source, err := Decode("f", data)
		if err != nil {
			return
		}
		once, err := Format(context.Background(), source)
		if err != nil {
			return
		}
		if twice, err := Format(context.Background(), diag.NewFile("f", once)); twice != once {
			t.Fatalf("formatting again changes\n%s\ninto (%v)\n%s", once, err, twice)
		}
		if before, after := words(source.Text()), words(once); fmt.Sprint(before) != fmt.Sprint(after) {
			t.Fatalf("the tokens %q became %q", before, after)
		}
	})
}
