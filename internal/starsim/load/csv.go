package load

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"walrock/internal/starsim/value"
)

// csvFormats maps each format that means CSV to its codec.
var csvFormats = map[string]string{"csv": "", "gzip": "gzip", "bzip2": "bzip2", "lz4": "lz4_frame", "zstd": "zstd"}

// delimiter reads a header that holds text, or bytes written as \x01.
func (s *stream) delimiter(name, otherwise string) string {
	text := cmp.Or(s.header.Get(name), otherwise)
	if raw, err := hex.DecodeString(strings.ReplaceAll(text, `\x`, "")); err == nil && strings.HasPrefix(text, `\x`) {
		return string(raw)
	}
	return strings.NewReplacer(`\t`, "\t", `\n`, "\n", `\r`, "\r").Replace(text)
}

// csvDialect is how a body is cut up. enclose and escape are one byte, or empty.
type csvDialect struct{ column, row, enclose, escape string }

// cutRecord takes one record off the text, and removes its quotes and escapes.
func (d csvDialect) cutRecord(text string) (fields []string, rest string) {
	var field []byte
	enclosed := false
	skip := func(mark string) bool {
		var found bool
		text, found = strings.CutPrefix(text, mark)
		return found && mark != ""
	}
	for text != "" && (enclosed || !skip(d.row)) {
		switch {
		case enclosed && skip(d.enclose+d.enclose):
			field = append(field, d.enclose...)
		case (enclosed || len(field) == 0) && skip(d.enclose):
			enclosed = !enclosed
		case !enclosed && skip(d.column):
			fields, field = append(fields, string(field)), field[:0]
		default:
			if skip(d.escape); text != "" {
				field, text = append(field, text[0]), text[1:]
			}
		}
	}
	return append(fields, string(field)), text
}

func (s *stream) convertCSV(text string) error {
	firstByte := func(name string) string { return s.header.Get(name)[:min(1, len(s.header.Get(name)))] }
	dialect := csvDialect{s.delimiter("column_separator", "\t"), s.delimiter("row_delimiter", "\n"), firstByte("enclose"), firstByte("escape")}
	for text != "" {
		fields, rest := dialect.cutRecord(text)
		line := strings.TrimSuffix(text[:len(text)-len(rest)], dialect.row)
		if text = rest; line == "" {
			continue // so a lone empty value vanishes
		}
		if s.batch == nil {
			s.total++
		} else if err := s.finishRow(line, s.readRecord(line, fields)); err != nil {
			return err
		}
	}
	return nil
}

func (s *stream) readRecord(line string, texts []string) error {
	if len(texts) != len(s.fields) {
		return fmt.Errorf("Target column count: %d doesn't match source value column count: %d", len(s.fields), len(texts))
	} else if !utf8.ValidString(line) {
		return errors.New("Invalid UTF-8 row")
	}
	for i, text := range texts {
		f := s.fields[i]
		if text == `\N` { // tested after quotes and escapes are gone, so this text cannot be loaded
			continue
		}
		if raw, err := base64.StdEncoding.DecodeString(text); err == nil && f.typ.Kind == value.Binary {
			text = string(raw)
		}
		if s.values[i] = value.Parse(f.typ, text); !s.values[i].Valid || !f.typ.Fits(s.values[i].Text) {
			if s.values[i] = (value.Cell{}); s.strict {
				return fmt.Errorf("Value '%s' is out of range. The type of '%s' is %s", text, f.name, f.typ)
			}
		}
	}
	return nil
}
