package load

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"walrock/internal/starsim/value"
)

var errMalformed = errors.New("Failed to iterate document stream as object. error: The JSON document has an improper structure")

// convertJSON reads arrays of rows, or rows one after another. In the second form an incomplete
// last row is dropped with no error.
func (s *stream) convertJSON(text string, incomplete bool) error {
	var err error
	add := func(_, row gjson.Result) bool {
		if err = errMalformed; row.IsObject() {
			err = s.finishRow(row.Raw, s.readObject(row))
		}
		return err == nil
	}
	for text = strings.TrimLeft(text, whiteSpace); text != "" && err == nil; text = strings.TrimLeft(text, whiteSpace) {
		document := gjson.Get(text, "..0")
		if document.Type != gjson.JSON || !strings.HasPrefix(text, document.Raw) {
			return errMalformed
		}
		switch text = text[len(document.Raw):]; {
		case incomplete && text == "":
		case !gjson.Valid(document.Raw) || document.IsArray() != s.stripArray:
			return errMalformed
		case s.stripArray:
			document.ForEach(add)
		default:
			add(document, document)
		}
	}
	return err
}

// readObject matches keys with their case. Of a repeated key the first wins.
func (s *stream) readObject(row gjson.Result) (bad error) {
	clear(s.seen)
	row.ForEach(func(key, v gjson.Result) bool {
		i, known := s.byName[key.Str]
		if !known || s.seen[i] {
			return true
		}
		var err error
		f := &s.fields[i]
		s.seen[i] = true
		if s.values[i], err = value.FromJSON(f.typ, v); err != nil && s.strict {
			bad = fmt.Errorf("%w, column=%s", err, f.name)
		}
		return bad == nil
	})
	return bad
}
