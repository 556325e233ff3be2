package syntax

import (
	"encoding/hex"
	"strings"

	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/value"
)

// apply builds the node for an operator.
func apply(operator string, args ...*Expr) *Expr {
	return &Expr{Kind: Operator, Name: operator, Args: args}
}

// TextLiteral builds the node for a string.
func TextLiteral(s string) *Expr { return &Expr{Value: value.Of(s), Type: value.Text} }

func (p *parser) expr() *Expr {
	defer p.restoreDepth(p.depth)
	p.descend()
	return p.chain("OR", func() *Expr { return p.chain("AND", p.negation) })
}

// chain keeps a run of ANDs or ORs flat, because clients send thousands.
func (p *parser) chain(operator string, operand func() *Expr) *Expr {
	first := operand()
	if !p.sees(operator) {
		return first
	}
	e := apply(operator, first)
	for p.accept(operator) {
		e.Args = append(e.Args, operand())
	}
	return e
}

func (p *parser) negation() *Expr {
	if !p.accept("NOT") {
		return p.predicate()
	}
	defer p.restoreDepth(p.depth)
	p.descend()
	return apply("NOT", p.negation())
}

func (p *parser) predicate() *Expr {
	left := p.sum()
	if operator := p.acceptOne("=", "<>", "!=", "<", "<=", ">", ">=", "<=>"); operator != "" {
		return apply(operator, left, p.sum())
	}
	if operator := p.acceptOne("IS NULL", "IS NOT NULL"); operator != "" {
		return apply(operator, left)
	}
	if (p.sees("NOT IN") || p.sees("NOT LIKE") || p.sees("NOT BETWEEN")) && p.accept("NOT") {
		return apply("NOT", p.membership(left))
	}
	return p.membership(left)
}

func (p *parser) membership(left *Expr) *Expr {
	switch {
	case p.accept("LIKE"):
		return &Expr{Kind: Call, Name: "like", Args: []*Expr{left, p.sum()}}
	case p.accept("BETWEEN"):
		low := p.sum()
		p.expect("AND")
		return apply("BETWEEN", left, low, p.sum())
	case !p.accept("IN"):
		return left
	case p.sees("( SELECT"):
		return &Expr{Kind: Subquery, Name: "IN", Args: []*Expr{left}, Query: p.subquery()}
	}
	start := p.ahead(1)
	p.expect("(")
	items := commaList(p, p.expr)
	p.limitChildren(start, "number of exprs", len(items))
	p.expect(")")
	return apply("IN", append([]*Expr{left}, items...)...)
}

func (p *parser) sum() *Expr {
	return p.leftToRight(func() *Expr { return p.leftToRight(p.signed, "*", "/", "%") }, "+", "-")
}

func (p *parser) leftToRight(operand func() *Expr, operators ...string) *Expr {
	defer p.restoreDepth(p.depth)
	e := operand()
	for operator := p.acceptOne(operators...); operator != ""; operator = p.acceptOne(operators...) {
		p.descend()
		e = apply(operator, e, operand())
	}
	return e
}

func (p *parser) signed() *Expr {
	switch {
	case !p.accept("-"):
		start := p.peek()
		e := p.primary()
		e.Span = p.spanFrom(start)
		return e
	case p.peek().kind == numberToken:
		return number("-" + p.next().text)
	}
	p.descend()
	return apply("-", number("0"), p.signed())
}

func number(text string) *Expr {
	t := value.NumberType(text)
	return &Expr{Value: value.Parse(t, text), Type: t}
}

func (p *parser) primary() *Expr {
	if e := p.literal(); e != nil {
		return e
	}
	switch {
	case p.sees("( SELECT"):
		return &Expr{Kind: Subquery, Query: p.subquery()}
	case p.accept("EXISTS"):
		return &Expr{Kind: Subquery, Name: "EXISTS", Query: p.subquery()}
	case p.accept("("):
		defer p.expect(")")
		return p.expr()
	case p.accept("["):
		return &Expr{Kind: ArrayOf, Args: p.arguments("]")}
	case p.accept("@@"):
		return &Expr{Kind: Variable, Name: p.variableName()}
	case p.accept("CAST ("):
		e := &Expr{Kind: Cast, Args: []*Expr{p.expr()}}
		p.expect("AS")
		e.Type = p.dataType()
		p.expect(")")
		return e
	case p.accept("CASE"):
		return p.caseExpr()
	case p.peek().kind == wordToken && p.ahead(1).text == "(":
		return p.call()
	case p.accept("CURRENT_TIMESTAMP"):
		return &Expr{Kind: Call, Name: "now"}
	}
	return p.columnRef()
}

func (p *parser) literal() *Expr {
	t := p.peek()
	switch {
	case t.kind == numberToken:
		return number(p.next().text)
	case t.kind == stringToken:
		return TextLiteral(p.text())
	case t.kind == hexToken:
		raw, err := hex.DecodeString(t.text[2 : len(t.text)-1])
		if err != nil {
			p.unexpected("BINARY_SINGLE_QUOTED_TEXT")
		}
		p.next()
		return &Expr{Value: value.Of(string(raw)), Type: value.Type{Kind: value.Binary}}
	case p.accept("NULL"):
		return &Expr{}
	case p.acceptOne("TRUE", "FALSE") != "":
		boolean := value.Type{Kind: value.Boolean}
		return &Expr{Value: value.Parse(boolean, t.text), Type: boolean}
	case p.ahead(1).kind == stringToken && (p.sees("DATE") || p.sees("DATETIME")):
		return &Expr{Kind: Cast, Type: p.dataType(), Args: []*Expr{TextLiteral(p.text())}}
	}
	return nil
}

func (p *parser) variableName() string {
	p.acceptOne("SESSION .", "GLOBAL .", "LOCAL .")
	return strings.ToLower(p.name())
}

func (p *parser) arguments(closing string) []*Expr {
	if p.accept(closing) {
		return nil
	}
	defer p.expect(closing)
	return commaList(p, p.expr)
}

func (p *parser) call() *Expr {
	e := &Expr{Kind: Call, Name: strings.ToLower(p.next().text)}
	p.expect("(")
	if e.Name != "count" || !p.accept("* )") {
		e.Distinct = p.accept("DISTINCT")
		e.Args = p.arguments(")")
	}
	return e
}

// caseSubject is repeated for each WHEN, so nested ones would grow exponentially.
func (p *parser) caseSubject() *Expr {
	if p.inSubject {
		p.fail(sqlerr.NotSimulated("a CASE within the subject of another"))
	}
	p.inSubject = true
	defer func() { p.inSubject = false }()
	return p.expr()
}

func (p *parser) caseExpr() *Expr {
	var subject *Expr
	if !p.sees("WHEN") {
		subject = p.caseSubject()
	}
	e := &Expr{Kind: Case}
	for p.expect("WHEN"); ; {
		condition := p.expr()
		if subject != nil {
			condition = apply("=", subject, condition)
		}
		p.expect("THEN")
		if e.Args = append(e.Args, condition, p.expr()); !p.accept("WHEN") {
			break
		}
	}
	otherwise := &Expr{}
	if p.accept("ELSE") {
		otherwise = p.expr()
	}
	p.expect("END")
	e.Args = append(e.Args, otherwise)
	return e
}

func (p *parser) columnRef() *Expr {
	e := &Expr{Kind: Column, Name: p.name()}
	for e.Qualifier.DB == "" && p.accept(".") {
		e.Qualifier = TableName{DB: e.Qualifier.Table, Table: e.Name}
		if p.accept("*") {
			e.Kind = Star
			break
		}
		e.Name = p.name()
	}
	return e
}
