// Package plan decides. From what is saved, what the source's catalog says, what
// the sink has and the file's policy, it gives each lane's next record: the steps to
// take in the sink, and the tables to copy again. It does no I/O.
//
// Assign deals source tables out to sink tables, Lane plans one of those, Resume
// judges whether the saved position still means anything, and Report says how each table stands.
package plan

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/mapping"
	"walrock/internal/postgres"
	"walrock/internal/starrocks"
	"walrock/internal/state"
)

// Source is a source table that is routed to a sink table.
type Source struct {
	Table *change.Table
	// Mapping is nil if there is a Problem.
	Mapping *mapping.Mapping
	Problem *change.Problem
	// Caution keeps the table from being begun, though not from going on.
	Caution *change.Problem
}

// Assignment is where every selected table goes.
type Assignment struct {
	Lanes map[change.TableName][]Source
	// Publish are the tables that walrock may add to the publication, and should.
	// Unpublished are those that someone else must.
	Publish, Unpublished []*postgres.Table
	// BadRules are the rules of the file that do not suit a table.
	BadRules []config.Problem

	// foreign are the other shards' lanes.
	foreign map[change.TableName][]Source
	// databases are the sink databases of all shards.
	databases []string
	// hollow are the selected partitioned tables that have no selected partition.
	hollow []change.TableName
}

// Names lists the sink tables in order.
func (a *Assignment) Names() []change.TableName {
	return slices.SortedFunc(maps.Keys(a.Lanes), CompareNames)
}

// StateDatabases lists the databases that the state may be in, the best first. The assignment may be nil.
func StateDatabases(cfg *config.Config, a *Assignment) []string {
	if cfg.Sink.StateDatabase != "" {
		return []string{cfg.Sink.StateDatabase}
	}
	if a == nil {
		return nil
	}
	return a.databases
}

// StateSearch finds the pipeline's state, for a source cluster.
func StateSearch(cfg *config.Config, a *Assignment, sink *starrocks.Client, systemID string) state.Search {
	return state.Search{Sink: sink, Own: StateDatabases(cfg, a), SystemID: systemID, SourceDatabase: cfg.Source.Database}
}

// CompareNames orders tables by schema, then name.
func CompareNames(a, b change.TableName) int {
	return cmp.Or(cmp.Compare(a.Schema, b.Schema), cmp.Compare(a.Name, b.Name))
}

// Selector selects a table that the file names, itself or through a partitioned table above it.
func Selector(cfg *config.Config) postgres.Selector {
	return func(names ...change.TableName) bool {
		return slices.ContainsFunc(names, cfg.Source.Selects) && !slices.ContainsFunc(names, cfg.Source.Excludes)
	}
}

// Assign applies the file's routes and transforms to the catalog.
func Assign(cfg *config.Config, catalog *postgres.Catalog) *Assignment {
	a := &assigner{Assignment: &Assignment{Lanes: map[change.TableName][]Source{}, foreign: map[change.TableName][]Source{}}, cfg: cfg, publication: catalog.Publication,
		byName: map[change.TableName]*postgres.Table{}, leaves: map[uint32][]*leaf{}}
	if idle := UnmatchedColumns(cfg, catalog); len(idle) > 0 {
		a.caution = change.Problemf("a rule that hides columns matches none, and may be meant for this table under a former name: %s", idle[0]).Fixf("correct or remove that rule")
	}
	var leaves []*leaf
	for _, t := range catalog.Tables {
		a.byName[t.Name] = t
		if t.Selected && !t.Partitioned {
			l := a.examine(t)
			leaves = append(leaves, l)
			for _, parent := range t.Parents {
				a.leaves[parent] = append(a.leaves[parent], l)
			}
		}
	}
	a.requirePublished(leaves)
	for _, l := range leaves {
		a.place(l)
	}
	for _, name := range a.Names() {
		if checkSinkName(name) == nil {
			a.databases = append(a.databases, name.Schema)
		}
		if !cfg.Source.Shard.Owns(name) {
			a.foreign[name] = a.Lanes[name]
			delete(a.Lanes, name)
		}
	}
	for _, t := range catalog.Tables {
		if t.Selected && t.Partitioned && len(t.Parents) == 0 && len(a.leaves[t.OID]) == 0 {
			a.noteHollow(t.Name)
		}
	}
	a.databases = slices.Compact(a.databases)
	return a.Assignment
}

type assigner struct {
	*Assignment
	cfg         *config.Config
	publication postgres.Publication
	caution     *change.Problem
	byName      map[change.TableName]*postgres.Table
	leaves      map[uint32][]*leaf // the selected ones under each partitioned table
}

// leaf is a table that holds rows, or a partitioned one that the stream names in their place.
type leaf struct {
	Source
	catalog *postgres.Table
	targets []change.TableName
	placed  bool
}

func (a *assigner) examine(t *postgres.Table) *leaf {
	l := &leaf{catalog: t, Table: &t.Table, Caution: a.caution}
	targets, err := a.cfg.Targets(t.Names()...)
	if l.targets = targets; err != nil {
		l.targets = t.Names()[:1]
	} else if l.Problem = t.Refusal(a.publication, a.cfg.Source.User); l.Problem == nil {
		l.Mapping, err = mapping.New(a.cfg, l.Table)
	}
	if rules, ok := errors.AsType[*config.Error](err); ok {
		a.BadRules = append(a.BadRules, rules.Problems...)
	}
	if err != nil && !errors.As(err, &l.Problem) {
		l.Problem = change.Problemf("%v", err)
	}
	if l.Problem == nil {
		l.Problem = checkColumnNames(l.Mapping)
	}
	return l
}

