package starrocks

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"walrock/internal/change"
	"walrock/internal/starsim"
)

func withDefault(c change.SinkColumn, text string) change.SinkColumn {
	c.Default = &text
	return c
}

func TestColumnChanges(t *testing.T) {
	c, ctx := simulate(t, starsim.Options{}), t.Context()
	kept := withDefault(column("n", "int"), "7")
	kept.Comment = "kept"
	table := c.create("t", column("id", "bigint"), kept, column("old", "int"))
	c.fill(table, "l", `{"id":1,"n":2}`)
	for range 2 { // each may be called again
		must(t, c.AddColumn(ctx, table.Name, withDefault(column("s", "varchar(9)"), "it's")))
		must(t, c.DropColumn(ctx, table.Name, "OLD"))
		must(t, c.ModifyColumn(ctx, table.Name, column("n", "bigint")))
		must(t, c.RenameColumn(ctx, table.Name, "id", "key"))
		equal(t, c.shape(table.Name), "key BIGINT, n BIGINT, s VARCHAR(9)")
	}
	equal(t, c.rows(table.Name, Filter{}), "1|2|it's")
	table, err := c.Table(ctx, table.Name)
	must(t, err)
	equal(t, columnDefinition(*table.Column("n")), "`n` BIGINT NULL DEFAULT '7' COMMENT 'kept'")

	failsAs(t, c.AddColumn(ctx, table.Name, withDefault(column("j", "json"), "{}")), BadDefault)
	failsAs(t, c.AddColumn(ctx, table.Name, column("s", "int")), Invalid, "there already")
	failsAs(t, c.AddColumn(ctx, shop("nope"), column("s", "int")), Missing)
	failsAs(t, c.ModifyColumn(ctx, table.Name, column("n", "int")), Invalid, "Can not change")
	failsAs(t, c.ModifyColumn(ctx, table.Name, column("nope", "int")), Missing)
	failsAs(t, c.DropColumn(ctx, table.Name, "key"), Invalid)
	failsAs(t, c.RenameColumn(ctx, table.Name, "n", "S"), Invalid, "taken")
	failsAs(t, c.RenameColumn(ctx, table.Name, "nope", "x"), Missing)
	equal(t, c.shape(table.Name), "key BIGINT, n BIGINT, s VARCHAR(9)")
}

// crashing calls step until it succeeds, cutting the link after each ALTER that takes effect.
func (c *cluster) crashing(step func() error) (crashes int) {
	c.t.Helper()
	c.onStatement("ALTER TABLE `", true, starsim.StatementFault{HangUp: true})
	defer c.sim.OnStatement(nil)
	for err := step(); err != nil && crashes < 10; err = step() {
		failsAs(c.t, err, Unreachable)
		crashes++
	}
	return crashes
}

func TestThirdNamesSurviveCrashes(t *testing.T) {
	c, ctx := simulate(t, starsim.Options{}), t.Context()
	table := c.create("t", column("id", "bigint"), column("v", "int"))
	c.fill(table, "l", `{"id":1,"v":2}`)
	equal(t, c.crashing(func() error { return c.RenameColumn(ctx, table.Name, "v", "V") }), 2)
	equal(t, c.shape(table.Name), "id BIGINT, V INT")

	for _, aside := range []string{"a", "b"} { // the second time, the first third name is held too
		must(t, c.RenameColumn(ctx, table.Name, "v", aside))
		equal(t, c.crashing(func() error { return c.AddColumn(ctx, table.Name, withDefault(column("v", "varchar(4)"), aside)) }), 2)
	}
	equal(t, c.shape(table.Name), "id BIGINT, a INT, b VARCHAR(4), v VARCHAR(4)")
	equal(t, c.rows(table.Name, Filter{}), "1|2|a|b")
}

func TestALeftoverWithAnotherDefaultIsNotUsed(t *testing.T) {
	c, ctx := simulate(t, starsim.Options{}), t.Context()
	table := c.create("t", column("id", "bigint"), column("v", "int"))
	c.fill(table, "l", `{"id":1,"v":2}`)
	must(t, c.RenameColumn(ctx, table.Name, "v", "aside"))
	c.onStatement("ADD COLUMN", true, starsim.StatementFault{HangUp: true})
	failsAs(t, c.AddColumn(ctx, table.Name, withDefault(column("v", "int"), "8")), Unreachable)
	c.sim.OnStatement(nil)
	must(t, c.AddColumn(ctx, table.Name, withDefault(column("v", "int"), "9")))
	equal(t, c.rows(table.Name, Filter{}), "1|2|9")
}

func TestAJobLeftRunningIsAwaited(t *testing.T) {
	c, ctx := simulate(t, starsim.Options{JobDuration: 200 * time.Millisecond}), t.Context()
	table := c.createT()
	c.admin("ALTER TABLE shop.t MODIFY COLUMN v VARCHAR(50) NULL")
	must(t, c.DropColumn(ctx, table.Name, "absent")) // it has nothing to do but wait
	equal(t, c.shape(table.Name), "id BIGINT, v VARCHAR(50)")

	var once atomic.Bool // this job gets in after the look for one
	c.sim.OnStatement(func(s starsim.Statement) starsim.StatementFault {
		if strings.Contains(s.SQL, "ADD COLUMN") && !once.Swap(true) {
			_ = c.root.sql.exec(ctx, "ALTER TABLE shop.t MODIFY COLUMN v VARCHAR(60) NULL")
		}
		return starsim.StatementFault{}
	})
	must(t, c.AddColumn(ctx, table.Name, column("w", "int")))
	equal(t, c.shape(table.Name), "id BIGINT, v VARCHAR(60), w INT")
}

func TestAJobThatDoesNotFinish(t *testing.T) {
	c, ctx := simulate(t, starsim.Options{JobDuration: time.Hour}), t.Context()
	table, wider := c.createT(), column("v", "varchar(50)")
	err := c.connect(Options{SchemaChangeTimeout: 50 * time.Millisecond}).ModifyColumn(ctx, table.Name, wider)
	failsAs(t, err, Busy, "CANCEL ALTER TABLE COLUMN FROM `shop`.`t`")

	const cancel = "CANCEL ALTER TABLE COLUMN FROM shop.t"
	c.admin(cancel)
	c.sim.OnStatement(func(s starsim.Statement) starsim.StatementFault {
		if s.Executed && strings.Contains(s.SQL, "MODIFY COLUMN") {
			_ = c.root.sql.exec(ctx, cancel)
		}
		return starsim.StatementFault{}
	})
	failsAs(t, c.ModifyColumn(ctx, table.Name, wider), Interrupted, "cancelled schema change")
}

func TestSwapHappensOnce(t *testing.T) {
	c, ctx := simulate(t, starsim.Options{}), t.Context()
	live, next := c.createT(), c.create("next", column("k", "int"))
	failsAs(t, c.Swap(ctx, live.Name, "next", next.ID+1000), Missing, "no longer")
	equal(t, c.crashing(func() error { return c.Swap(ctx, live.Name, "next", next.ID) }), 1)
	equal(t, c.shape(live.Name), "k INT")
}
