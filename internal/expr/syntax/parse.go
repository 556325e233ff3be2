package syntax

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	// MaxLength is the most bytes in a projection or a filter.
	MaxLength = 256 << 10
	// maxHeight is the deepest that operators and calls may nest. Everything that
	// reads a tree recurses, so this bounds their stacks.
	maxHeight = 200
	// maxDepth bounds the parser's own recursion, which parentheses also feed.
	// The canonical form of the highest tree needs two levels for each of its own.
	maxDepth = 2*maxHeight + 2
)

// Item is one entry of a projection. Node is nil for a star.
type Item struct {
	Name string
	Node *Node
}

// parser remembers its first failure and from then on sees only the end of the
// text, so its methods need not check for errors.
type parser struct {
	text   string
	tokens []token
	at     int
	depth  int
	err    error
}

func newParser(text string) (*parser, error) {
	if len(text) > MaxLength {
		return nil, fmt.Errorf("the text has %d bytes, and the limit is %d", len(text), MaxLength)
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return nil, errors.New("the text is not UTF-8, or has a zero byte")
	}
	tokens, err := scan(text)
	return &parser{text: text, tokens: tokens}, err
}

// Parse reads one expression.
func Parse(text string) (*Node, error) {
	p, err := newParser(text)
	if err != nil {
		return nil, err
	}
	n := p.expression(loosest)
	if p.peek().kind != endToken {
		p.fail("expected an operator or the end")
	}
	return n, p.err
}

// ParseList reads a select list.
func ParseList(text string) ([]Item, error) {
	p, err := newParser(text)
	if err != nil {
		return nil, err
	}
	items := []Item{p.item()}
	for p.accept(",") {
		items = append(items, p.item())
	}
	if p.peek().kind != endToken {
		p.fail("expected a comma or the end")
	}
	return items, p.err
}

func (p *parser) item() Item {
	if p.accept("*") {
		return Item{}
	}
	n := p.expression(loosest)
	switch {
	case p.accept("AS") || isName(p.peek()):
		return Item{Name: p.name(), Node: n}
	case n.Kind != Column && (p.peek().kind == endToken || p.peek().key == ","):
		p.fail(fmt.Sprintf("a computed column needs a name; write %s AS name", n.Excerpt()))
	}
	return Item{Name: n.Text, Node: n}
}

func isName(t token) bool {
	return t.kind == quotedToken || t.kind == wordToken && !reserved[t.key]
}

func (p *parser) name() string {
	if !isName(p.peek()) {
		p.fail("expected a name; put a reserved word in backticks")
	}
	return p.next().text
}

func (p *parser) peek() token { return p.tokens[p.at] }

func (p *parser) next() token {
	t := p.peek()
	if t.kind != endToken {
		p.at++
	}
	return t
}

// accept takes the given keywords or symbols if they all come next.
func (p *parser) accept(keys ...string) bool {
	for i, key := range keys {
		if p.tokens[p.at+i].key != key { // the end token has no key, so this stops there
			return false
		}
	}
	p.at += len(keys)
	return true
}

func (p *parser) expect(key string) {
	if !p.accept(key) {
		p.fail("expected " + key)
	}
}

func (p *parser) fail(message string) {
	if p.err == nil {
		p.err = errorAt(p.text, p.peek().start, message)
	}
	p.at = len(p.tokens) - 1
}

func (p *parser) failTooDeep() {
	p.fail(fmt.Sprintf("the expression nests more than %d levels deep", maxHeight))
}

// finish completes a node that began at the given byte and ends with the last token taken.
func (p *parser) finish(start int, n Node) *Node {
	for _, arg := range n.Args {
		n.height = max(n.height, arg.height+1)
	}
	if n.height > maxHeight {
		p.failTooDeep()
	}
	if p.err == nil {
		n.Source = p.text[start:p.tokens[p.at-1].end]
	}
	return &n
}
