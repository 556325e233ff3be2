package change

// TableName names a table: by schema in PostgreSQL, by database in StarRocks.
type TableName struct {
	Schema string `json:"schema"`
	Name   string `json:"name"`
}

// String is the name for people, unquoted. It is not for SQL.
func (t TableName) String() string { return t.Schema + "." + t.Name }
