package postgres

import (
	"context"
	"maps"
	"slices"
	"sync"

	"walrock/internal/change"
)

// firstUserOID is where the objects that a database can change begin.
const firstUserOID = 16384

// pgType is a row of pg_type.
type pgType struct {
	name      string
	class     string // typtype
	base      uint32 // of a domain
	mod       int32  // of a domain
	elem      uint32 // of an array
	delimiter string
	parts     []uint32 // every type that its values are made of
	tokens    []string // its own share of change.Column.Meaning
}

type typeSet map[uint32]*pgType

// typeCache remembers the built-in types, which never change.
type typeCache struct {
	mu      sync.Mutex
	builtIn typeSet
}

// read returns the given types and all that they are made of.
func (c *typeCache) read(ctx context.Context, q querier, oids []uint32, version int) (typeSet, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.builtIn == nil {
		c.builtIn = typeSet{}
	}
	multirange := ""
	if version >= v14 {
		multirange = " OR rngmultitypid = t.oid"
	}
	types := maps.Clone(c.builtIn)
	for {
		slices.Sort(oids)
		oids = slices.DeleteFunc(slices.Compact(oids), func(oid uint32) bool { return oid == 0 || types[oid] != nil })
		if len(oids) == 0 {
			return types, nil
		}
		var next []uint32
		var oid uint32
		var t pgType
		// An enum's label has a new xmin after a rename, even one that was undone.
		err := eachRow(ctx, q, `
			SELECT t.oid, t.typname::text, t.typtype::text, t.typbasetype, t.typtypmod, t.typdelim::text,
				CASE WHEN t.typoutput = 'array_out'::regproc THEN t.typelem ELSE 0 END,
				ARRAY(SELECT atttypid FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0
					UNION SELECT rngsubtype FROM pg_range WHERE rngtypid = t.oid`+multirange+`),
				ARRAY(SELECT e.oid || '@' || e.xmin FROM pg_enum e WHERE e.enumtypid = t.oid
					UNION SELECT t.oid || '(' || string_agg(attnum || ':' || atttypid, ',' ORDER BY attnum) || ')'
					FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0 HAVING count(*) > 0 ORDER BY 1)
			FROM pg_type t WHERE t.oid = ANY($1)`, []any{oids},
			[]any{&oid, &t.name, &t.class, &t.base, &t.mod, &t.delimiter, &t.elem, &t.parts, &t.tokens},
			func() {
				found := t
				t.parts, t.tokens = nil, nil
				found.parts = append(found.parts, found.base, found.elem)
				slices.Sort(found.parts)
				types[oid] = &found
				if oid < firstUserOID {
					c.builtIn[oid] = &found
				}
				next = append(next, found.parts...)
			})
		if err != nil {
			return nil, err
		}
		oids = next
	}
}

var kinds = map[string]change.Kind{
	"bool": change.Bool, "int2": change.Int16, "int4": change.Int32, "int8": change.Int64, "oid": change.Int64,
	"float4": change.Float32, "float8": change.Float64, "numeric": change.Decimal,
	"date": change.Date, "time": change.Time, "timestamp": change.Timestamp, "timestamptz": change.Instant,
	"json": change.JSON, "jsonb": change.JSON, "bytea": change.Bytes,
}

// resolve describes a column's type, seeing through domains.
func (set typeSet) resolve(oid uint32, mod int32) change.Type {
	t := set[oid]
	switch {
	case t.class == "d":
		return set.resolve(t.base, t.mod)
	case t.elem != 0:
		elem := set.resolve(t.elem, mod)
		array := change.Type{Kind: change.Array, Name: t.name, Elem: &elem}
		if delimiter := set[t.elem].delimiter; delimiter != "," {
			array.Delimiter = delimiter[0]
		}
		return array
	case t.class == "e":
		return change.Type{Kind: change.Text, Name: "enum"}
	case t.class == "c":
		return change.Type{Kind: change.Text, Name: "composite"}
	}
	resolved := change.Type{Kind: change.Text, Name: t.name}
	if oid >= firstUserOID {
		return resolved
	}
	if kind, known := kinds[t.name]; known {
		resolved.Kind = kind
	}
	const header = 4 // VARHDRSZ, which some modifiers include
	switch t.name {
	case "varchar", "bpchar":
		resolved.Length = int(max(mod-header, 0))
	case "bit", "varbit":
		resolved.Length = int(max(mod, 0))
	case "numeric":
		if mod >= header {
			resolved.Precision = int((mod - header) >> 16)
			resolved.Scale = int((mod-header)&0x7ff^1024) - 1024 // eleven bits, signed
		}
	case "time", "timestamp", "timestamptz":
		resolved.Scale = 6
		if mod >= 0 {
			resolved.Scale = int(mod)
		}
	}
	return resolved
}

// meaning gathers the tokens of a type and of all that it is made of.
func (set typeSet) meaning(oid uint32) []string {
	if oid < firstUserOID {
		return nil
	}
	tokens := slices.Clone(set[oid].tokens)
	for _, part := range set[oid].parts {
		tokens = append(tokens, set.meaning(part)...)
	}
	return tokens
}
