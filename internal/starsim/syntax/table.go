package syntax

import (
	"strings"

	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/value"
)

const maxArrayDepth = 15

var typeNames = map[string]value.Kind{
	"BOOLEAN": value.Boolean, "TINYINT": value.TinyInt, "SMALLINT": value.SmallInt, "INT": value.Int,
	"INTEGER": value.Int, "BIGINT": value.BigInt, "LARGEINT": value.LargeInt, "FLOAT": value.Float,
	"DOUBLE": value.Double, "DECIMAL": value.Decimal, "NUMERIC": value.Decimal, "DECIMAL32": value.Decimal,
	"DECIMAL64": value.Decimal, "DECIMAL128": value.Decimal, "DATE": value.Date, "DATETIME": value.DateTime,
	"TIME": value.Time, "CHAR": value.Char, "VARCHAR": value.Varchar, "VARBINARY": value.Binary,
	"BINARY": value.Binary, "JSON": value.JSON,
}

func (p *parser) dataType() value.Type {
	levels := 0
	for p.accept("ARRAY <") {
		levels++
	}
	if levels > maxArrayDepth {
		p.fail(sqlerr.Analysis("Type exceeds the maximum nesting depth of %d", maxArrayDepth))
		return value.Type{}
	}
	t := p.scalarType()
	for range levels {
		p.expect(">")
		elem := t
		t = value.Type{Kind: value.Array, Elem: &elem}
	}
	return t
}

func (p *parser) scalarType() value.Type {
	if p.acceptOne("STRING", "TEXT") != "" {
		return value.Type{Kind: value.Varchar, Length: 65533}
	}
	kind, known := typeNames[strings.ToUpper(p.peek().text)]
	if !known {
		p.unexpected("a type")
	}
	p.next()
	t := value.Type{Kind: kind}
	switch {
	case kind == value.Decimal:
		p.precision(&t)
	case kind.IsInteger() && p.accept("("):
		p.integer()
		p.expect(")")
	case (kind.IsString() || kind == value.Binary) && p.accept("("):
		t.Length = p.integer()
		p.expect(")")
	}
	return t
}

func (p *parser) precision(t *value.Type) {
	t.Precision = 10
	if p.accept("(") {
		t.Precision = p.integer()
		if p.accept(",") {
			t.Scale = p.integer()
		}
		p.expect(")")
	}
	if t.Precision < 1 || t.Precision > value.MaxPrecision {
		p.fail(sqlerr.Plain("DECIMAL's precision should range from 1 to 38"))
	} else if t.Scale > t.Precision {
		p.fail(sqlerr.Plain("DECIMAL(P[,S]) type P must be greater than or equal to the value of S"))
	}
}

func (p *parser) columnDef() ColumnDef {
	start := p.peek()
	c := ColumnDef{Name: p.name(), Type: p.dataType(), Key: p.accept("KEY"), Null: p.accept("NULL")}
	c.NotNull = !c.Null && p.accept("NOT NULL")
	if p.accept("DEFAULT") {
		c.Default = p.defaultValue()
	}
	if p.accept("COMMENT") {
		c.Comment = p.text()
	}
	c.Span = p.spanFrom(start)
	return c
}

func (p *parser) defaultValue() Default {
	switch {
	case p.accept("NULL"):
		return Default{Kind: DefaultNull}
	case p.accept("CURRENT_TIMESTAMP"):
		return CurrentTimestamp
	case p.accept("( UUID ( ) )"):
		return Default{DefaultUUID, "uuid()"}
	}
	return Default{DefaultText, p.text()}
}

