package mapping

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/convert"
)

// rules are the parts of a pipeline file that a mapping reads, each as the inside of a YAML flow mapping.
type rules struct{ source, transform, pipeline string }

func (r rules) parse() (*config.Config, error) {
	return config.Parse("p.yaml", fmt.Appendf(nil, `
source: {type: postgres, hostname: h, username: u, password: p, tables: shop.public.t, slot.name: s, %s}
sink: {type: starrocks, jdbc-url: 'jdbc:mysql://h:9030', load-url: 'h:8030', username: u, password: p}
transform: [{source-table: public.t, %s}]
pipeline: {%s}`, r.source, r.transform, r.pipeline))
}

func (r rules) apply(table *change.Table) (*Mapping, error) {
	cfg, err := r.parse()
	if err != nil {
		return nil, err
	}
	return New(cfg, table)
}

// sourceType reads a type as SQL spells it.
func sourceType(spec string) change.Type {
	if inner, ok := strings.CutSuffix(spec, "[]"); ok {
		return change.Type{Kind: change.Array, Elem: new(sourceType(inner))}
	}
	name, modifiers, _ := strings.Cut(spec, "(")
	var first, second int
	_, _ = fmt.Sscanf(modifiers, "%d,%d", &first, &second) // both are optional
	switch name {
	case "integer":
		return change.Type{Kind: change.Int32, Name: "int4"}
	case "bigint", "bigserial":
		return change.Type{Kind: change.Int64, Name: "int8"}
	case "numeric":
		return change.Type{Kind: change.Decimal, Name: name, Precision: first, Scale: second}
	case "timestamp":
		return change.Type{Kind: change.Timestamp, Name: name, Scale: 6}
	case "timestamptz":
		return change.Type{Kind: change.Instant, Name: name, Scale: 6}
	}
	return change.Type{Kind: change.Text, Name: name, Length: first}
}

// tableOf makes public.t from columns such as "id integer". The first is the key and the replica identity.
func tableOf(columns ...string) *change.Table {
	table := &change.Table{Name: change.TableName{Schema: "public", Name: "t"}, Key: []int16{1}, Identity: []int16{1}}
	for _, column := range columns {
		name, spec, _ := strings.Cut(column, " ")
		table.LastNum++
		table.Columns = append(table.Columns, change.Column{Num: table.LastNum, Name: name, Type: sourceType(spec)})
	}
	return table
}

// sinkFor is the table that walrock would create.
func sinkFor(m *Mapping) *change.SinkTable {
	sink := &change.SinkTable{Key: m.Key}
	for _, o := range m.Outputs {
		sink.Columns = append(sink.Columns, change.SinkColumn{Name: o.Name, Type: convert.SinkType(o.Type, o.Name == m.Key[0], convert.Options{})})
	}
	return sink
}

func compile(t testing.TB, r rules, table *change.Table) *Program {
	t.Helper()
	m, err := r.apply(table)
	if err != nil {
		t.Fatal(err)
	}
	p, err := m.Bind(sinkFor(m), false)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// upsert takes the row at hand through every stage. It returns nothing if the filter rejects the row.
func upsert(p *Program, key, body []byte) ([]byte, *Unfit) {
	p.Stamp(Inserted, 1_700_000_000_000_000)
	key, bad := p.AppendKey(key)
	if bad != nil {
		return nil, bad
	}
	if passes, bad := p.Passes(); !passes {
		return nil, bad
	}
	return p.AppendValues(append(append(body, '{'), key...))
}

// members gives each value of a JSON object as text, and leaves NULLs out.
func members(object []byte) (map[string]string, error) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.UseNumber()
	var values map[string]any
	err := decoder.Decode(&values)
	texts := map[string]string{}
	for name, value := range values {
		if value != nil {
			texts[name] = fmt.Sprint(value)
		}
	}
	return texts, err
}
