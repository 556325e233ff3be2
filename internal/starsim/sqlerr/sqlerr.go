// Package sqlerr words errors as a StarRocks front end does.
package sqlerr

import (
	"fmt"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Error is what a MySQL error packet carries.
type Error struct {
	Code  uint16
	State string
	Text  string
}

func (e *Error) Error() string { return e.Text }

// Numbered gives the error a number and SQLSTATE other than 1064 and HY000.
func (e *Error) Numbered(code uint16, state string) *Error {
	e.Code, e.State = code, state
	return e
}

// Pos is a place in a statement. Lines count from 1 and columns from 0.
type Pos struct{ Line, Column int }

// Span runs from the start of one token to the start of another. The zero Span is no place.
type Span struct{ From, To Pos }

func (s Span) String() string {
	switch {
	case s == Span{}:
		return ""
	case s.From == s.To:
		return fmt.Sprintf(" at line %d, column %s", s.From.Line, Grouped(s.From.Column))
	}
	return fmt.Sprintf(" from line %d, column %s to line %d, column %s",
		s.From.Line, Grouped(s.From.Column), s.To.Line, Grouped(s.To.Column))
}

// Grouped writes n with commas, as Java's message formatter does.
func Grouped(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// Plain is an error raised while executing.
func Plain(format string, args ...any) *Error {
	return &Error{Code: 1064, State: "HY000", Text: fmt.Sprintf(format, args...)}
}

// Analysis is an error raised by the analyzer.
func Analysis(format string, args ...any) *Error { return AnalysisAt(Span{}, format, args...) }

// AnalysisAt is an analyzer's error that names its place.
func AnalysisAt(at Span, format string, args ...any) *Error {
	return Plain("Getting analyzing error%s. Detail message: %s.", at, fmt.Sprintf(format, args...))
}

// Syntax is an error raised by the parser.
func Syntax(at Span, format string, args ...any) *Error {
	return Plain("Getting syntax error%s. Detail message: %s.", at, fmt.Sprintf(format, args...))
}

// NotSimulated refuses something that StarRocks may well accept.
func NotSimulated(what string) *Error {
	return Plain("the StarRocks simulator does not simulate %s", what)
}
