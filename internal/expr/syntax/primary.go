package syntax

import (
	"strconv"
	"strings"
)

// Only the words that the grammar cannot tell from names are reserved, which is fewer than in Flink.
var (
	reserved = wordSet("AND AS BETWEEN CASE ELSE END ESCAPE FALSE FOR FROM IN IS LIKE NOT NULL OR SIMILAR THEN TRUE WHEN")
	niladic  = wordSet("CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP")
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func (p *parser) primary() Node {
	t := p.peek()
	switch {
	case t.kind == numberToken:
		return Node{Kind: Number, Text: p.next().text}
	case t.kind == stringToken:
		return Node{Kind: String, Text: p.next().text}
	case t.kind == quotedToken:
		return Node{Kind: Column, Text: p.next().text}
	case p.accept("TRUE") || p.accept("FALSE") || p.accept("NULL"):
		return Node{Kind: Keyword, Text: t.key}
	case p.accept("CASE"):
		return p.choice()
	case p.accept("ARRAY", "[") || p.accept("MAP", "["):
		return Node{Kind: List, Text: t.key, Args: p.list("]")}
	case isName(t):
		return p.afterWord(p.next())
	case t.kind == wordToken:
		p.fail("expected a value; put a column named like a reserved word in backticks")
	default:
		p.fail("expected a value")
	}
	return Node{}
}

func (p *parser) afterWord(word token) Node {
	beforeString := p.peek().kind == stringToken
	switch key := word.key; {
	case p.accept("("):
		return p.call(word)
	case niladic[key]:
		return Node{Kind: Call, Text: key}
	case beforeString && (key == "DATE" || key == "TIME" || key == "TIMESTAMP"):
		return Node{Kind: Typed, Text: key, Args: []*Node{p.prefixed()}}
	case beforeString && key == "INTERVAL":
		n := Node{Kind: Interval, Args: []*Node{p.prefixed()}, Text: p.unit()}
		if p.accept("TO") {
			n.Text += " TO " + p.unit()
		}
		return n
	}
	return Node{Kind: Column, Text: word.text}
}

// unit reads a unit of an interval, and drops the count of digits that may follow it.
func (p *parser) unit() string {
	if t := p.peek(); t.kind != wordToken || reserved[t.key] {
		p.fail("expected a unit, as in INTERVAL '8' HOUR")
	}
	unit := p.next().key
	p.sizes()
	return unit
}

func (p *parser) choice() Node {
	n := Node{Kind: Case}
	if p.peek().key != "WHEN" {
		n = Node{Kind: CaseOf, Args: []*Node{p.expression(loosest)}}
	}
	p.expect("WHEN")
	for more := true; more; more = p.accept("WHEN") {
		n.Args = append(n.Args, p.expression(loosest))
		p.expect("THEN")
		n.Args = append(n.Args, p.expression(loosest))
	}
	otherwise := &Node{Kind: Keyword, Text: "NULL"}
	if p.accept("ELSE") {
		otherwise = p.expression(loosest)
	}
	p.expect("END")
	n.Args = append(n.Args, otherwise)
	return n
}

// separators are the words that may stand for the commas of a call, in order.
var separators = map[string][]string{
	"SUBSTRING": {"FROM", "FOR"},
	"OVERLAY":   {"PLACING", "FROM", "FOR"},
	"POSITION":  {"IN", "FROM"},
	"EXTRACT":   {"FROM"},
}

// call reads what follows "name(". Every spelling becomes a plain list of arguments.
func (p *parser) call(name token) Node {
	n := Node{Kind: Call, Text: name.key}
	switch {
	case n.Text == "CAST" || n.Text == "TRY_CAST":
		return p.cast(n.Text)
	case p.accept(")"):
		return n
	case n.Text == "TRIM":
		n.Args = p.trimArguments()
	case n.Text == "POSITION":
		n.Args = []*Node{p.expression(bindsMatch)}
	case p.peek().kind == wordToken && (n.Text == "EXTRACT" || n.Text == "TIMESTAMPADD" || n.Text == "TIMESTAMPDIFF"):
		n.Args = []*Node{{Kind: String, Text: p.next().key}}
	default:
		n.Args = []*Node{p.expression(loosest)}
	}
	words := separators[n.Text]
	for p.accept(",") || len(n.Args) <= len(words) && p.accept(words[len(n.Args)-1]) {
		n.Args = append(n.Args, p.expression(loosest))
	}
	p.expect(")")
	return n
}

// trimArguments gives the text alone, or the text, the characters and the side.
func (p *parser) trimArguments() []*Node {
	side := &Node{Kind: String, Text: p.peek().key}
	if !p.accept("BOTH") && !p.accept("LEADING") && !p.accept("TRAILING") {
		side.Text = "BOTH"
		if p.peek().key != "FROM" {
			first := p.expression(loosest)
			if !p.accept("FROM") {
				return []*Node{first}
			}
			return []*Node{p.expression(loosest), first, side}
		}
	}
	characters := &Node{Kind: String, Text: " "}
	if !p.accept("FROM") {
		characters = p.expression(loosest)
		p.expect("FROM")
	}
	return []*Node{p.expression(loosest), characters, side}
}

func (p *parser) cast(word string) Node {
	n := Node{Kind: Cast, Text: word, Args: []*Node{p.expression(loosest)}}
	p.expect("AS")
	if p.peek().kind != wordToken {
		p.fail("expected a type")
	}
	n.Type.Name = p.next().key
	if p.accept("VARYING") {
		n.Type.Name += " VARYING"
	}
	if p.accept("PRECISION") {
		n.Type.Name += " PRECISION"
	}
	n.Type.Sizes = p.sizes()
	if p.accept("WITH", "LOCAL", "TIME", "ZONE") {
		n.Type.Name += "_LTZ"
	} else {
		p.accept("WITHOUT", "TIME", "ZONE")
	}
	p.expect(")")
	return n
}

func (p *parser) sizes() []int {
	if !p.accept("(") {
		return nil
	}
	var sizes []int
	for more := true; more; more = p.accept(",") {
		size, err := strconv.Atoi(p.peek().text)
		if p.peek().kind != numberToken || err != nil {
			p.fail("expected a whole number")
		}
		p.next()
		sizes = append(sizes, size)
	}
	p.expect(")")
	return sizes
}
