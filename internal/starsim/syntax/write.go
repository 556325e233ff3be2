package syntax

func (p *parser) insert() *Insert {
	start := p.next()
	s := &Insert{Overwrite: p.accept("OVERWRITE")}
	if !s.Overwrite {
		p.expect("INTO")
	}
	s.Table = p.tableName()
	if p.accept("WITH LABEL") {
		s.Label = p.name()
	}
	if p.sees("(") {
		s.Columns = p.names()
	}
	if !p.accept("VALUES") {
		s.Query = p.query()
		return s
	}
	s.Values = commaList(p, func() []*Expr { return inParentheses(p, p.expr) })
	p.limitChildren(start, "inserted rows", len(s.Values))
	return s
}

func (p *parser) update() *Update {
	s := &Update{Table: p.tableName()}
	p.expect("SET")
	s.Set = commaList(p, func() Assignment {
		name := p.name()
		p.expect("=")
		return Assignment{name, p.expr()}
	})
	s.Where = p.condition("WHERE")
	return s
}

func (p *parser) delete() *Delete {
	p.expect("FROM")
	s := &Delete{Table: p.tableName()}
	if p.accept("USING") {
		s.Using = p.sources()
	}
	s.Where = p.condition("WHERE")
	return s
}
