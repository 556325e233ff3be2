package postgres

import (
	"context"
	"fmt"

	"walrock/internal/change"
)

// LaterGrants says where our role could not read a new table that is made beside one of these, by the same owner.
func (s *Source) LaterGrants(ctx context.Context, tables []uint32) (problems []*change.Problem, err error) {
	var schema, owner string
	err = eachRow(ctx, s.control, `
		SELECT n.nspname::text, pg_get_userbyid(c.relowner)::text
		FROM (SELECT DISTINCT relnamespace, relowner FROM pg_class WHERE oid = ANY($1)) c JOIN pg_namespace n ON n.oid = c.relnamespace
		WHERE NOT pg_has_role(c.relowner, 'USAGE') `+s.since(v14, `AND NOT pg_has_role('pg_read_all_data', 'USAGE')`, ``)+`
			AND NOT EXISTS (SELECT FROM pg_default_acl d, aclexplode(d.defaclacl) a
				WHERE d.defaclrole = c.relowner AND d.defaclnamespace IN (0, n.oid) AND d.defaclobjtype = 'r'
					AND a.privilege_type = 'SELECT' AND CASE WHEN a.grantee = 0 THEN true ELSE pg_has_role(a.grantee, 'USAGE') END)
		ORDER BY 1, 2`, []any{tables}, []any{&schema, &owner}, func() {
		problems = append(problems, &change.Problem{
			Cause: fmt.Sprintf("role %s will not be able to read the tables and partitions that %s creates later in schema %s", s.options.User, owner, schema),
			Fix:   fmt.Sprintf("ALTER DEFAULT PRIVILEGES FOR ROLE %s IN SCHEMA %s GRANT SELECT ON TABLES TO %s;", Quote(owner), Quote(schema), Quote(s.options.User)),
		})
	})
	return problems, s.explain(err)
}
