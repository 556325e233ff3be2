package frontend

import (
	"cmp"
	"strings"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/store"
	"walrock/internal/starsim/syntax"
)

// catalog gives a query its tables and variables.
type catalog struct {
	*Session
	target *cluster.Table // the table being updated, which needs no SELECT
}

func (c catalog) Relation(name syntax.TableName) (*store.Rows, *syntax.Select, error) {
	if strings.EqualFold(cmp.Or(name.DB, c.database), informationSchema) {
		rows, err := c.informationSchema(name.Table)
		return rows, nil, err
	}
	denied := c.denied
	t, err := c.findTable(name, "SELECT", unknownQualified)
	if err != nil {
		return nil, nil, err
	}
	if t == c.target {
		c.denied = denied
	}
	if t.View != nil {
		return nil, t.View, nil
	}
	return t.Data.Snapshot(), nil, nil
}

func (c catalog) Constant(e *syntax.Expr) (*syntax.Expr, error) {
	if e.Kind == syntax.Variable {
		if literal := c.variables[e.Name]; literal != nil {
			return literal, nil
		}
		return nil, sqlerr.Analysis(unknownVariable, e.Name).Numbered(1193, "HY000")
	}
	text, known := map[string]string{
		"version": ProtocolVersion, "current_version": cluster.Version, "database": c.database,
		"current_user": userIdentity(c.identity.User), "user": "'" + c.identity.User.Name + "'@'127.0.0.1'",
	}[e.Name]
	if !known {
		return nil, nil
	}
	return syntax.TextLiteral(text), nil
}