func (p *parser) createTable() *CreateTable {
	s := &CreateTable{IfNotExists: p.accept("IF NOT EXISTS"), Table: p.tableName()}
	if p.accept("LIKE") {
		like := p.tableName()
		s.Like = &like
		return s
	}
	s.Columns = inParentheses(p, p.columnDef)
	p.accept("ENGINE = OLAP")
	if s.Model = p.acceptOne("PRIMARY", "DUPLICATE", "UNIQUE"); s.Model != "" {
		p.expect("KEY")
		s.Key = p.names()
	}
	if p.accept("COMMENT") {
		s.Comment = p.text()
	}
	if p.accept("PARTITION BY") {
		s.Partition = p.partitioning()
	}
	if start := p.peek(); p.accept("DISTRIBUTED BY") {
		if s.Random = p.accept("RANDOM"); !s.Random {
			p.expect("HASH")
			s.Hash = p.names()
		}
		if p.accept("BUCKETS") {
			s.Buckets = p.integer()
		}
		s.HashSpan = p.spanFrom(start)
	}
	if p.accept("ORDER BY") {
		s.OrderBy = p.names()
	}
	s.Properties = p.optionalProperties()
	return s
}

func (p *parser) partitioning() Partitioning {
	start := p.peek()
	switch {
	case p.sees("("):
		return Partitioning{Columns: p.names()}
	case !p.accept("DATE_TRUNC ("):
		return Partitioning{Columns: commaList(p, p.name)}
	}
	by := Partitioning{Unit: p.text()}
	p.expect(",")
	by.Columns = []string{p.name()}
	p.expect(")")
	by.Span = p.spanFrom(start)
	return by
}

func (p *parser) optionalProperties() map[string]string {
	if !p.accept("PROPERTIES") {
		return nil
	}
	return p.properties()
}

func (p *parser) properties() map[string]string {
	properties := map[string]string{}
	inParentheses(p, func() string {
		key := p.text()
		p.expect("=")
		properties[key] = p.text()
		return key
	})
	return properties
}

func (p *parser) alterTable() *AlterTable {
	s := &AlterTable{Table: p.tableName()}
	for _, clauses := range commaList(p, p.alterClauses) {
		s.Clauses = append(s.Clauses, clauses...)
	}
	return s
}

// alterClauses returns several only for ADD COLUMN with a list.
func (p *parser) alterClauses() []AlterClause {
	if !p.sees("ADD COLUMN (") {
		return []AlterClause{p.alterClause()}
	}
	p.expect("ADD COLUMN")
	defer p.optionalProperties()
	return inParentheses(p, func() AlterClause { return AlterClause{Action: AddColumn, Column: p.columnDef()} })
}

func (p *parser) alterClause() AlterClause {
	switch {
	case p.accept("ADD COLUMN"):
		return p.placedColumn(AddColumn)
	case p.accept("DROP COLUMN"):
		return AlterClause{Action: DropColumn, Column: ColumnDef{Name: p.name()}, Properties: p.optionalProperties()}
	case p.accept("MODIFY COLUMN"):
		if !strings.EqualFold(p.ahead(1).text, "COMMENT") {
			return p.placedColumn(ModifyColumn)
		}
		name := p.name()
		p.expect("COMMENT")
		return AlterClause{Action: CommentColumn, Column: ColumnDef{Name: name, Comment: p.text()}}
	case p.accept("RENAME COLUMN"):
		name := p.name()
		p.expect("TO")
		return AlterClause{Action: RenameColumn, Column: ColumnDef{Name: name}, Text: p.name()}
	case p.accept("RENAME"):
		return AlterClause{Action: RenameTable, Text: p.name()}
	case p.accept("SWAP WITH"):
		return AlterClause{Action: SwapTable, Text: p.name()}
	case p.accept("COMMENT ="):
		return AlterClause{Action: CommentTable, Text: p.text()}
	}
	p.expect("SET")
	return AlterClause{Action: SetProperties, Properties: p.properties()}
}

func (p *parser) placedColumn(action AlterAction) AlterClause {
	c := AlterClause{Action: action, Column: p.columnDef(), First: p.accept("FIRST")}
	if !c.First && p.accept("AFTER") {
		c.After = p.name()
	}
	c.Properties = p.optionalProperties()
	return c
}
