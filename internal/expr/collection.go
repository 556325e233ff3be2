package expr

import (
	"slices"
	"strconv"

	"walrock/internal/change"
	"walrock/internal/expr/syntax"
)

func (c *compiler) list(n *syntax.Node) *term {
	if n.Text == "ARRAY" {
		return c.array(c.compileAll(n.Args))
	}
	return c.object(c.pairs(n))
}

func (c *compiler) pairs(n *syntax.Node) (keys, values []*term) {
	if len(n.Args)%2 != 0 {
		c.refuse("MAP takes a value after each key")
	}
	for i := 0; i+1 < len(n.Args); i += 2 {
		keys, values = append(keys, c.compile(n.Args[i])), append(values, c.compile(n.Args[i+1]))
	}
	return keys, values
}

func (c *compiler) row(fields []*term) *term {
	names := make([]*term, len(fields))
	for i := range fields {
		names[i] = textLiteral("f" + strconv.Itoa(i+1))
	}
	return c.object(names, fields)
}

// subscript takes an item. That of a MAP or ROW written on the spot keeps its own type, and is not made JSON first.
func (c *compiler) subscript(n *syntax.Node) *term {
	whole, index := n.Args[0], c.compile(n.Args[1])
	if whole.Kind == syntax.List && whole.Text == "MAP" {
		keys, values := c.pairs(whole)
		sought, wrap := c.share(index)
		for i, key := range keys {
			keys[i] = c.compare("=", sought, key)
		}
		slices.Reverse(keys) // the last of equal keys counts
		slices.Reverse(values)
		return wrap(c.choose(keys, append(values, null(change.Type{}))))
	}
	if at := index.known(); whole.Kind == syntax.Call && whole.Text == "ROW" && at != nil && isInteger(index.typ) {
		if at.whole < 1 || at.whole > int64(len(whole.Args)) {
			return c.refuse("the ROW has no field %d", at.whole)
		}
		return c.compileAll(whole.Args)[at.whole-1]
	}
	switch t := c.compile(whole); {
	case t.typ.Elem != nil:
		return c.arrayItem(t, c.integer(index))
	case t.typ.Kind == change.JSON:
		return c.jsonItem(t, index)
	case t.typ.Name == "hstore":
		return c.hstoreItem(t, c.convert(index, textType))
	default:
		return c.refuse("[ ] takes an item of an array, a map or JSON, not of %s", typeName(t.typ))
	}
}
