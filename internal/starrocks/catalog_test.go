package starrocks

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"

	"walrock/internal/change"
	"walrock/internal/starsim"
)

func TestCatalog(t *testing.T) {
	c, ctx := simulate(t, starsim.Options{}), t.Context()
	version, err := c.Version(ctx)
	must(t, err)
	equal(t, strings.Contains(version, "3.5"), true)

	created, err := c.CreateTable(ctx, events(), change.Layout{SortKey: []string{"note", "id"}, PartitionBy: []string{"date_trunc('day', at)"}})
	must(t, err)
	equal(t, c.shape(created.Name), "id BIGINT, at DATETIME, Note VARCHAR(40)")
	equal(t, fmt.Sprint(created.Model, created.Key, created.SortKey, *created.Columns[2].Default), `PRIMARY_KEYS[id at] [Note id]it's \`)
	odd := c.create(`it's \ 订单?`, column("键, a", "int"))

	var tables map[change.TableName]*change.SinkTable
	equal(t, c.firstWords(func() { tables, err = c.Tables(ctx, "shop", "nodb") }), "SYNC SELECT SELECT")
	must(t, err)
	equal(t, len(tables), 2)
	equal(t, tables[odd.Name].ID, odd.ID)
	equal(t, fmt.Sprintf("%q", odd.SortKey), `["键, a"]`)

	absent, err := c.Table(ctx, shop("Events"))
	must(t, err)
	equal(t, absent, nil)
	found, err := c.FindTables(ctx, "events")
	must(t, err)
	databases, err := c.Databases(ctx)
	must(t, err)
	equal(t, fmt.Sprint(found, databases), "[shop] [shop]")
}

func TestDescribeGivesEachTableThatIsAskedFor(t *testing.T) {
	c := simulate(t, starsim.Options{})
	plain, odd := c.create("plain", column("id", "int")), c.create(`it's \ 订单?`, column("id", "int"))
	c.create("other", column("id", "int"))
	// Past 500 names the whole database is read instead.
	for absent, tableCount := range map[int]int{0: 2, 498: 2, 499: 3} {
		names := []string{plain.Name.Name, odd.Name.Name}
		for i := range absent {
			names = append(names, fmt.Sprint("absent", i))
		}
		tables, err := c.Describe(t.Context(), "shop", names)
		must(t, err)
		equal(t, len(tables), tableCount)
		equal(t, reflect.DeepEqual(tables[plain.Name], plain) && reflect.DeepEqual(tables[odd.Name], odd), true)
	}
}

func TestAnErrorIsNeverAbsence(t *testing.T) {
	c := simulate(t, starsim.Options{})
	for _, text := range []string{"SYNC", ".columns", ".tables_config"} {
		for _, fault := range []starsim.StatementFault{{Fail: "FE RPC failure, address=x"}, {HangUp: true}, {Delay: time.Second}} {
			c.onStatement(text, false, fault)
			_, err := c.connect(impatient).Table(t.Context(), shop("t"))
			failsAs(t, err, Unreachable, "describe shop.t")
		}
	}
}

func TestTheClustersRowLimitIsLifted(t *testing.T) {
	c := simulate(t, starsim.Options{})
	c.onStatement("SET sql_select_limit = 9223372036854775807", false, starsim.StatementFault{Fail: "it was sent"})
	_, err := c.connect(Options{}).Version(t.Context())
	failsAs(t, err, Unreachable, "it was sent")
}

func TestLoginAndFailover(t *testing.T) {
	c := simulate(t, starsim.Options{})
	_, err := c.connect(Options{User: "flink_sink", Password: "wrong"}).Version(t.Context())
	failsAs(t, err, Denied, "password")

	client := c.connect(Options{QueryAddresses: []string{serveRaw(t, hangsUp)}})
	_, err = client.Version(t.Context())
	must(t, err)
	c.sim.Down()
	_, err = client.Version(t.Context())
	failsAs(t, err, Unreachable)
	c.sim.Up()
	_, err = client.Version(t.Context())
	must(t, err)
}

func TestSQLOverTLS(t *testing.T) {
	certified := httptest.NewTLSServer(nil)
	certified.Close()
	trusted := &tls.Config{RootCAs: x509.NewCertPool()}
	trusted.RootCAs.AddCert(certified.Certificate())
	plain := simulate(t, starsim.Options{})
	secure := simulate(t, starsim.Options{TLS: &tls.Config{Certificates: certified.TLS.Certificates}})
	version := func(c *cluster, options Options) error {
		_, err := c.connect(options).Version(t.Context())
		return err
	}
	must(t, version(secure, Options{TLS: trusted}))
	failsAs(t, version(secure, Options{TLS: &tls.Config{}}), Invalid, "certificate")
	must(t, version(plain, Options{TLS: trusted, TLSPreferred: true}))
	failsAs(t, version(plain, Options{TLS: trusted}), Invalid, "does not offer TLS")
}

func TestReplicasFollowTheBackEnds(t *testing.T) {
	for backends, want := range map[int]string{1: "1", 2: "2", 4: "3"} {
		c := simulate(t, starsim.Options{Backends: backends})
		c.createT()
		records, err := c.sql.query(t.Context(), "SHOW PARTITIONS FROM shop.t")
		must(t, err)
		equal(t, records[0].text("REPLICATIONNUM"), want)
		_, err = c.CreateTable(t.Context(), events(), change.Layout{Properties: map[string]string{"replication_num": "5"}})
		failsAs(t, err, Invalid, "replication_num")
	}
}

func TestTruncateShowsInPartitions(t *testing.T) {
	c, ctx := simulate(t, starsim.Options{}), t.Context()
	table := c.createT()
	c.fill(table, "l", `{"id":1}`)
	look := func(wantEmpty bool) int64 {
		empty, err := c.IsEmpty(ctx, table.Name)
		must(t, err)
		equal(t, empty, wantEmpty)
		ids, err := c.Partitions(ctx, table.Name)
		must(t, err)
		return ids["t"]
	}
	before := look(false)
	must(t, c.Truncate(ctx, table.Name))
	equal(t, look(true) != before, true)
	_, err := c.Partitions(ctx, shop("nope"))
	failsAs(t, err, Missing)
}
