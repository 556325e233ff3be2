package starrocks

import (
	"fmt"
	"strings"
	"testing"

	"walrock/internal/change"
	"walrock/internal/starsim"
)

// grantFix runs the statements that a denial asks for.
func (c *cluster) grantFix(err error) {
	c.t.Helper()
	failsAs(c.t, err, Denied, "run ")
	c.admin(strings.TrimPrefix(asError(err).Fix, "run "))
}

func TestTheFixForADenialWorks(t *testing.T) {
	c, ctx := simulate(t, starsim.Options{}), t.Context()
	must(t, c.CreateDatabase(ctx, "shop"))
	c.grantFix(c.CreateDatabase(ctx, "my-db"))
	must(t, c.CreateDatabase(ctx, "my-db"))

	c.admin("CREATE DATABASE other")
	table := events()
	table.Name.Schema = "other"
	for range 2 { // first to create it, then to see it
		_, err := c.CreateTable(ctx, table, change.Layout{})
		c.grantFix(err)
	}
	_, err := c.CreateTable(ctx, table, change.Layout{})
	must(t, err)
	c.grantFix(c.DropTable(ctx, table.Name))
	must(t, c.DropTable(ctx, table.Name))
	dropped, err := c.Table(ctx, table.Name)
	must(t, err)
	equal(t, dropped, nil)
}

func TestPrivileges(t *testing.T) {
	c := simulate(t, starsim.Options{})
	for _, name := range []string{"read", "write", "hidden"} {
		c.create(name, column("id", "int"), column("j", "json"))
	}
	c.admin("CREATE USER narrow IDENTIFIED BY 'n'",
		"GRANT SELECT ON TABLE shop.`read` TO USER narrow", "GRANT INSERT ON TABLE shop.`write` TO USER narrow")
	narrow := c.connect(Options{User: "narrow", Password: "n"})
	for table, want := range map[string]string{
		"read":   "{[INSERT DELETE] [ALTER]}",
		"write":  "{[SELECT DELETE] [ALTER]}",
		"hidden": "{[SELECT INSERT DELETE ALTER] []}",
		"absent": "{[] [SELECT INSERT DELETE ALTER CREATE TABLE]}",
	} {
		for client, want := range map[*Client]string{narrow: want, c.Client: "{[] []}", c.root: "{[] []}"} {
			found, err := client.Privileges(t.Context(), shop(table))
			must(t, err)
			equal(t, table+fmt.Sprint(found), table+want)
		}
	}
}

func TestUnlistedPrivileges(t *testing.T) {
	wanted := []string{"SELECT", "ALTER", "CREATE TABLE"}
	for lines, want := range map[string]string{
		"GRANT DELETE, INSERT, SELECT, ALTER, UPDATE ON ALL TABLES IN DATABASE shop TO USER 'flink_sink'@'%'\n" +
			"GRANT CREATE TABLE ON DATABASE shop TO USER 'flink_sink'@'%'": "[]",
		"GRANT INSERT, SELECT ON TABLE shop.stage TO USER 'narrow'@'%'":   "[ALTER CREATE TABLE]",
		"GRANT ALTER ON TABLE shop.twin TO USER 'narrow'@'%'":             "[SELECT ALTER CREATE TABLE]",
		"GRANT ALTER, CREATE TABLE ON DATABASE shop TO USER 'narrow'@'%'": "[SELECT ALTER]",
		"GRANT 'loader' TO 'narrow'@'%'":                                  "[]",
	} {
		var grants []record
		for line := range strings.SplitSeq(lines, "\n") {
			grants = append(grants, recordOf(map[string]string{"GRANTS": line}))
		}
		equal(t, fmt.Sprint(unlisted(grants, shop("stage"), wanted)), want)
	}
}
