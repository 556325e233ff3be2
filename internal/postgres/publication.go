package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"walrock/internal/change"
)

// Publication is the publication that the pipeline reads.
type Publication struct {
	Name   string
	Exists bool
	// Editable means that our role may add its own tables to it, or create it.
	Editable bool
	// Ours means that walrock created it.
	Ours bool
	// Omits lists the row changes that it does not publish.
	Omits []string
	// TakesPartitioned means that a partitioned table can be a member.
	TakesPartitioned bool

	sendsGenerated bool
	// knowsGenerated servers refuse to update a published table whose identity has an unsent column.
	knowsGenerated bool
}

// ownerMark is the comment on a publication that walrock created, before the slot's name.
const ownerMark = "Created by walrock for slot "

// readPublication describes the publication, and each table's place in it.
func (s *Source) readPublication(ctx context.Context, q querier, catalog *Catalog, byOID map[uint32]*Table) error {
	p := &catalog.Publication
	p.Name, p.TakesPartitioned = s.options.Publication, s.version >= v13
	p.knowsGenerated = s.version >= v18
	var oid uint32
	var version string
	var allTables, truncates, viaRoot bool
	err := eachRow(ctx, q, `
		SELECT p.oid, p.oid || '@' || p.xmin, p.puballtables, pg_has_role(p.pubowner, 'USAGE'),
			obj_description(p.oid, 'pg_publication') IS NOT DISTINCT FROM $2,
			array_remove(ARRAY[CASE WHEN NOT pubinsert THEN 'insert' END, CASE WHEN NOT pubupdate THEN 'update' END,
				CASE WHEN NOT pubdelete THEN 'delete' END], NULL), `+
		s.since(v11, "pubtruncate", "false")+", "+s.since(v13, "pubviaroot", "false")+", "+s.since(v18, "pubgencols = 's'", "false")+`
		FROM pg_publication p WHERE pubname = $1`, []any{p.Name, ownerMark + s.options.Family},
		[]any{&oid, &version, &allTables, &p.Editable, &p.Ours, &p.Omits, &truncates, &viaRoot, &p.sendsGenerated}, func() { p.Exists = true })
	if err != nil {
		return err
	}
	if !p.Exists {
		p.sendsGenerated = p.knowsGenerated // as AddStatement will make it
		return eachRow(ctx, q, `SELECT has_database_privilege(current_database(), 'CREATE')`, nil, []any{&p.Editable}, func() {})
	}

	type entry struct {
		token                         string
		listed, rowFilter, columnList bool
	}
	entries := map[uint32]entry{}
	var member uint32
	var e entry
	// A table is in a schema's publication only while its dependency on that schema stands.
	err = eachRow(ctx, q, s.since(v15, `
		SELECT d.objid, n.oid || '@' || d.xmin, false, false, false FROM pg_publication_namespace n
			JOIN pg_depend d ON d.refclassid = 'pg_namespace'::regclass AND d.refobjid = n.pnnspid AND d.classid = 'pg_class'::regclass
		WHERE n.pnpubid = $1 UNION ALL `, "")+`
		SELECT prrelid, oid::text, true, `+s.since(v15, "prqual IS NOT NULL, prattrs IS NOT NULL", "false, false")+`
		FROM pg_publication_rel WHERE prpubid = $1 ORDER BY 3`, []any{oid},
		[]any{&member, &e.token, &e.listed, &e.rowFilter, &e.columnList}, func() { entries[member] = e })
	if err != nil {
		return err
	}
	for _, t := range catalog.Tables {
		lineage := append(slices.Clone(t.Parents), t.OID)
		top := slices.IndexFunc(lineage, func(oid uint32) bool { return allTables || entries[oid].token != "" })
		if top < 0 || t.Unlogged || t.Foreign || !p.TakesPartitioned && (t.Partitioned || !allTables && entries[t.OID].token == "") {
			continue
		}
		sentAs := t.OID
		if viaRoot && lineage[top] != t.OID {
			sentAs, t.SentAs = lineage[top], t.Ancestors[top]
		}
		t.Membership = version + "/" + entries[lineage[top]].token
		for _, oid := range lineage[top+1:] {
			t.Membership += "/" + byOID[oid].attached
		}
		t.RowFilter, t.ColumnList = entries[sentAs].rowFilter, entries[sentAs].columnList
		// Only a table that is itself listed by name cannot be made unlogged for a while.
		t.Tracked = truncates && sentAs == t.OID && entries[t.OID].listed
	}
	return nil
}

