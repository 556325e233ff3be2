package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
)

const canary = "tiger9"

func TestSecretsNeverPrint(t *testing.T) {
	cfg := file{
		source: "password: tiger9\ndebezium.database.sslpassword: tiger9\njdbc.properties.password: tiger9\n" +
			"debezium.column.mask.hash.MD5.with.salt.tiger9: public.t.c\ndebezium.column.mask.hash.v2.MD5.with.salt.tiger9.x: public.t.d",
		sink: "password: tiger9\njdbc-url: jdbc:mysql://u:tiger9@fe:9030?password=tiger9",
	}.load(t)
	rule := cfg.ColumnRule(table("public.t"), "c")
	equal(t, "salt", rule.Salt.Reveal(), canary)
	var out bytes.Buffer
	for _, value := range []any{cfg, *cfg, rule, rule.Salt, &rule.Salt, struct{ s Secret }{rule.Salt}, cfg.UnmatchedColumns(nil)} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d", "%x"} {
			fmt.Fprintf(&out, verb, value)
		}
		slog.New(slog.NewTextHandler(&out, nil)).Info("", "v", value)
		slog.New(slog.NewJSONHandler(&out, nil)).Info("", "v", value)
		if err := json.NewEncoder(&out).Encode(value); err != nil {
			t.Fatal(err)
		}
	}
	if text := out.String(); strings.Contains(text, canary) || strings.Contains(text, fmt.Sprintf("%x", canary)) || !strings.Contains(text, hidden) {
		t.Errorf("a secret was printed:\n%s", text)
	}
}

func TestErrorsHoldNoSecret(t *testing.T) {
	t.Setenv("WALROCK_TEST_SECRET", canary)
	for _, f := range []file{
		{source: "password: *tiger9"},
		{source: "password: !tiger9"},
		{source: "password: &tiger9"},
		{source: "password: <tiger9>"},
		{source: "password: ${tiger9}"},
		{source: "password: a${env:tiger9"},
		{source: "password: {tiger9: 1}"},
		{source: "password: \"tiger9"},
		{source: "password=tiger9"},
		{source: "password：tiger9"},
		{source: "password:tiger9: x"},
		{source: "passwd: tiger9"},
		{source: "port: 1\n password=tiger9"},
		{source: "slot.name: s\n password=tiger9"},
		{source: "tables: a.b\n password=tiger9"},
		{source: "tables: a.${env:WALROCK_TEST_SECRET}"},
		{source: "hostname: postgres://u:tiger9@pg"},
		{source: "debezium.column.mask.hash.MD9.with.salt.tiger9: a"},
		{source: "debezium.column.mask.hash.MD5.with.slat.tiger9: a"},
		{source: "debezium.column.mask.hsh.MD5.with.salt.tiger9: a"},
		{sink: "jdbc-url: jdbc:mysql://u:tiger9@fe:x"},
		{sink: "jdbc-url: jdbc:mysql://u:1/tiger9@fe:1"},
		{sink: "jdbc-url: jdbc:mysql://u:1?tiger9@fe:1"},
		{sink: "jdbc-url: jdbc:mysql://fe?password=<tiger9>"},
		{sink: "load-url: http://u:tiger9@fe:8030"},
	} {
		if got := problemsOf(t, f.String()).Error(); strings.Contains(got, canary) {
			t.Errorf("%+v leaks: %s", f.source+f.sink, got)
		}
	}
	if got := problemsOf(t, "source: {password: a,tiger9}").Error(); strings.Contains(got, canary) {
		t.Errorf("a flow map leaks: %s", got)
	}
}
