package postgres

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"hash"

	"github.com/jackc/pgx/v5"
)

// A transcript has the queries of one read, each with a digest of its rows. If they give the
// same rows again, so would the read, and that is much cheaper to learn than what the rows say.
type transcript []exchange

type exchange struct {
	sql    string
	args   []any
	digest hash.Hash
}

// stillHolds makes the queries again, until one gives other rows.
func (t transcript) stillHolds(ctx context.Context, q querier) (bool, error) {
	again := &recorder{querier: q}
	for i, before := range t {
		rows, err := again.Query(ctx, before.sql, before.args...)
		if err != nil {
			return false, err
		}
		for rows.Next() { // it takes the digest
		}
		if err := rows.Err(); err != nil || !bytes.Equal(before.digest.Sum(nil), again.transcript[i].digest.Sum(nil)) {
			return false, err
		}
	}
	return true, nil
}

// recorder is a querier that makes a transcript. Its rows must be read to their end, and its arguments left as they are.
type recorder struct {
	querier    querier
	transcript transcript
}

func (r *recorder) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	rows, err := r.querier.Query(ctx, sql, args...)
	digest := sha256.New()
	r.transcript = append(r.transcript, exchange{sql, args, digest})
	return &digestedRows{Rows: rows, digest: digest}, err
}

type digestedRows struct {
	pgx.Rows
	digest hash.Hash
	row    []byte
}

func (r *digestedRows) Next() bool {
	if !r.Rows.Next() {
		return false
	}
	r.row = r.row[:0]
	for _, value := range r.RawValues() {
		size := int64(len(value))
		if value == nil {
			size = -1
		}
		r.row = append(binary.AppendVarint(r.row, size), value...)
	}
	r.digest.Write(r.row)
	return true
}
