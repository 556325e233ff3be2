package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Position is where something stands in a pipeline file.
type Position struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"` // from 1; zero for the file as a whole
	Key  string `json:"key,omitempty"`  // with its block, such as source.slot.name
}

func (p Position) String() string {
	text := p.File
	if p.Line > 0 {
		text += fmt.Sprintf(":%d", p.Line)
	}
	if p.Key != "" {
		text += ": " + p.Key
	}
	return text
}

// Errorf returns an *Error with one problem, at p.
func (p Position) Errorf(format string, args ...any) error {
	return &Error{Problems: []Problem{{Position: p, Message: fmt.Sprintf(format, args...)}}}
}

// Text is a value that another package interprets, with the place to blame. An absent one has no Value.
type Text struct {
	Value    string
	Position Position
}

// Problem is one fault of a pipeline file.
type Problem struct {
	Position
	Message    string `json:"message"`
	Suggestion string `json:"suggestion,omitempty"` // the nearest valid spelling
}

func (p Problem) String() string {
	text := p.Position.String() + ": " + p.Message
	if p.Suggestion != "" {
		text += "; did you mean `" + p.Suggestion + "`?"
	}
	return text
}

// Error is every problem of a pipeline file, in file order.
type Error struct {
	Problems []Problem
}

// Error gives one line for each problem.
func (e *Error) Error() string {
	lines := make([]string, len(e.Problems))
	for i, p := range e.Problems {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

func byLine(problems []Problem) []Problem {
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	return problems
}
