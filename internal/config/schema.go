package config

import "slices"

// SchemaPolicy says which changes of a source table's shape reach the sink.
type SchemaPolicy struct {
	Behavior Behavior
	Include  []Event // empty means all
	Exclude  []Event
}

// Behavior is Flink's schema.change.behavior.
type Behavior string

// The behaviours.
const (
	Evolve    Behavior = "evolve"
	TryEvolve Behavior = "try_evolve"
	Lenient   Behavior = "lenient"
	Ignore    Behavior = "ignore"
	Exception Behavior = "exception"
)

// Event is a kind of schema change.
type Event string

// The events, as the include and exclude lists spell them.
const (
	AddColumn         Event = "add.column"
	AlterColumnType   Event = "alter.column.type"
	AlterTableComment Event = "alter.table.comment"
	CreateTable       Event = "create.table"
	DropColumn        Event = "drop.column"
	DropTable         Event = "drop.table"
	RenameColumn      Event = "rename.column"
	TruncateTable     Event = "truncate.table"
)

// Allows reports whether the include and exclude lists let an event through.
// Drops also need Evolve or TryEvolve. What Ignore and Exception do with a column
// change that gets through is for the caller; neither stops a TRUNCATE.
func (p SchemaPolicy) Allows(event Event) bool {
	if slices.Contains(p.Exclude, event) {
		return false
	}
	if (event == DropColumn || event == DropTable) && p.Behavior != Evolve && p.Behavior != TryEvolve {
		return false
	}
	return len(p.Include) == 0 || event == CreateTable || slices.Contains(p.Include, event)
}

// eventTags maps each word of the lists to the events it stands for.
var eventTags = func() map[string][]Event {
	columns := []Event{AddColumn, AlterColumnType, DropColumn, RenameColumn}
	tables := []Event{AlterTableComment, CreateTable, DropTable, TruncateTable}
	tags := map[string][]Event{
		"add":    {AddColumn},
		"alter":  {AlterColumnType},
		"create": {CreateTable},
		"drop":   {DropColumn, DropTable},
		"rename": {RenameColumn},
		"column": columns,
		"table":  tables,
		"all":    slices.Concat(columns, tables),
	}
	for _, event := range tags["all"] {
		tags[string(event)] = []Event{event}
	}
	return tags
}()
