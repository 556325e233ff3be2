package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/semaphore"

	"walrock/internal/change"
	"walrock/internal/mapping"
	"walrock/internal/scan"
	"walrock/internal/state"
	"walrock/internal/status"
)

// suspectsAtOnce is how many of one table's suspects are watched together.
const suspectsAtOnce = 100_000

// shard is what the comparisons of one slot's tables share.
type shard struct {
	*status.Look
	Options
	positions *positions
	// lateCommits means that a commit can be in the sink long before PostgreSQL shows it.
	lateCommits bool

	turns                      scan.Turns
	reading, looking, suspects *semaphore.Weighted
}

// table is the comparison of one sink table.
type table struct {
	*shard
	lane    *state.Lane
	sources []*source
	columns []change.SinkColumn // those compared, beside the key
	// keepsDeleted means that a row which only the sink has is as the file wants it.
	keepsDeleted bool
	result       *Table
}

func (s *shard) compare(ctx context.Context, name change.TableName) (*Table, error) {
	lane := s.Saved.Lanes[name]
	t := &table{shard: s, lane: lane, keepsDeleted: s.Config.Source.Skip.Delete, result: &Table{name: name, Sink: name.String(), Outcome: Equal}}
	comparison := &scan.Comparison{Source: s.Source, Sink: s.Sink, Target: lane.Target, Flink: lane.Flink, Values: true, Turns: s.turns, TempDir: s.Config.Pipeline.TempDir}
	for _, source := range s.Assignment.Lanes[name] {
		if !source.Table.Partitioned {
			comparison.Mappings = append(comparison.Mappings, source.Mapping)
		}
	}
	if len(comparison.Mappings) == 0 {
		return unverified(name, "its source has no partition to compare it with"), nil
	}
	if err := t.bind(comparison.Mappings); err != nil {
		return nil, err
	}
	last, err := t.read(ctx, comparison)
	if err == nil {
		err = t.settle(ctx, last)
	}
	if t.result.differences() > 0 || len(t.result.Absent) > 0 {
		t.result.Outcome = Differs
	}
	for _, kind := range Kinds {
		slices.Sort(t.result.Of(kind).Keys)
	}
	return t.result, err
}

func (t *table) bind(mappings []*mapping.Mapping) (err error) {
	programs := make([]*mapping.Program, len(mappings))
	for i, m := range mappings {
		if programs[i], err = m.Bind(t.lane.Target, t.lane.Flink); err != nil {
			return err
		}
		t.keepsDeleted = t.keepsDeleted || m.SoftDelete
		t.noteUncompared(programs[i])
	}
	t.columns = mapping.Comparable(programs)
	for _, p := range programs {
		t.sources = append(t.sources, &source{Program: p, digester: p.Digester(t.columns), inverse: invert(p, mapping.Options(t.Config, t.lane.Flink, true))})
	}
	return nil
}

func (t *table) noteUncompared(p *mapping.Program) {
	written, _ := p.SinkColumns()
	for _, o := range p.Outputs {
		list, column := &t.result.Uncompared, t.lane.Target.Column(o.Name)
		if column == nil || !column.Generated && !slices.ContainsFunc(written, func(c change.SinkColumn) bool { return c.Name == column.Name }) {
			list = &t.result.Absent
		} else if !o.Fleeting && !column.Generated {
			continue
		}
		if !slices.Contains(*list, o.Name) {
			*list = append(*list, o.Name)
		}
	}
}

// read reads both sides, and settles all suspects but the last few. Those it returns with their
// memory reserved, so that the next table can be read while they are watched.
func (t *table) read(ctx context.Context, comparison *scan.Comparison) (last []*suspect, err error) {
	if err := t.reading.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer t.reading.Release(1)
	defer comparison.Close()
	if err := comparison.Read(ctx); err != nil {
		return nil, err
	}
	t.result.SourceRows, t.result.SinkRows = comparison.SourceRows, comparison.SinkRows
	err = comparison.Each(func(d *scan.Difference) error {
		if d.Kind == scan.Extra && t.keepsDeleted {
			t.result.Kept++
			return nil
		}
		if last = append(last, newSuspect(d)); len(last) < suspectsAtOnce {
			return nil
		}
		full := last
		last = nil
		if err := t.suspects.Acquire(ctx, suspectsAtOnce); err != nil {
			return err
		}
		return t.settle(ctx, full)
	})
	if err != nil {
		return nil, err
	}
	return last, t.suspects.Acquire(ctx, int64(len(last)))
}

func (t *table) confirm(s *suspect) {
	keys := t.result.Of(s.kind())
	if keys.Count++; len(keys.Keys) < t.MostKeys {
		keys.Keys = append(keys.Keys, t.spell(s.key))
	}
}

// spell writes a key as column=value pairs, with the sink's names and values.
func (t *table) spell(key string) string {
	values, err := t.sources[0].KeyValues([]byte(key))
	if err != nil { // it does not fit, and is spelled already
		return strings.TrimPrefix(key, "!")
	}
	columns, _ := t.sources[0].SinkColumns()
	parts := make([]string, len(values))
	for i, value := range values {
		format := "%s=%s"
		if kind := columns[i].Type.Kind; kind == change.SinkVarchar || kind == change.SinkChar {
			format = "%s=%q"
		}
		parts[i] = fmt.Sprintf(format, columns[i].Name, value)
	}
	return strings.Join(parts, ", ")
}
