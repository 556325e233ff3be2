// Package pgtest runs throwaway PostgreSQL servers, version 10 to 18, set up for logical replication.
//
// Most tests need one line, which gives a fresh database on a server that the whole test binary shares:
//
//	db := pgtest.NewDB(t)
//
// Roles and slots belong to the server, so on the shared one put db.Name in their names. A test that stops the server or
// changes its settings takes its own with [New]. Programs call [Start].
//
// The superuser is "postgres" and needs no password. Every other role does.
//
// The binaries come from the directory in WALROCK_PG_BIN, else from an installed PostgreSQL, else they are downloaded
// once. Under root the server runs as "nobody". A server and its files go when the process that started it ends,
// however it ends.
package pgtest