// AddStatement is the SQL that puts the tables into the publication, creating it if need be.
func (p Publication) AddStatement(tables ...*Table) string {
	names := make([]string, len(tables))
	for i, t := range tables {
		// ONLY keeps inheritance children out: they may have no replica identity.
		names[i] = "ONLY " + QuoteTable(t.Name)
	}
	if p.Exists {
		return fmt.Sprintf("ALTER PUBLICATION %s ADD TABLE %s;", Quote(p.Name), strings.Join(names, ", "))
	}
	statement := "CREATE PUBLICATION " + Quote(p.Name)
	if len(tables) > 0 {
		statement += " FOR TABLE " + strings.Join(names, ", ")
	}
	if p.knowsGenerated {
		statement += " WITH (publish_generated_columns = stored)"
	}
	return statement + ";"
}

// Publish runs AddStatement. The tables must have a replica identity, or the
// application's own updates would fail from here on.
func (s *Source) Publish(ctx context.Context, p Publication, tables []*Table) error {
	sql := "SET LOCAL lock_timeout = '2s'; " + p.AddStatement(tables...)
	if !p.Exists {
		sql += fmt.Sprintf("COMMENT ON PUBLICATION %s IS %s", Quote(p.Name), literal(ownerMark+s.options.Family))
	}
	return s.exec(ctx, "BEGIN; "+sql+"; COMMIT")
}

// DropPublication drops the publication if it exists.
func (s *Source) DropPublication(ctx context.Context) error {
	return s.exec(ctx, "DROP PUBLICATION IF EXISTS "+Quote(s.options.Publication))
}

func (s *Source) exec(ctx context.Context, sql string) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	_, err := s.control.Exec(ctx, sql)
	return s.explain(err)
}

// Refusal says why the table's changes cannot be followed, whatever the
// pipeline file says of it. It is nil if they can.
func (t *Table) Refusal(p Publication, role string) *change.Problem {
	name := QuoteTable(t.Name)
	switch {
	case t.Foreign:
		return change.Problemf("%s is a foreign table, whose changes are not in the WAL", t.Name).Fixf("replicate it from the server that holds it")
	case t.Unlogged:
		return change.Problemf("%s is unlogged, so its changes are not in the WAL", t.Name).Fixf("ALTER TABLE %s SET LOGGED;", name)
	case !t.SchemaUsable:
		return change.Problemf("role %s may not use schema %s", role, t.Name.Schema).Fixf("GRANT USAGE ON SCHEMA %s TO %s;", Quote(t.Name.Schema), Quote(role))
	case !t.Readable:
		return change.Problemf("role %s may not read %s", role, t.Name).Fixf("GRANT SELECT ON %s TO %s;", name, Quote(role))
	case t.RowSecurity:
		return change.Problemf("row security on %s would hide rows from the copy but not from the stream", t.Name).Fixf("ALTER ROLE %s BYPASSRLS;", Quote(role))
	case len(p.Omits) > 0:
		return change.Problemf("publication %s does not publish %s", p.Name, strings.Join(p.Omits, " or ")).
			Fixf("ALTER PUBLICATION %s SET (publish = 'insert, update, delete, truncate'); (without truncate on PostgreSQL 10)", Quote(p.Name))
	case p.knowsGenerated && t.FullIdentity && slices.ContainsFunc(t.Columns, func(c change.Column) bool { return c.Unsent }):
		return change.Problemf("%s has REPLICA IDENTITY FULL and a generated column that is not published, so publishing it makes its updates fail", t.Name).
			Fixf("ALTER TABLE %s REPLICA IDENTITY DEFAULT; or for stored columns: ALTER PUBLICATION %s SET (publish_generated_columns = stored);", name, Quote(p.Name))
	case t.RowFilter || t.ColumnList:
		what := "column list"
		if t.RowFilter {
			what = "row filter"
		}
		return change.Problemf("publication %s has a %s for %s, which the copy would not obey", p.Name, what, t.Name).
			Fixf("publish the whole table and use a transform's filter or projection: ALTER PUBLICATION %s DROP TABLE %s; %s", Quote(p.Name), name, p.AddStatement(t))
	}
	return nil
}
