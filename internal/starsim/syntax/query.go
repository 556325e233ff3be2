package syntax

import "strings"

func (p *parser) subquery() *Select {
	defer p.restoreDepth(p.depth)
	p.descend()
	p.expect("(")
	defer p.expect(")")
	return p.query()
}

func (p *parser) query() *Select {
	q := p.selectCore()
	for {
		operator := p.acceptOne("UNION ALL", "UNION", "EXCEPT", "INTERSECT")
		if operator == "" {
			break
		}
		q.Unions = append(q.Unions, Union{operator, p.selectCore()})
	}
	q.OrderLimit = p.orderLimit()
	return q
}

func (p *parser) selectCore() *Select {
	p.expect("SELECT")
	q := &Select{Distinct: p.accept("DISTINCT"), Items: commaList(p, p.item)}
	if !p.accept("FROM DUAL") && p.accept("FROM") {
		q.From = p.sources()
	}
	q.Where = p.condition("WHERE")
	if p.accept("GROUP BY") {
		q.GroupBy = commaList(p, p.expr)
	}
	q.Having = p.condition("HAVING")
	return q
}

func (p *parser) condition(keyword string) *Expr {
	if !p.accept(keyword) {
		return nil
	}
	return p.expr()
}

func (p *parser) item() Item {
	if p.accept("*") {
		return Item{Expr: &Expr{Kind: Star}}
	}
	start := p.peek()
	item := Item{Expr: p.expr()}
	item.Label = strings.ReplaceAll(p.textFrom(start), "`", "")
	switch {
	case p.accept("AS") || p.seesName() || p.peek().kind == stringToken:
		item.Label = p.nameOrText()
	case item.Expr.Kind == Column:
		item.Label = item.Expr.Name
	case item.Expr.Kind == Call && (item.Expr.Name == "current_user" || item.Expr.Name == "user" || item.Expr.Name == "database"):
		item.Label = strings.ToUpper(item.Label)
	}
	return item
}

var joins = map[string]string{",": ",", "JOIN": "JOIN", "INNER": "JOIN", "CROSS": "JOIN",
	"LEFT": "LEFT JOIN", "RIGHT": "RIGHT JOIN", "FULL": "FULL JOIN"}

func (p *parser) sources() []Source {
	sources := []Source{p.source()}
	for {
		word := p.acceptOne(",", "JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "FULL")
		if word == "" {
			return sources
		}
		if word != "," && word != "JOIN" {
			p.accept("OUTER")
			p.expect("JOIN")
		}
		source := p.source()
		source.Join, source.On = joins[word], p.condition("ON")
		sources = append(sources, source)
	}
}

func (p *parser) source() Source {
	var s Source
	if p.sees("(") {
		s.Query = p.subquery()
	} else {
		s.Table = p.tableName()
	}
	if p.accept("AS") || p.seesName() || s.Query != nil {
		s.Alias = p.name()
	}
	return s
}

func (p *parser) orderLimit() OrderLimit {
	var w OrderLimit
	if p.accept("ORDER BY") {
		w.OrderBy = commaList(p, func() Ordering {
			return Ordering{p.expr(), p.acceptOne("ASC", "DESC") == "DESC", p.acceptOne("NULLS FIRST", "NULLS LAST")}
		})
	}
	if w.Limited = p.accept("LIMIT"); w.Limited {
		w.Limit = p.integer()
		if p.accept(",") {
			w.Offset, w.Limit = w.Limit, p.integer()
		} else if p.accept("OFFSET") {
			w.Offset = p.integer()
		}
	}
	return w
}
