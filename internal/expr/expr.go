// Package expr is the language of a transform's projection and filter: Flink
// CDC's, with SQL's answers wherever Flink's are a crash or a mistake.
//
// Parse or ParseProjection reads the text once. Compile then types an
// expression against a table's columns and gives a Program, which reads rows in
// PostgreSQL's text form and writes its result in the same form. Whatever can
// be refused without a row is refused by these two steps.
//
// docs/transforms.md describes the language.
package expr

import (
	"strings"

	"walrock/internal/expr/syntax"
)

// Expr is a parsed expression. It is immutable, so any goroutine may compile it.
type Expr struct{ root *syntax.Node }

// Item is one entry of a projection.
type Item struct {
	Star bool   // all of the table's columns; the other fields are empty
	Name string // of the result
	Expr *Expr
}

// Parse reads a filter or any other single expression.
func Parse(text string) (*Expr, error) {
	root, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	return &Expr{root}, nil
}

// ParseProjection reads a select list. A blank one is a star, and so is \*,
// since YAML cannot start a plain value with a star.
func ParseProjection(text string) ([]Item, error) {
	if strings.TrimSpace(text) == "" {
		return []Item{{Star: true}}, nil
	}
	list, err := syntax.ParseList(strings.ReplaceAll(text, `\*`, "*"))
	if err != nil {
		return nil, err
	}
	items := make([]Item, len(list))
	for i, entry := range list {
		if entry.Node == nil {
			items[i].Star = true
			continue
		}
		items[i] = Item{Name: entry.Name, Expr: &Expr{entry.Node}}
	}
	return items, nil
}

// String is a canonical form, fit to be saved: spacing, comments, needless
// parentheses and the case of keywords do not change it.
func (e *Expr) String() string { return e.root.String() }

// Columns names the columns read, once each, in the order written.
func (e *Expr) Columns() []string {
	var names []string
	seen := map[string]bool{}
	e.root.Walk(func(n *syntax.Node) {
		if n.Kind == syntax.Column && !seen[n.Text] {
			seen[n.Text] = true
			names = append(names, n.Text)
		}
	})
	return names
}
