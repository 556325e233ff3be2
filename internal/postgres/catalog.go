package postgres

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/jackc/pgx/v5"

	"walrock/internal/change"
)

// Catalog is what one snapshot says of the selected tables.
type Catalog struct {
	Moment
	// Tables are those selected, the partitions of those selected, and the
	// partitioned tables above them, in order of OID.
	Tables []*Table
	// Others are the names of the tables that are not selected.
	Others      []change.TableName
	Publication Publication

	transcript transcript
}

// Table is a table's shape, and the facts that decide whether it can be replicated.
type Table struct {
	change.Table
	// Selected is false for a partitioned table that is here only for a partition's sake.
	Selected bool
	// Parents are the OIDs of Ancestors.
	Parents []uint32
	// HasUnselected marks a partitioned table with a partition that is not selected.
	HasUnselected bool

	Unlogged, Foreign      bool
	Readable, SchemaUsable bool
	RowSecurity            bool // policies would hide rows from our role
	Owned                  bool
	RowFilter, ColumnList  bool // in the publication

	namespace uint32
	parent    uint32
	attached  string // changes when the table is attached as a partition or moves to a schema
	identity  string
	// partitionBy are a partitioned table's partition columns, with zero for an expression.
	partitionBy []int16
}

// Selector says whether a table is wanted, given its ancestors' names and its own.
type Selector func(names ...change.TableName) bool

// Catalog reads the tables that selects accepts.
func (s *Source) Catalog(ctx context.Context, selects Selector) (*Catalog, error) {
	return s.CatalogSince(ctx, nil, selects)
}

// CatalogSince is Catalog for one who has read it before with the same Selector. If the tables and
// the publication are as they were, it returns the old catalog, with a new Moment.
func (s *Source) CatalogSince(ctx context.Context, old *Catalog, selects Selector) (*Catalog, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	catalog, same := &Catalog{}, false
	options := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	err := pgx.BeginTxFunc(ctx, s.control, options, func(tx pgx.Tx) (err error) {
		if catalog.Moment, err = s.moment(ctx, tx); err == nil && old != nil {
			catalog.transcript = old.transcript
			same, err = old.transcript.stillHolds(ctx, tx)
		}
		if err != nil || same {
			return err
		}
		recorded := &recorder{querier: tx}
		err = s.readCatalog(ctx, recorded, catalog, selects)
		catalog.transcript = recorded.transcript
		return err
	})
	if err != nil {
		return nil, s.explain(err)
	}
	if same || old != nil && reflect.DeepEqual(old.Tables, catalog.Tables) && reflect.DeepEqual(old.Publication, catalog.Publication) {
		old.Moment, old.transcript = catalog.Moment, catalog.transcript
		return old, nil
	}
	return catalog, nil
}

// readCatalog must learn all that can change from q, since a transcript stands for it.
func (s *Source) readCatalog(ctx context.Context, q querier, catalog *Catalog, selects Selector) error {
	byOID, err := s.listTables(ctx, q, catalog, selects)
	if err != nil {
		return err
	}
	oids := make([]uint32, len(catalog.Tables))
	for i, t := range catalog.Tables {
		oids[i] = t.OID
	}
	if err := s.readPublication(ctx, q, catalog, byOID); err != nil {
		return err
	}
	if err := s.readColumns(ctx, q, oids, byOID, catalog.Publication.sendsGenerated); err != nil {
		return err
	}
	return s.readKeys(ctx, q, oids, byOID)
}

