package expr

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"walrock/internal/change"
)

// side is an end of a text, or both.
type side int

const (
	leading side = 1 << iota
	trailing
)

var (
	sides             = map[string]side{"LEADING": leading, "TRAILING": trailing, "BOTH": leading | trailing}
	errNegativeLength = errors.New("the length is negative")
)

func runeCount(text []byte) int64 {
	if isASCII(text) {
		return int64(len(text))
	}
	var count int64
	for _, b := range text {
		if utf8.RuneStart(b) {
			count++
		}
	}
	return count
}

// take is the first count characters, or as many as there are.
func take(text []byte, count int64) []byte {
	if count >= int64(len(text)) {
		return text
	}
	for i, b := range text {
		if utf8.RuneStart(b) {
			if count <= 0 {
				return text[:i]
			}
			count--
		}
	}
	return text
}

func drop(text []byte, count int64) []byte { return text[len(take(text, count)):] }

func (c *compiler) charLength(args []*term) *term {
	c.depart(departsCodePoints)
	return c.unary(int32Type, args[0], func(out, in *value) error {
		out.whole = runeCount(in.text)
		return nil
	})
}

func (c *compiler) substring(args []*term) *term {
	c.depart(departsCodePoints)
	return c.strict(textType, []*term{args[0], args[1], optional(args, 2, unlimited())}, func(out *value, in []*value) error {
		text, start, length := in[0].text, in[1].whole, in[2].whole
		if start < 0 {
			if start += runeCount(text) + 1; start < 1 {
				text = nil
			}
		}
		out.text = take(drop(text, max(start, 1)-1), length)
		return unless(length >= 0, errNegativeLength)
	})
}

func (c *compiler) left(args []*term) *term {
	return c.binary(textType, args[0], args[1], func(out, in, count *value) error {
		out.text = take(in.text, count.whole)
		return nil
	})
}

func (c *compiler) right(args []*term) *term {
	return c.binary(textType, args[0], args[1], func(out, in, count *value) error {
		out.text = drop(in.text, runeCount(in.text)-max(count.whole, 0))
		return nil
	})
}

// trim has the text alone, or the text, the characters and the side.
func (c *compiler) trim(args []*term) *term {
	if len(args) == 1 {
		return c.unary(textType, args[0], func(out, in *value) error {
			out.text = trimBlank(in.text)
			return nil
		})
	}
	var where side
	if len(args) == 3 && args[2].known() != nil {
		where = sides[string(args[2].known().text)]
	}
	if where == 0 {
		return c.refuse("write TRIM(BOTH characters FROM text), or BTRIM(text, characters)")
	}
	c.depart(departsTrim)
	return strip(where)(c, args[:2])
}

func strip(where side) func(*compiler, []*term) *term {
	return func(c *compiler, args []*term) *term {
		characters := optional(args, 1, textLiteral(" "))
		cutset := prepared(c, characters, func(text string) (string, error) { return text, nil })
		return c.binary(textType, args[0], characters, func(out, in, characters *value) error {
			set, err := cutset(characters)
			if out.text = in.text; where&leading != 0 {
				out.text = bytes.TrimLeft(out.text, set)
			}
			if where&trailing != 0 {
				out.text = bytes.TrimRight(out.text, set)
			}
			return err
		})
	}
}

func (c *compiler) locate(args []*term) *term {
	return c.strict(int32Type, []*term{args[0], args[1], optional(args, 2, intLiteral(1))}, func(out *value, in []*value) error {
		text := in[1].text
		skipped := len(take(text, max(in[2].whole, 1)-1))
		out.whole = 0
		if at := bytes.Index(text[skipped:], in[0].text); at >= 0 {
			out.whole = runeCount(text[:skipped+at]) + 1
		}
		return nil
	})
}

func (c *compiler) instr(args []*term) *term { return c.locate([]*term{args[1], args[0]}) }

func hasAffix(where side) func(*compiler, []*term) *term {
	return func(c *compiler, args []*term) *term {
		typ, has := textType, bytes.HasPrefix
		if args[0].typ.Kind == change.Bytes || args[1].typ.Kind == change.Bytes {
			typ = bytesType
		}
		if where == trailing {
			has = bytes.HasSuffix
		}
		return c.binary(boolType, c.convert(args[0], typ), c.convert(args[1], typ), func(out, a, b *value) error {
			text, affix := a.text, b.text
			if typ.Kind == change.Bytes {
				text, affix = hexDigits(text), hexDigits(affix)
			}
			out.whole = truth(has(text, affix)).whole
			return nil
		})
	}
}
