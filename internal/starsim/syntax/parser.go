// Package syntax parses the part of StarRocks' SQL that the simulator knows. Anything else is a
// syntax error.
package syntax

import (
	"strconv"
	"strings"

	"walrock/internal/starsim/sqlerr"
)

const (
	maxChildren = 10000 // the front end's expr_children_limit
	maxDepth    = 200
)

// parser remembers its first failure and from then on sees only the end of the text, so that
// rules need not check for errors.
type parser struct {
	src       string
	tokens    []token
	at        int
	depth     int
	inSubject bool // of a CASE
	err       error
}

// Parse reads one or more statements. An error anywhere yields none of them.
func Parse(sql string) ([]Statement, error) {
	p := &parser{src: sql, tokens: tokenize(sql)}
	statements := []Statement{p.statement()}
	for p.accept(";") && p.peek().kind != endToken {
		statements = append(statements, p.statement())
	}
	if err := p.finish(); err != nil {
		return nil, err
	}
	return statements, nil
}

// ParseColumns reads a load's columns header. An entry that is only a name has no Value.
func ParseColumns(header string) ([]Assignment, error) {
	sql := "COLUMNS (" + header + ")" // the front end does the same, which shows in positions
	p := &parser{src: sql, tokens: tokenize(sql), at: 1}
	columns := inParentheses(p, func() Assignment {
		a := Assignment{Name: p.name()}
		if p.accept("=") {
			a.Value = p.expr()
		}
		return a
	})
	return columns, p.finish()
}

func (p *parser) finish() error {
	if p.peek().kind != endToken {
		p.unexpected("<EOF>, ';'")
	}
	return p.err
}

func (p *parser) peek() token { return p.ahead(0) }

func (p *parser) ahead(n int) token { return p.tokens[min(p.at+n, len(p.tokens)-1)] }

func (p *parser) next() token {
	t := p.peek()
	p.at = min(p.at+1, len(p.tokens)-1)
	return t
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.at = len(p.tokens) - 1
}

func (p *parser) unexpected(wanted string) {
	if t := p.peek(); p.err == nil {
		p.fail(sqlerr.Syntax(sqlerr.Span{From: t.pos, To: t.pos}, "Unexpected input '%s', the most similar input is {%s}", t.text, wanted))
	}
}

// spanFrom runs from start to the last token read.
func (p *parser) spanFrom(start token) sqlerr.Span {
	return sqlerr.Span{From: start.pos, To: p.tokens[max(p.at-1, 0)].pos}
}

// textFrom is the source from start to the last token read.
func (p *parser) textFrom(start token) string {
	return strings.TrimSpace(p.src[start.offset:p.peek().offset])
}

// sees reports whether the next tokens are the given keywords and symbols, separated by spaces.
func (p *parser) sees(phrase string) bool {
	for i := 0; phrase != ""; i++ {
		var word string
		word, phrase, _ = strings.Cut(phrase, " ")
		if t := p.ahead(i); t.kind != wordToken && t.kind != symbolToken || !strings.EqualFold(t.text, word) {
			return false
		}
	}
	return true
}

func (p *parser) accept(phrase string) bool {
	seen := p.sees(phrase)
	if seen {
		p.at += strings.Count(phrase, " ") + 1
	}
	return seen
}

// acceptOne returns the first of the phrases that comes next, or "".
func (p *parser) acceptOne(phrases ...string) string {
	for _, phrase := range phrases {
		if p.accept(phrase) {
			return phrase
		}
	}
	return ""
}

func (p *parser) expect(phrase string) {
	for word := range strings.SplitSeq(phrase, " ") {
		if !p.accept(word) {
			p.unexpected("'" + word + "'")
		}
	}
}

func (p *parser) seesName() bool {
	t := p.peek()
	return t.kind == quotedToken || t.kind == wordToken && !reserved[strings.ToUpper(t.text)]
}

// name deletes every backtick, doubled ones too, as StarRocks does.
func (p *parser) name() string {
	if !p.seesName() {
		p.unexpected("a legal identifier")
		return ""
	}
	return strings.ReplaceAll(p.next().text, "`", "")
}

func (p *parser) names() []string { return inParentheses(p, p.name) }

func (p *parser) text() string {
	if p.peek().kind != stringToken {
		p.unexpected("DOUBLE_QUOTED_TEXT, SINGLE_QUOTED_TEXT")
		return ""
	}
	return unquote(p.next().text)
}

func (p *parser) nameOrText() string {
	if p.peek().kind == stringToken {
		return p.text()
	}
	return p.name()
}

func (p *parser) integer() int {
	n, err := strconv.Atoi(p.peek().text)
	if err != nil {
		p.unexpected("INTEGER_VALUE")
	}
	p.next()
	return n
}

func (p *parser) tableName() TableName {
	name := TableName{Table: p.name()}
	if p.accept(".") {
		name = TableName{DB: name.Table, Table: p.name()}
	}
	return name
}

// descend counts one level of nesting. The caller restores p.depth.
func (p *parser) descend() {
	if p.depth++; p.depth > maxDepth {
		p.fail(sqlerr.NotSimulated("more than " + strconv.Itoa(maxDepth) + " levels of nesting"))
	}
}

func (p *parser) restoreDepth(depth int) { p.depth = depth }

func commaList[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

func inParentheses[T any](p *parser, item func() T) []T {
	p.expect("(")
	items := commaList(p, item)
	p.expect(")")
	return items
}

func (p *parser) limitChildren(start token, what string, count int) {
	if count > maxChildren {
		p.fail(sqlerr.Syntax(p.spanFrom(start), "The %s are %s exceeded the maximum limit %s, please consider modify 'expr_children_limit' in FE conf",
			what, sqlerr.Grouped(count), sqlerr.Grouped(maxChildren)))
	}
}
