package syntax

import (
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/value"
)

// Statement is a pointer to one of the statement types of this package.
type Statement interface{ isStatement() }

type statement struct{}

func (statement) isStatement() {}

// TableName is a table, with its database if one was written.
type TableName struct{ DB, Table string }

// ExprKind tells which fields of an Expr count.
type ExprKind uint8

// The kinds of expression.
const (
	Literal  ExprKind = iota // Value of Type
	Column                   // Name, after Qualifier
	Star                     // every column of Qualifier, or of all tables
	Variable                 // @@Name
	Operator                 // Name, in upper case, applied to Args
	Call                     // the function Name, in lower case, applied to Args
	Cast                     // Args[0] as Type
	Case                     // Args holds pairs of condition and result, then the ELSE result
	ArrayOf                  // [Args]
	Subquery                 // Name is "", "EXISTS", or "IN" with the left side in Args[0]
)

// Expr is a node of an expression.
type Expr struct {
	Kind      ExprKind
	Name      string
	Qualifier TableName
	Args      []*Expr
	Distinct  bool
	Value     value.Cell
	Type      value.Type
	Query     *Select
	Span      sqlerr.Span
}

// Select is a query.
type Select struct {
	statement
	Distinct bool
	Items    []Item
	From     []Source
	Where    *Expr
	GroupBy  []*Expr
	Having   *Expr
	Unions   []Union
	OrderLimit
}

// OrderLimit orders and cuts a result.
type OrderLimit struct {
	OrderBy       []Ordering
	Limited       bool
	Limit, Offset int
}

// Union is a further query joined by Operator, such as UNION ALL.
type Union struct {
	Operator string
	Query    *Select
}

// Item is one entry of a select list.
type Item struct {
	Expr  *Expr
	Label string
}

// Source is a table or a subquery in FROM.
type Source struct {
	Table TableName
	Query *Select
	Alias string
	Join  string // JOIN, LEFT JOIN and so on; unused in the first source
	On    *Expr
}

// Ordering is one entry of ORDER BY.
type Ordering struct {
	Expr       *Expr
	Descending bool
	Nulls      string // NULLS FIRST, NULLS LAST or ""
}

// Assignment is name = value.
type Assignment struct {
	Name  string
	Value *Expr
}

// Insert is INSERT INTO or INSERT OVERWRITE, with either Values or Query.
type Insert struct {
	statement
	Table     TableName
	Overwrite bool
	Label     string
	Columns   []string
	Values    [][]*Expr
	Query     *Select
}

// Update is UPDATE.
type Update struct {
	statement
	Table TableName
	Set   []Assignment
	Where *Expr
}

// Delete is DELETE.
type Delete struct {
	statement
	Table TableName
	Using []Source
	Where *Expr
}

// Explain checks Statement without running it.
type Explain struct {
	statement
	Statement Statement
}

// ColumnDef declares a column.
type ColumnDef struct {
	Name          string
	Type          value.Type
	Key           bool
	Null, NotNull bool
	Default       Default
	Comment       string
	Span          sqlerr.Span
}

// DefaultKind is the form of a DEFAULT clause.
type DefaultKind uint8

// The forms of DEFAULT.
const (
	NoDefault DefaultKind = iota
	DefaultNull
	DefaultText
	DefaultNow
	DefaultUUID
)

// Default is a DEFAULT clause. Text is what the catalog shows for it.
type Default struct {
	Kind DefaultKind
	Text string
}

// CurrentTimestamp is DEFAULT CURRENT_TIMESTAMP.
var CurrentTimestamp = Default{DefaultNow, "CURRENT_TIMESTAMP"}

// Partitioning is PARTITION BY columns, or by date_trunc(Unit, column).
type Partitioning struct {
	Columns []string
	Unit    string
	Span    sqlerr.Span
}

// CreateTable is CREATE TABLE.
type CreateTable struct {
	statement
	Table       TableName
	IfNotExists bool
	Like        *TableName
	Columns     []ColumnDef
	Model       string // PRIMARY, DUPLICATE, UNIQUE or ""
	Key         []string
	Comment     string
	Partition   Partitioning
	Hash        []string
	HashSpan    sqlerr.Span
	Random      bool
	Buckets     int
	OrderBy     []string
	Properties  map[string]string
}

// CreateView is CREATE VIEW.
type CreateView struct {
	statement
	View  TableName
	Query *Select
}

// AlterAction is what one clause of ALTER TABLE does.
type AlterAction uint8

// The clauses of ALTER TABLE.
const (
	AddColumn AlterAction = iota
	DropColumn
	ModifyColumn
	CommentColumn
	RenameColumn
	RenameTable
	SwapTable
	CommentTable
	SetProperties
)

// AlterClause is one clause of ALTER TABLE.
type AlterClause struct {
	Action     AlterAction
	Column     ColumnDef // for some actions only its name, or its name and comment
	First      bool
	After      string
	Text       string // the new name, the other table or the table's comment
	Properties map[string]string
}

// AlterTable is ALTER TABLE.
type AlterTable struct {
	statement
	Table   TableName
	Clauses []AlterClause
}

// Command is a statement that is a Verb, such as "DROP TABLE", and at most one name. The name
// of a database is in Name.DB, and that of a user or role in Name.Table.
type Command struct {
	statement
	Verb        string
	Name        TableName
	Conditional bool // IF EXISTS or IF NOT EXISTS
	Password    string
}

// Grant is GRANT or REVOKE, of Roles or else of Privileges.
type Grant struct {
	statement
	Revoke     bool
	Roles      []string
	Privileges []string
	On         string // TABLE, ALL TABLES, DATABASE, ALL DATABASES, CATALOG or SYSTEM
	Object     TableName
	Grantee    string
	ToRole     bool
}

// SetRoles is SET ROLE, or SET DEFAULT ROLE when User is given.
type SetRoles struct {
	statement
	All   bool
	Roles []string
	User  string
}

// Set is SET of session variables.
type Set struct {
	statement
	Variables []Assignment
}

// Show is SHOW What, or DESC.
type Show struct {
	statement
	What  string
	Name  TableName
	Like  *string
	Where *Expr
	OrderLimit
}
