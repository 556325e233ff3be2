package e2e

import (
	"crypto/tls"
	"fmt"
	"path/filepath"
	"testing"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
	"walrock/internal/testbed/pgtest"
)

func bedWithEncoding(t *testing.T, encoding string) *testbed.Bed {
	bed := testbed.New(t, testbed.Options{})
	for _, statement := range []string{
		"ALTER DATABASE ${db} RENAME TO ${db}_unused",
		"CREATE DATABASE ${db} TEMPLATE template0 ENCODING " + encoding,
	} {
		bed.Must(bed.Postgres.Exec(t.Context(), "postgres", bed.Expand(statement)))
	}
	bed.Exec("SET client_encoding = UTF8;")
	return bed
}

func TestShapeEncodings(t *testing.T) {
	t.Parallel()
	for encoding, word := range map[string]string{"LATIN1": "éÿß", "EUC_CN": "名字表", "SQL_ASCII": "é名字"} {
		t.Run(encoding, func(t *testing.T) {
			t.Parallel()
			bed := bedWithEncoding(t, encoding)
			bed.Exec(fmt.Sprintf(`
				CREATE TABLE t (id text PRIMARY KEY, "%[1]s" text[], doc json, body text);
				INSERT INTO t SELECT '%[1]s', '{%[1]s}', '{"%[1]s": 1}', string_agg(md5(g::text), '%[1]s') FROM generate_series(1, 500) g;`, word))
			bed.Start()
			bed.Equal()
			// The large value is read back by a key that is not ASCII.
			bed.Exec(fmt.Sprintf(`ALTER TABLE t ADD added text DEFAULT '%s';
				UPDATE t SET id = id || id;`, word))
			bed.Equal()
			bed.SinkReturns("SELECT id, added FROM t", word+word+" | "+word)
			bed.Stop()
		})
	}
}

func TestShapeInvalidBytesAreSetAside(t *testing.T) {
	t.Parallel()
	bed := bedWithEncoding(t, "SQL_ASCII")
	bed.Exec(`CREATE TABLE t (id text PRIMARY KEY, note text);
		INSERT INTO t VALUES ('copied', E'\xff'), (E'key \xfe', 'x'), (E'key \xfd', 'x');`)
	bed.Start()
	bed.State("public.t", testbed.Differs, "3 rows are set aside", "UTF-8")
	bed.Exec(`INSERT INTO t VALUES ('streamed', E'\xe9'), ('fine', 'é');`)
	bed.State("public.t", testbed.Differs, "4 rows are set aside")
	bed.SinkReturns("SELECT * FROM t", "fine | é")

	// The keys of those rows survive in the state.
	bed.Stop()
	bed.Start()
	bed.Exec(`UPDATE t SET note = 'mended';
		DELETE FROM t WHERE id = E'key \xfe';`)
	bed.State("public.t", testbed.Differs, "1 row is set aside")
	bed.Exec(`UPDATE t SET id = 'mended' WHERE id LIKE 'key%';`)
	bed.State("public.t", testbed.Live)
	bed.Equal()
	bed.Stop()
}

func TestShapeTLS(t *testing.T) {
	t.Parallel()
	// Each server has a certificate of its own, so either can play the wrong authority for the other.
	sinkCert := pgtest.New(t, pgtest.Options{TLS: true}).CertFile()
	pair, err := tls.LoadX509KeyPair(sinkCert, filepath.Join(filepath.Dir(sinkCert), "server.key"))
	if err != nil {
		t.Fatal(err)
	}
	bed := testbed.New(t, testbed.Options{
		Server:    &pgtest.Options{TLS: true},
		Simulator: &starsim.Options{TLS: &tls.Config{Certificates: []tls.Certificate{pair}}},
	})
	sourceCert := bed.Postgres.CertFile()
	trust := func(forSource, forSink string) {
		bed.Configure(fmt.Sprintf(`
source: {debezium.database.sslmode: verify-full, debezium.database.sslrootcert: %q}
sink: {load-url: "https://%s", jdbc-url: "jdbc:mysql://%s?sslMode=VERIFY_IDENTITY", walrock.ssl-root-cert: %q}`,
			forSource, bed.LoadAddr, bed.QueryAddr, forSink))
	}
	bed.Exec(tableToMigrate)
	for _, wrong := range []string{sourceCert, sinkCert} {
		trust(wrong, wrong)
		bed.Start()
		bed.Logs("certificate")
		bed.Kill()
	}
	bed.SinkReturns("SHOW TABLES")

	trust(sourceCert, sinkCert)
	bed.Start()
	bed.Equal()
	bed.Exec("DELETE FROM t WHERE id = 1;")
	bed.Equal()
	bed.Stop()
}