// listTables fills in the catalog's tables without their columns, and returns every table by OID.
// No query here locks a table, so none waits behind a migration.
func (s *Source) listTables(ctx context.Context, q querier, catalog *Catalog, selects Selector) (map[uint32]*Table, error) {
	var all []*Table
	var t Table
	byOID := map[uint32]*Table{}
	err := eachRow(ctx, q, `
		SELECT c.oid, n.nspname::text, c.relname::text, c.relkind = 'p', c.relkind = 'f', c.relpersistence = 'u',
			c.relfilenode, c.relnatts, c.relreplident::text, c.relnamespace,
			coalesce(i.inhparent, 0), coalesce(i.xmin::text, ''),
			coalesce(has_table_privilege(c.oid, 'SELECT'), false), coalesce(has_schema_privilege(n.oid, 'USAGE'), false),
			c.relrowsecurity AND row_security_active(c.oid), pg_has_role(c.relowner, 'USAGE'),
			(SELECT (partattrs::int2[])[0:] FROM pg_partitioned_table WHERE c.relkind = 'p' AND partrelid = c.oid)
		FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
			LEFT JOIN pg_inherits i ON c.relispartition AND i.inhrelid = c.oid
		WHERE (c.relkind IN ('r', 'p') OR c.relkind = 'f' AND c.relispartition) AND c.relpersistence <> 't'
			AND n.nspname NOT IN ('pg_catalog', 'information_schema') AND c.relname <> 'spatial_ref_sys'
		ORDER BY c.oid`, nil,
		[]any{&t.OID, &t.Name.Schema, &t.Name.Name, &t.Partitioned, &t.Foreign, &t.Unlogged,
			&t.FileNode, &t.LastNum, &t.identity, &t.namespace, &t.parent, &t.attached,
			&t.Readable, &t.SchemaUsable, &t.RowSecurity, &t.Owned, &t.partitionBy},
		func() {
			table := t
			t.partitionBy = nil
			table.FullIdentity = t.identity == "f"
			all = append(all, &table)
			byOID[t.OID] = &table
		})
	if err != nil {
		return nil, err
	}
	needed := map[uint32]bool{}
	for _, t := range all {
		for p := byOID[t.parent]; p != nil; p = byOID[p.parent] {
			t.Ancestors = slices.Insert(t.Ancestors, 0, p.Name)
			t.Parents, t.RootOID = slices.Insert(t.Parents, 0, p.OID), p.OID
		}
		t.Selected = selects(t.Names()...)
		for _, p := range t.Parents {
			needed[p] = needed[p] || t.Selected
			byOID[p].HasUnselected = byOID[p].HasUnselected || !t.Selected && !t.Partitioned
		}
	}
	for _, t := range all {
		if t.Selected || needed[t.OID] {
			catalog.Tables = append(catalog.Tables, t)
		} else {
			catalog.Others = append(catalog.Others, t.Name)
		}
	}
	return byOID, nil
}

// readColumns reads the columns of some tables, whose OIDs ascend.
func (s *Source) readColumns(ctx context.Context, q querier, oids []uint32, byOID map[uint32]*Table, sendsGenerated bool) error {
	var (
		mods       []int32 // of every column, in the order of oids
		typeOIDs   = map[uint32]bool{}
		oid        uint32
		c          change.Column
		mod        int32
		generated  string
		expression *string
		missing    *string
	)
	err := eachRow(ctx, q, `
		SELECT a.attrelid, a.attnum, a.attname::text, a.atttypid, a.atttypmod, format_type(a.atttypid, a.atttypmod),
			a.attnotnull, a.xmin::text::int8, `+
		s.since(v11, `CASE WHEN a.atthasmissing THEN a.attmissingval::text END`, `NULL::text`)+`, `+
		s.since(v12, `a.attgenerated::text, (SELECT 'expression ' || d.oid FROM pg_attrdef d
			WHERE a.attgenerated <> '' AND d.adrelid = a.attrelid AND d.adnum = a.attnum)`, `''::text, NULL::text`)+`
		FROM pg_attribute a WHERE a.attrelid = ANY($1) AND a.attnum > 0 AND NOT a.attisdropped
		ORDER BY a.attrelid, a.attnum`, []any{oids},
		[]any{&oid, &c.Num, &c.Name, &c.TypeOID, &mod, &c.SQLType, &c.NotNull, &c.Version, &missing, &generated, &expression},
		func() {
			column, table := c, byOID[oid]
			column.Unsent = generated == "v" || generated == "s" && !sendsGenerated
			if expression != nil {
				column.Meaning = []string{*expression}
			}
			if missing != nil {
				column.Missing = soleElement(*missing)
			}
			if table.Columns == nil {
				table.Columns = make([]change.Column, 0, table.LastNum)
			}
			table.Columns, mods, typeOIDs[c.TypeOID] = append(table.Columns, column), append(mods, mod), true
		})
	if err != nil {
		return err
	}
	types, err := s.types.read(ctx, q, slices.Collect(maps.Keys(typeOIDs)), s.version)
	if err != nil {
		return err
	}
	for _, oid := range oids {
		for i := range byOID[oid].Columns {
			column := &byOID[oid].Columns[i]
			column.Type, mods = types.resolve(column.TypeOID, mods[0]), mods[1:]
			column.Meaning = append(column.Meaning, types.meaning(column.TypeOID)...)
		}
	}
	return nil
}