// noteHollow keeps in mind a table that has no lane until it gets a partition. The state needs a place even so.
func (a *assigner) noteHollow(name change.TableName) {
	a.hollow = append(a.hollow, name)
	targets, _ := a.cfg.Targets(name) // none, if it fails
	for _, target := range targets {
		if checkSinkName(target) == nil && !slices.Contains(a.databases, target.Schema) {
			a.databases = append(a.databases, target.Schema)
		}
	}
}

// requirePublished names the tables that are outside the publication. One that has
// another problem is left out, since publishing it could break the application's writes.
func (a *assigner) requirePublished(leaves []*leaf) {
	members := map[*leaf]*postgres.Table{}
	listed := map[*postgres.Table]bool{}
	wanted := func(l *leaf) bool { return l.Problem == nil && l.Table.Membership == "" }
	wholeRoot := map[*postgres.Table]bool{}
	for _, l := range leaves {
		if !wanted(l) {
			continue
		}
		// Publishing the root covers later partitions too, which inherit its key.
		member, root := l.catalog, a.byName[l.Table.RootName()]
		if _, known := wholeRoot[root]; !known {
			wholeRoot[root] = root.Partitioned && a.publication.TakesPartitioned && root.Selected && !root.HasUnselected && len(root.Identity) > 0 &&
				!slices.ContainsFunc(a.leaves[root.OID], func(l *leaf) bool { return l.Problem != nil })
		}
		if wholeRoot[root] {
			member = root
		}
		if members[l] = member; listed[member] {
			continue
		}
		listed[member] = true
		if a.cfg.Source.ManagePublication && a.publication.Editable && member.Owned {
			a.Publish = append(a.Publish, member)
		} else {
			a.Unpublished = append(a.Unpublished, member)
		}
	}
	missing := MissingPublication(a.publication, a.Assignment)
	for l, member := range members {
		if a.publication.Exists {
			l.Problem = change.Problemf("%s is not in publication %s", l.Table.Name, a.publication.Name).Fixf("%s", a.publication.AddStatement(member))
		} else {
			l.Problem = missing
		}
	}
}

// MissingPublication is the problem of a publication that does not exist.
func MissingPublication(p postgres.Publication, a *Assignment) *change.Problem {
	return change.Problemf("publication %s does not exist", p.Name).Fixf("%s", p.AddStatement(slices.Concat(a.Publish, a.Unpublished)...))
}

// Unmatched lists the file's rules that match no table or column of the catalog.
func Unmatched(cfg *config.Config, catalog *postgres.Catalog) []config.Problem {
	names := slices.Clone(catalog.Others)
	for _, t := range catalog.Tables {
		names = append(names, t.Name)
	}
	return append(cfg.Unmatched(names), UnmatchedColumns(cfg, catalog)...)
}

// UnmatchedColumns lists the column rules that match nothing, and so hide nothing.
func UnmatchedColumns(cfg *config.Config, catalog *postgres.Catalog) []config.Problem {
	if !cfg.HasColumnRules() {
		return nil
	}
	columns := map[change.TableName][]string{}
	for _, t := range catalog.Tables {
		for _, c := range t.Columns {
			columns[t.Name] = append(columns[t.Name], c.Name)
		}
	}
	return cfg.UnmatchedColumns(columns)
}

func (a *assigner) place(l *leaf) {
	if root := a.byName[l.Table.SentAs]; root != nil && l.Problem == nil {
		first := a.leaves[root.OID][0]
		carrier := a.examine(root)
		if root.HasUnselected || !slices.Equal(l.targets, first.targets) || a.cfg.TransformFor(l.Table.Names()...) != a.cfg.TransformFor(root.Names()...) ||
			carrier.Problem == nil && !sameRules(l.Mapping, carrier.Mapping) {
			l.Problem = change.Problemf("publication %s sends the changes of %s under the name of %s, and the file treats that table's partitions differently", a.publication.Name, l.Table.Name, root.Name).
				Fixf("write the rules for %s, or: ALTER PUBLICATION %s SET (publish_via_partition_root = false);", root.Name, postgres.Quote(a.publication.Name))
		} else if l.Problem = carrier.Problem; l.Problem == nil && !first.placed {
			first.placed, carrier.targets = true, l.targets
			a.add(carrier)
		}
	}
	a.add(l)
}

// sameRules reports whether two tables of one partition tree hide the same columns in the same way.
func sameRules(a, b *mapping.Mapping) bool {
	rule := func(o *mapping.Output) string { kind, _, _ := strings.Cut(o.Formula, "#"); return kind }
	return len(a.Outputs) == len(b.Outputs) && !slices.ContainsFunc(a.Outputs, func(o mapping.Output) bool {
		other := b.Output(o.Name)
		return other == nil || rule(other) != rule(&o)
	})
}

func (a *assigner) add(l *leaf) {
	for _, target := range l.targets {
		source := l.Source
		if source.Problem = cmp.Or(checkSinkName(target), source.Problem); source.Problem != nil {
			source.Mapping = nil
		}
		a.Lanes[target] = append(a.Lanes[target], source)
	}
}
