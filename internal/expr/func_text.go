package expr

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"slices"
	"unicode/utf8"
	"uuid"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/transform"

	"walrock/internal/change"
)

var (
	errNotBase64 = errors.New("the text is not base64")
	errNotText   = errors.New("the result is not UTF-8 text, or has a zero byte")
)

func (c *compiler) uuid([]*term) *term {
	c.volatile = true
	return c.build(textType, []*term{varying()}, func(dst []byte, _ []*value) ([]byte, error) {
		return uuid.NewV4().AppendText(dst)
	})
}

func (c *compiler) upper(args []*term) *term {
	return c.changeCase(args[0], 'a', cases.Upper(language.Und))
}

func (c *compiler) lower(args []*term) *term {
	return c.changeCase(args[0], 'A', cases.Lower(language.Und))
}

// changeCase turns the 26 letters from first on by itself, and leaves text with other letters to the caser.
func (c *compiler) changeCase(t *term, first byte, caser transform.Transformer) *term {
	m := c.machine
	return c.unary(textType, t, func(out, in *value) error {
		grown := append(m.text, in.text...)
		text := grown[len(m.text):]
		for i, b := range text {
			if b-first < 26 {
				text[i] = b ^ ('a' - 'A')
			} else if b >= utf8.RuneSelf {
				var err error
				if grown, _, err = transform.Append(caser, grown[:len(m.text)], in.text); err != nil {
					return errNotText
				}
				break
			}
		}
		return m.keep(out, grown)
	})
}

func (c *compiler) concat(args []*term) *term {
	if slices.ContainsFunc(args, func(t *term) bool { return t.known() == nil }) {
		c.depart(departsConcat)
	}
	m := c.machine
	return c.build(textType, args, func(dst []byte, in []*value) ([]byte, error) {
		for _, piece := range in {
			if dst = append(dst, piece.text...); len(dst) > m.limit {
				return nil, errTooLong
			}
		}
		return dst, nil
	})
}

func (c *compiler) concatWith(args []*term) *term {
	m := c.machine
	return c.buildWithNulls(textType, args, func(dst []byte, in []*value) ([]byte, error) {
		if in[0] == nil {
			return nil, errNull
		}
		var separator []byte
		for _, piece := range in[1:] {
			if piece != nil && len(dst) <= m.limit {
				dst, separator = append(append(dst, separator...), piece.text...), in[0].text
			}
		}
		return dst, nil
	})
}

func (m *machine) appendRepeated(dst, piece []byte, count int64) ([]byte, error) {
	if len(piece) == 0 || count <= 0 {
		return dst, nil
	}
	if count > int64((m.limit-len(dst))/len(piece)) {
		return nil, errTooLong
	}
	dst = slices.Grow(dst, int(count)*len(piece))
	for range count {
		dst = append(dst, piece...)
	}
	return dst, nil
}

func (c *compiler) repeat(args []*term) *term {
	m := c.machine
	return c.build(textType, args, func(dst []byte, in []*value) ([]byte, error) {
		return m.appendRepeated(dst, in[0].text, in[1].whole)
	})
}

func pad(where side) func(*compiler, []*term) *term {
	return func(c *compiler, args []*term) *term {
		m := c.machine
		return c.build(textType, args, func(dst []byte, in []*value) ([]byte, error) {
			length, filler := in[1].whole, in[2].text
			if length < 0 || len(filler) == 0 {
				return nil, errNull
			}
			text := take(in[0].text, length)
			missing, each := length-runeCount(text), runeCount(filler)
			if each == 0 { // bytes that start no character
				return nil, errNotText
			}
			if where == trailing {
				dst, text = append(dst, text...), nil
			}
			dst, err := m.appendRepeated(dst, filler, missing/each)
			return append(append(dst, take(filler, missing%each)...), text...), err
		})
	}
}

func (c *compiler) replace(args []*term) *term {
	m := c.machine
	return c.build(textType, args, func(dst []byte, in []*value) ([]byte, error) {
		text, from, to := in[0].text, in[1].text, in[2].text
		for len(from) > 0 && len(dst) <= m.limit {
			before, after, found := bytes.Cut(text, from)
			if !found {
				break
			}
			dst, text = append(append(dst, before...), to...), after
		}
		return append(dst, text...), nil
	})
}

func (c *compiler) overlay(args []*term) *term {
	return c.build(textType, args, func(dst []byte, in []*value) ([]byte, error) {
		text, insert, start := in[0].text, in[1].text, in[2].whole
		if start < 1 || start > runeCount(text) {
			return append(dst, text...), nil
		}
		length := runeCount(insert)
		if len(in) > 3 {
			length = in[3].whole
		}
		head := take(text, start-1)
		return append(append(append(dst, head...), insert...), drop(text[len(head):], length)...), nil
	})
}

// hexDigits is a Bytes value without its \x.
func hexDigits(text []byte) []byte { return bytes.TrimPrefix(text, []byte(`\x`)) }

func (c *compiler) toBase64(args []*term) *term {
	binary := args[0].typ.Kind == change.Bytes
	var raw []byte
	return c.build(textType, []*term{c.convert(args[0], textType)}, func(dst []byte, in []*value) (_ []byte, err error) {
		if !binary {
			return base64.StdEncoding.AppendEncode(dst, in[0].text), nil
		}
		raw, err = hex.AppendDecode(raw[:0], hexDigits(in[0].text))
		return base64.StdEncoding.AppendEncode(dst, raw), unless(err == nil, errMalformed)
	})
}

func fromBase64(result change.Type) func(*compiler, []*term) *term {
	return func(c *compiler, args []*term) *term {
		var raw []byte
		return c.build(result, args, func(dst []byte, in []*value) (_ []byte, err error) {
			raw, err = base64.RawStdEncoding.AppendDecode(raw[:0], bytes.TrimRight(in[0].text, "=\r\n"))
			switch {
			case err != nil:
				return nil, errNotBase64
			case result.Kind == change.Bytes:
				return appendBytes(dst, raw), nil
			}
			return append(dst, raw...), unless(isText(raw), errNotText)
		})
	}
}

// isText reports whether PostgreSQL could hold the bytes as text.
func isText(raw []byte) bool { return utf8.Valid(raw) && bytes.IndexByte(raw, 0) < 0 }
