// Package syntax reads the text of a projection or a filter into a tree, and
// prints a tree in one canonical form. It knows no types and no functions,
// beyond the few whose arguments are parted by words.
package syntax

import (
	"strconv"
	"strings"
)

// Kind says what a Node is, and so what its Text and Args hold.
type Kind int

// The kinds of Node.
const (
	Column    Kind = iota // Text is the name
	Number                // Text is the number as written, with its sign
	String                // Text is the value
	Keyword               // Text is TRUE, FALSE or NULL
	Typed                 // DATE '…': Text is the type, Args the String
	Interval              // Text is DAY or DAY TO SECOND, Args the String
	Prefix                // Text is NOT, - or +
	Postfix               // Text is IS NULL, IS TRUE, IS FALSE or IS UNKNOWN
	Infix                 // Text is the operator; AND and OR have two Args or more
	Between               // Args are the value and its two bounds
	In                    // Args are the value and the list
	Match                 // Text is LIKE, SIMILAR TO or REGEXP; Args the value, the pattern and any escape
	Case                  // Args are WHEN, THEN pairs and then ELSE
	CaseOf                // as Case, after the value compared
	Cast                  // Text is CAST or TRY_CAST
	Call                  // Text is the function, in upper case
	List                  // Text is ARRAY or MAP
	Subscript             // Args are the collection and the index
)

// Node is an expression.
type Node struct {
	Kind    Kind
	Text    string
	Args    []*Node
	Negated bool     // IS NOT, NOT IN, NOT BETWEEN, NOT LIKE
	Type    TypeName // of a Cast
	Source  string   // as the user wrote it, for messages
	height  int
}

// TypeName is the target of a CAST, such as DECIMAL(10, 2).
type TypeName struct {
	Name  string
	Sizes []int
}

func (t TypeName) String() string {
	if len(t.Sizes) == 0 {
		return t.Name
	}
	sizes := make([]string, len(t.Sizes))
	for i, size := range t.Sizes {
		sizes[i] = strconv.Itoa(size)
	}
	return t.Name + "(" + strings.Join(sizes, ", ") + ")"
}

// Walk visits n and all below it, in the order written.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, arg := range n.Args {
		arg.Walk(visit)
	}
}

// Excerpt is the start of the node's source, on one line.
func (n *Node) Excerpt() string { return excerpt(n.Source) }

func excerpt(text string) string {
	const most = 60
	var runes []rune
	for _, r := range text {
		if len(runes) == most {
			runes = append(runes, '…')
			break
		}
		runes = append(runes, r)
	}
	return strings.Join(strings.Fields(string(runes)), " ")
}
