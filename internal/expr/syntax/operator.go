package syntax

// How tightly operators bind.
const (
	loosest = iota
	bindsOr
	bindsAnd
	bindsNot
	bindsIs
	bindsComparison
	bindsMatch
	bindsSum
	bindsProduct
	bindsSign
	bindsSubscript
)

// As in Calcite, which parses for Flink, || binds as tightly as * does.
var binding = map[string]int{
	"OR": bindsOr, "AND": bindsAnd, "IS": bindsIs,
	"=": bindsComparison, "<>": bindsComparison, "!=": bindsComparison,
	"<": bindsComparison, "<=": bindsComparison, ">": bindsComparison, ">=": bindsComparison,
	"NOT": bindsMatch, "BETWEEN": bindsMatch, "IN": bindsMatch,
	"LIKE": bindsMatch, "SIMILAR": bindsMatch, "REGEXP": bindsMatch,
	"+": bindsSum, "-": bindsSum,
	"*": bindsProduct, "/": bindsProduct, "%": bindsProduct, "||": bindsProduct,
	"[": bindsSubscript,
}

// Binding tells how tightly an Infix or a NOT holds its operands: higher is tighter.
func (n *Node) Binding() int {
	if n.Kind == Prefix {
		return bindsNot
	}
	return binding[n.Text]
}

// expression reads operators for as long as they bind more tightly than floor.
func (p *parser) expression(floor int) *Node {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > maxDepth {
		p.failTooDeep()
	}
	start := p.peek().start
	left := p.prefixed()
	for binding[p.peek().key] > floor {
		left = p.finish(start, p.operator(left))
	}
	return left
}

func (p *parser) prefixed() *Node {
	t := p.peek()
	floor := bindsSign
	switch {
	case p.accept("NOT"):
		floor = bindsNot
	case p.accept("-"):
		if p.peek().kind == numberToken {
			return p.finish(t.start, Node{Kind: Number, Text: "-" + p.next().text})
		}
	case p.accept("+"):
	case p.accept("("):
		inner := p.expression(loosest)
		p.expect(")")
		return inner
	default:
		return p.finish(t.start, p.primary())
	}
	return p.finish(t.start, Node{Kind: Prefix, Text: t.key, Args: []*Node{p.expression(floor)}})
}

func (p *parser) operator(left *Node) Node {
	word := p.peek().key
	level := binding[word]
	if level == bindsMatch {
		return p.predicate(left)
	}
	p.next()
	switch word {
	case "[":
		index := p.expression(loosest)
		p.expect("]")
		return Node{Kind: Subscript, Args: []*Node{left, index}}
	case "IS":
		return p.is(left)
	case "!=":
		word = "<>"
	}
	args := []*Node{left, p.expression(level)}
	for level <= bindsAnd && p.accept(word) {
		args = append(args, p.expression(level))
	}
	return Node{Kind: Infix, Text: word, Args: args}
}

func (p *parser) is(left *Node) Node {
	negated := p.accept("NOT")
	if p.accept("DISTINCT", "FROM") {
		return Node{Kind: Infix, Text: "IS DISTINCT FROM", Negated: negated, Args: []*Node{left, p.expression(bindsIs)}}
	}
	for _, word := range []string{"NULL", "TRUE", "FALSE", "UNKNOWN"} {
		if p.accept(word) {
			return Node{Kind: Postfix, Text: "IS " + word, Negated: negated, Args: []*Node{left}}
		}
	}
	p.fail("expected NULL, TRUE, FALSE, UNKNOWN or DISTINCT FROM")
	return Node{}
}

func (p *parser) predicate(left *Node) Node {
	n := Node{Negated: p.accept("NOT"), Args: []*Node{left}}
	n.Text = p.peek().key
	operand := func() { n.Args = append(n.Args, p.expression(bindsMatch)) }
	switch {
	case p.accept("BETWEEN"):
		n.Kind = Between
		operand()
		p.expect("AND")
		operand()
	case p.accept("IN"):
		n.Kind = In
		p.expect("(")
		n.Args = append(n.Args, p.list(")")...)
	case p.accept("REGEXP"):
		n.Kind = Match
		operand()
	case p.accept("LIKE") || p.accept("SIMILAR", "TO"):
		n.Kind = Match
		if n.Text == "SIMILAR" {
			n.Text = "SIMILAR TO"
		}
		operand()
		if p.accept("ESCAPE") {
			operand()
		}
	default:
		p.fail("expected BETWEEN, IN, LIKE, SIMILAR TO or REGEXP")
	}
	return n
}

// list reads one expression or more, and the symbol that closes them.
func (p *parser) list(closing string) []*Node {
	nodes := []*Node{p.expression(loosest)}
	for p.accept(",") {
		nodes = append(nodes, p.expression(loosest))
	}
	p.expect(closing)
	return nodes
}
