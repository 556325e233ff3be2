package syntax

import (
	"strings"

	"walrock/internal/starsim/sqlerr"
)

func (p *parser) statement() Statement {
	switch {
	case p.accept("EXPLAIN"):
		return &Explain{Statement: p.dataStatement()}
	case p.accept("CREATE TABLE"):
		return p.createTable()
	case p.accept("CREATE VIEW"):
		view := p.tableName()
		p.expect("AS")
		return &CreateView{View: view, Query: p.query()}
	case p.accept("ALTER TABLE"):
		return p.alterTable()
	case p.acceptOne("DESC", "DESCRIBE") != "":
		return &Show{What: "DESC", Name: p.tableName()}
	case p.acceptOne("SHOW", "ADMIN SHOW") != "":
		return p.show()
	case p.accept("GRANT"):
		return p.grant(false, "TO")
	case p.accept("REVOKE"):
		return p.grant(true, "FROM")
	case p.sees("SET ROLE") || p.sees("SET DEFAULT ROLE"):
		return p.setRoles()
	case p.accept("SET"):
		return &Set{Variables: commaList(p, p.setting)}
	}
	if c := p.command(); c != nil {
		return c
	}
	return p.dataStatement()
}

func (p *parser) dataStatement() Statement {
	switch {
	case p.sees("INSERT"):
		return p.insert()
	case p.accept("UPDATE"):
		return p.update()
	case p.accept("DELETE"):
		return p.delete()
	}
	return p.query()
}

func (p *parser) command() *Command {
	if verb := p.acceptOne("SYNC", "BEGIN", "START TRANSACTION", "COMMIT", "ROLLBACK"); verb != "" {
		return &Command{Verb: verb}
	}
	c := &Command{Verb: p.acceptOne("USE", "CREATE DATABASE", "DROP DATABASE", "DROP TABLE", "DROP VIEW", "TRUNCATE TABLE",
		"CANCEL ALTER TABLE COLUMN FROM", "CREATE USER", "ALTER USER", "DROP USER", "CREATE ROLE", "DROP ROLE")}
	action, object, _ := strings.Cut(c.Verb, " ")
	c.Conditional = action == "CREATE" && p.accept("IF NOT EXISTS") || action == "DROP" && p.accept("IF EXISTS")
	switch object {
	case "", "DATABASE":
		if action == "" {
			return nil
		}
		c.Name.DB = p.name()
	case "USER", "ROLE":
		c.Name.Table = p.account()
		if object == "USER" && p.accept("IDENTIFIED BY") {
			c.Password = p.text()
		}
	default:
		c.Name = p.tableName()
	}
	if action == "DROP" {
		p.accept("FORCE")
	}
	return c
}

func (p *parser) account() string {
	name := p.nameOrText()
	if p.accept("@") && p.nameOrText() != "%" {
		p.fail(sqlerr.NotSimulated("accounts with a host other than '%'"))
	}
	return name
}

func (p *parser) privilege() string {
	privilege := p.acceptOne("ALL PRIVILEGES", "ALL", "SELECT", "INSERT", "UPDATE", "DELETE", "ALTER", "DROP", "EXPORT",
		"CREATE TABLE", "CREATE VIEW", "CREATE MATERIALIZED VIEW", "CREATE DATABASE", "USAGE", "OPERATE")
	if privilege == "" {
		p.unexpected("a privilege")
	}
	return strings.TrimSuffix(privilege, " PRIVILEGES")
}

func (p *parser) grant(revoke bool, preposition string) *Grant {
	g := &Grant{Revoke: revoke}
	if p.peek().kind == stringToken || p.seesName() && !p.sees("USAGE") && !p.sees("OPERATE") && !p.sees("EXPORT") {
		g.Roles = commaList(p, p.nameOrText)
	} else {
		g.Privileges = commaList(p, p.privilege)
		p.expect("ON")
		g.On, g.Object = p.grantObject()
	}
	p.expect(preposition)
	g.ToRole = p.acceptOne("USER", "ROLE") == "ROLE"
	g.Grantee = p.account()
	return g
}

func (p *parser) grantObject() (string, TableName) {
	switch on := p.acceptOne("ALL TABLES IN ALL DATABASES", "* . *", "ALL TABLES IN DATABASE", "ALL DATABASES", "DATABASE", "CATALOG", "SYSTEM", "TABLE"); on {
	case "ALL TABLES IN ALL DATABASES", "* . *":
		return "ALL TABLES", TableName{}
	case "ALL TABLES IN DATABASE":
		return "ALL TABLES", TableName{DB: p.name()}
	case "DATABASE":
		return on, TableName{DB: p.name()}
	case "CATALOG":
		p.name()
		return on, TableName{}
	case "ALL DATABASES", "SYSTEM":
		return on, TableName{}
	}
	if p.ahead(2).text == "*" {
		defer p.expect(". *")
		return "ALL TABLES", TableName{DB: p.name()}
	}
	return "TABLE", p.tableName()
}

func (p *parser) setRoles() *SetRoles {
	forUser := p.acceptOne("SET ROLE", "SET DEFAULT ROLE") != "SET ROLE"
	s := &SetRoles{All: p.accept("ALL")}
	if !s.All && !p.accept("NONE") {
		s.Roles = commaList(p, p.nameOrText)
	}
	if forUser {
		p.expect("TO")
		s.User = p.account()
	}
	return s
}

func (p *parser) setting() Assignment {
	if p.accept("NAMES") {
		charset := p.nameOrText()
		if p.accept("COLLATE") {
			p.nameOrText()
		}
		return Assignment{"names", TextLiteral(charset)}
	}
	p.acceptOne("SESSION", "@@")
	name := p.variableName()
	p.expect("=")
	e := p.expr()
	if e.Kind == Column {
		e = TextLiteral(e.Name)
	}
	return Assignment{name, e}
}

func (p *parser) show() *Show {
	s := &Show{What: p.acceptOne("DATABASES", "TABLES", "FULL TABLES", "TABLE STATUS", "COLUMNS", "FULL COLUMNS", "PARTITIONS",
		"CREATE TABLE", "CREATE DATABASE", "ALTER TABLE COLUMN", "STREAM LOAD", "ALL STREAM LOAD", "GRANTS", "VARIABLES",
		"WARNINGS", "BACKENDS", "FRONTENDS", "COMPUTE NODES", "PROC", "FRONTEND CONFIG")}
	switch s.What {
	case "":
		p.unexpected("'TABLES', 'DATABASES', 'COLUMNS'")
	case "CREATE TABLE":
		s.Name = p.tableName()
	case "CREATE DATABASE":
		s.Name.DB = p.name()
	case "PROC":
		p.text()
	case "GRANTS":
		if p.accept("FOR") {
			s.Name.Table = p.account()
		}
	case "COLUMNS", "FULL COLUMNS", "PARTITIONS":
		p.expect("FROM")
		s.Name = p.tableName()
	}
	if s.Name.DB == "" && p.acceptOne("FROM", "IN") != "" {
		s.Name.DB = p.name()
	}
	if p.accept("LIKE") {
		pattern := p.text()
		s.Like = &pattern
	}
	s.Where, s.OrderLimit = p.condition("WHERE"), p.orderLimit()
	return s
}
