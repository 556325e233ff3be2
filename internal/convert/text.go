package convert

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"unicode/utf8"

	"walrock/internal/change"
)

// form is a way to spell a value in a string column. With no rewrite it is PostgreSQL's text.
type form struct {
	name    string
	rewrite rewrite
	lossy   bool
}

func (c column) toString() conversion { return c.spelled(c.stringForm()) }

// toBinary fills a VARBINARY as Flink CDC does, with text that nothing decodes.
func (c column) toBinary() conversion {
	switch {
	case c.from.Kind == change.Bytes:
		return c.toString()
	case isBits(c.from):
		return c.spelled(form{name: "bits in base64", rewrite: appendPackedBits})
	}
	return conversion{}
}

func (c column) spelled(f form) conversion {
	if f.rewrite == nil {
		return conversion{name: f.name, encode: stringEncoder(capacity(c.to), c.key, c.Truncate && c.from.Kind == change.Text)}
	}
	return conversion{f.name, through(f.rewrite, stringEncoder(capacity(c.to), c.key, false)), f.lossy}
}

func (c column) stringForm() form {
	switch from := c.from; {
	case from.Kind == change.Bool:
		return form{name: "boolean word", rewrite: boolEncoder("true", "false")}
	case from.Kind == change.Bytes && c.Binary == BinaryHex:
		return form{name: "hex", rewrite: appendHex}
	case from.Kind == change.Bytes:
		return form{name: "base64", rewrite: appendBase64}
	case from.Kind == change.Time:
		return c.timeForm()
	case isInterval(from) && c.Interval == IntervalISO:
		return form{name: "ISO interval", rewrite: appendISOInterval}
	case isMoney(from) && c.Decimal == DecimalString:
		return form{name: c.moneyName("text"), rewrite: c.moneyAsText()}
	case c.Flink && from.Name == "hstore":
		return form{name: "hstore as JSON", rewrite: appendHstore}
	case c.Flink && from.Name == "point":
		return form{name: "point as JSON", rewrite: appendPoint}
	case c.key:
		return c.keyForm()
	}
	return form{name: "text"}
}

// keyForm gives numbers that PostgreSQL takes for one key one spelling.
func (c column) keyForm() form {
	switch from := c.from; {
	case from.Kind == change.Float32, from.Kind == change.Float64:
		return form{name: "float key", rewrite: func(dst, v []byte) ([]byte, error) {
			if string(v) == "-0" {
				v = v[1:]
			}
			return append(dst, v...), nil
		}}
	case c.Flink && isMoney(from):
		return form{name: c.moneyName("padded text"), rewrite: c.moneyAsNumber()}
	case from.Kind != change.Decimal, c.Flink && c.Decimal == DecimalString:
	case from.Precision == 0:
		return form{name: "trimmed number", rewrite: func(dst, v []byte) ([]byte, error) {
			return append(dst, trimFraction(v)...), nil
		}}
	case c.Flink && from.Scale > javaPlainZeros:
		return form{name: "Java decimal", rewrite: appendJavaDecimal}
	}
	return form{name: "text"}
}

func stringEncoder(limit int, key, truncate bool) Encoder {
	tooLong := &Misfit{
		Reason: fmt.Sprintf("the value is longer than the column's %d bytes", limit),
		Fix:    "shorten the value, widen the StarRocks column, or set " + setTruncate + " (for text) or " + setNull,
	}
	if key {
		tooLong.Fix = fixKey
	}
	return func(dst []byte, v change.Value) (out []byte, err error) {
		if len(v) > limit {
			if !truncate {
				return dst, tooLong
			}
			end := limit
			for end > max(limit-utf8.UTFMax, 0) && !utf8.RuneStart(v[end]) {
				end--
			}
			v, err = v[:end], ErrAltered
		}
		if isPlainASCII(v) {
			return appendPlain(dst, v), err
		}
		if !utf8.Valid(v) {
			return dst, errEncoding
		}
		return appendString(dst, v), err
	}
}

func appendHex(dst, v []byte) ([]byte, error) {
	digits, ok := bytes.CutPrefix(v, []byte(`\x`))
	if !ok {
		return dst, errMalformed
	}
	return append(dst, digits...), nil
}

func appendBase64(dst, v []byte) ([]byte, error) {
	digits, ok := bytes.CutPrefix(v, []byte(`\x`))
	out, err := hex.AppendDecode(dst, digits)
	if !ok || err != nil {
		return dst, errMalformed
	}
	return tailToBase64(out, len(dst)), nil
}

// tailToBase64 replaces buf[start:] with its base64.
func tailToBase64(buf []byte, start int) []byte {
	end := len(buf)
	buf = base64.StdEncoding.AppendEncode(buf, buf[start:])
	return append(buf[:start], buf[end:]...)
}
