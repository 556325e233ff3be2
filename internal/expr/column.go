package expr

import (
	"fmt"

	"walrock/internal/change"
)

func (c *compiler) column(name string) *term {
	slot, ok := c.slots[name]
	if !ok {
		names := make([]string, len(c.scope.Columns))
		for i, column := range c.scope.Columns {
			names[i] = column.Name
		}
		c.err = fmt.Errorf("there is no column %s%s", name, suggestion(name, names))
		return null(change.Type{})
	}
	typ := c.scope.Columns[slot].Type
	c.inputs[slot] = true
	if typ.Name == "money" {
		return &term{typ: moneyType, eval: c.slotReader(slot, moneyReader())}
	}
	if typ.Kind == change.Text && encodedByFlink[typ.Name] {
		c.depart(fmt.Sprintf(departsEncoding, name, typ.Name))
	}
	if typ.Kind == change.Decimal && typ.Precision == 0 && typ.Name != "" {
		c.depart(departsBareNumeric)
	}
	return &term{typ: typ, eval: c.slotReader(slot, readerOf(typ)), verbatim: true, slot: slot}
}

// slotReader decodes a slot of the row.
func (c *compiler) slotReader(slot int, read reader) evaluator {
	m, where, out := c.machine, c.node, new(value)
	return func() *value {
		text := m.row[slot]
		switch {
		case text == nil:
			return nil
		case change.IsUnchanged(text):
			return m.fail(where, errUnsent)
		case !read(out, text):
			return m.fail(where, errMalformed)
		}
		return out
	}
}

// undecoded is a verbatim term's text, at no cost.
func (c *compiler) undecoded(t *term) *term {
	return &term{typ: textType, eval: c.slotReader(t.slot, readerOf(textType)), verbatim: true, slot: t.slot}
}
