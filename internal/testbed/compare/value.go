package compare

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
)

const datetimeLayout = "2006-01-02 15:04:05.999999"

// A column knows how its source type is spelled on each side. A value that does not parse keeps its text, and so
// shows up as a difference.
type column struct {
	name  string
	oid   uint32 // Of the base type; for an array, of the element's.
	array bool
	zone  *time.Location
}

// resolve looks through domains and one array.
func (c *column) resolve(ctx context.Context, conn *pgx.Conn, oid uint32) error {
	var base, element uint32
	err := conn.QueryRow(ctx, `SELECT typbasetype, CASE WHEN typinput = 'array_in'::regproc THEN typelem ELSE 0 END
		FROM pg_type WHERE oid = $1`, oid).Scan(&base, &element)
	switch {
	case err != nil:
		return err
	case base != 0:
		return c.resolve(ctx, conn, base)
	case element != 0 && !c.array:
		c.array = true
		return c.resolve(ctx, conn, element)
	}
	c.oid = oid
	return nil
}

func (c column) fromSource(text string) string {
	if c.array {
		return spellArray(text, parseSourceArray, column{oid: c.oid, zone: c.zone}.fromSource)
	}
	switch c.oid {
	case pgtype.BoolOID:
		text = map[string]string{"t": "1", "f": "0"}[text]
	case pgtype.ByteaOID:
		if raw, err := hex.DecodeString(strings.TrimPrefix(text, `\x`)); err == nil {
			text = base64.StdEncoding.EncodeToString(raw)
		}
	case pgtype.DateOID:
		text = cmp.Or(map[string]string{"infinity": "9999-12-31", "-infinity": "0000-01-01"}[text], text)
	case pgtype.TimestampOID, pgtype.TimestamptzOID:
		if instant, err := time.Parse(datetimeLayout+"-07", text); err == nil {
			text = instant.In(cmp.Or(c.zone, time.UTC)).Format(datetimeLayout)
		}
		text = cmp.Or(map[string]string{"infinity": "9999-12-31 23:59:59.999999", "-infinity": "0000-01-01 00:00:00"}[text], text)
	}
	return c.fromSink(text)
}

func (c column) fromSink(text string) string {
	if c.array {
		return spellArray(text, parseSinkArray, column{oid: c.oid}.fromSink)
	}
	switch c.oid {
	case pgtype.NumericOID:
		text = spellNumber(text)
	case pgtype.Float4OID:
		text = spellFloat(text, 32)
	case pgtype.Float8OID:
		text = spellFloat(text, 64)
	case pgtype.TimestampOID, pgtype.TimestamptzOID:
		if moment, err := time.Parse(datetimeLayout, text); err == nil {
			text = moment.Format(datetimeLayout)
		}
	case pgtype.JSONOID, pgtype.JSONBOID:
		text = spellJSON(text)
	case pgtype.BPCharOID:
		text = strings.TrimRight(text, " ") // Padding means nothing in PostgreSQL.
	}
	return strconv.Quote(text)
}

// spellNumber writes a decimal number exactly, with no exponent and no trailing zeros.
func spellNumber(text string) string {
	number, ok := new(big.Rat).SetString(text)
	if !ok {
		return text
	}
	digits, _ := number.FloatPrec()
	return number.FloatString(digits)
}

func spellFloat(text string, bits int) string {
	number, err := strconv.ParseFloat(text, bits)
	switch {
	case err != nil:
		return text
	case number == 0: // Either sign.
		return "0"
	}
	return strconv.FormatFloat(number, 'g', -1, bits)
}

// spellJSON sorts keys, keeps the last of a repeated key, and writes numbers exactly.
func spellJSON(text string) string {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var document any
	if !json.Valid([]byte(text)) || decoder.Decode(&document) != nil {
		return text
	}
	spelled, err := json.Marshal(respellNumbers(document))
	if err != nil {
		return text
	}
	return string(spelled)
}

func respellNumbers(node any) any {
	switch node := node.(type) {
	case json.Number:
		return json.Number(spellNumber(string(node)))
	case []any:
		for i, child := range node {
			node[i] = respellNumbers(child)
		}
	case map[string]any:
		for key, child := range node {
			node[key] = respellNumbers(child)
		}
	}
	return node
}