// soleElement unwraps the array of one element in which attmissingval is kept.
func soleElement(array string) *string {
	text := array[1 : len(array)-1]
	if text[0] == '"' {
		var plain []byte
		for i := 1; i < len(text)-1; i++ {
			if text[i] == '\\' {
				i++
			}
			plain = append(plain, text[i])
		}
		text = string(plain)
	}
	return &text
}

// readKeys finds each table's replica identity and its key: the first unique index
// over NOT NULL columns that an old row covers, the primary key before all others.
func (s *Source) readKeys(ctx context.Context, q querier, oids []uint32, byOID map[uint32]*Table) error {
	type index struct {
		oid                          uint32
		columns                      []int16
		primary, identity, immediate bool
	}
	indexes := map[uint32][]index{}
	var oid uint32
	var i index
	err := eachRow(ctx, q, `
		SELECT indrelid, (indkey::int2[])[0:`+s.since(v11, "indnkeyatts", "indnatts")+` - 1], indisprimary, indisreplident, indimmediate,
			coalesce((SELECT c.oid FROM pg_constraint c WHERE c.conrelid = indrelid AND c.conindid = indexrelid AND c.contype IN ('p', 'u')), indexrelid)
		FROM pg_index WHERE indrelid = ANY($1) AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL
		ORDER BY indisprimary DESC, indisreplident DESC, indexrelid`, []any{oids},
		[]any{&oid, &i.columns, &i.primary, &i.identity, &i.immediate, &i.oid},
		func() {
			indexes[oid] = append(indexes[oid], i)
			i.columns = nil
		})
	for oid, candidates := range indexes {
		t := byOID[oid]
		for _, i := range candidates {
			if i.immediate && (t.identity == "d" && i.primary || t.identity == "i" && i.identity) {
				t.Identity = i.columns
			}
		}
		for _, i := range candidates {
			unfit := func(num int16) bool {
				c := t.Column(num)
				return c == nil || !c.NotNull || len(t.Identity) > 0 && !slices.Contains(t.Identity, num)
			}
			if !slices.ContainsFunc(i.columns, unfit) {
				t.Key, t.KeyOID, t.Deferrable = i.columns, i.oid, !i.immediate
				t.LocalKey = slices.ContainsFunc(t.Parents, func(parent uint32) bool { return !t.keyCovers(byOID[parent]) })
				break
			}
		}
	}
	return err
}

// keyCovers reports whether the key has every column that a table above is partitioned by.
func (t *Table) keyCovers(parent *Table) bool {
	return !slices.ContainsFunc(parent.partitionBy, func(num int16) bool {
		by := parent.Column(num)
		return by == nil || !slices.ContainsFunc(t.Key, func(key int16) bool { return t.Column(key).Name == by.Name })
	})
}
