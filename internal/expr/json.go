package expr

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"walrock/internal/change"
)

// maxJSONDepth bounds rewriting, which reads each level's text once more.
const maxJSONDepth = 100

var (
	errNotJSON = fmt.Errorf("the text is not JSON, has a key twice, or nests more than %d deep", maxJSONDepth)
	errNullKey = errors.New("a key of the map is NULL")
)

// variantText is a JSON string without its quotes, NULL for a JSON null, and any other JSON as it is.
func (c *compiler) variantText(t *term) *term {
	return c.build(textType, []*term{t}, func(dst []byte, in []*value) ([]byte, error) {
		switch parsed := gjson.ParseBytes(in[0].text); parsed.Type {
		case gjson.Null:
			return nil, errNull
		case gjson.String:
			grown := append(dst, parsed.Str...)
			return grown, unless(isText(grown[len(dst):]), errNotText)
		default:
			return append(dst, in[0].text...), nil
		}
	})
}

func parseJSON(failure error) func(*compiler, []*term) *term {
	return func(c *compiler, args []*term) *term {
		c.depart(departsJSONText)
		args = []*term{args[0], optional(args, 1, literal(boolType, falseValue))}
		return c.build(variantType, args, func(dst []byte, in []*value) ([]byte, error) {
			if len(in[0].text) == 0 {
				return nil, errNull
			}
			if !json.Valid(in[0].text) {
				return nil, failure
			}
			dst, ok := appendCompact(dst, gjson.ParseBytes(in[0].text), isTrue(in[1]), maxJSONDepth)
			return dst, unless(ok, failure)
		})
	}
}

// appendCompact writes valid JSON with no spaces and each key once, with its last value.
func appendCompact(dst []byte, node gjson.Result, repeats bool, depth int) (_ []byte, ok bool) {
	if node.Type != gjson.JSON {
		return append(dst, node.Raw...), true
	}
	if depth == 0 {
		return dst, false
	}
	var keys, members []gjson.Result
	places, isObject := map[string]int{}, node.IsObject()
	ok = true
	node.ForEach(func(key, member gjson.Result) bool {
		if place, seen := places[key.Str]; seen && isObject {
			members[place], ok = member, repeats
		} else {
			places[key.Str] = len(members)
			keys, members = append(keys, key), append(members, member)
		}
		return ok
	})
	brackets := "[]"
	if isObject {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for i := 0; ok && i < len(members); i++ {
		if i > 0 {
			dst = append(dst, ',')
		}
		if isObject {
			dst = append(append(dst, keys[i].Raw...), ':')
		}
		dst, ok = appendCompact(dst, members[i], repeats, depth-1)
	}
	return append(dst, brackets[1]), ok
}

// jsonItem takes an array's element by its place, from 1, or an object's member by its key.
func (c *compiler) jsonItem(whole, index *term) *term {
	byPlace := isInteger(index.typ)
	if !byPlace {
		index = c.convert(index, textType)
	}
	return c.build(variantType, []*term{whole, index}, func(dst []byte, in []*value) ([]byte, error) {
		var found gjson.Result
		if node := gjson.ParseBytes(in[0].text); byPlace && node.IsArray() || !byPlace && node.IsObject() {
			var place int64
			node.ForEach(func(key, member gjson.Result) bool {
				if place++; byPlace && place == in[1].whole || !byPlace && key.Str == string(in[1].text) {
					found = member
				}
				return true
			})
		}
		return append(dst, found.Raw...), unless(found.Type != gjson.Null, errNull)
	})
}

func (c *compiler) countKeys(object *term) *term {
	return c.unary(int32Type, object, func(out, in *value) error {
		out.whole = int64(len(gjson.ParseBytes(in.text).Map()))
		return nil
	})
}

// object is a MAP or a ROW as a whole value. StarRocks gets it as JSON.
func (c *compiler) object(keys, members []*term) *term {
	var args []*term
	for i, key := range keys {
		args = append(args, c.json(c.convert(key, textType)), c.json(members[i]))
	}
	m := c.machine
	return c.buildWithNulls(variantType, args, func(dst []byte, in []*value) ([]byte, error) {
		start := len(dst)
		for pair := range slices.Chunk(in, 2) {
			switch dst = append(dst, ','); {
			case pair[0] == nil:
				return nil, errNullKey
			case len(dst) > m.limit:
				return nil, errTooLong
			case pair[1] == nil:
				dst = append(append(dst, pair[0].text...), ":null"...)
			default:
				dst = append(append(append(dst, pair[0].text...), ':'), pair[1].text...)
			}
		}
		dst[start] = '{'
		dst, ok := appendCompact(dst[:start], gjson.ParseBytes(append(dst, '}')[start:]), true, maxJSONDepth)
		return dst, unless(ok, errNotJSON)
	})
}

// json spells any value as JSON.
func (c *compiler) json(t *term) *term {
	switch {
	case t.typ.Kind == change.JSON:
		return t
	case t.typ.Kind == change.Bool:
		return c.text(t)
	case t.typ.Elem != nil:
		return c.jsonArray(t)
	}
	number := isNumber(t.typ)
	return c.spell(c.output(t), func(dst []byte, v *value) []byte {
		if number && !bytes.ContainsAny(v.text, "NI") { // NaN and Infinity are strings
			return append(dst, v.text...)
		}
		return gjson.AppendJSONString(dst, string(v.text))
	})
}

func (c *compiler) jsonArray(array *term) *term {
	present, read := new(value), readerOf(*array.typ.Elem)
	spelled := c.json(&term{typ: *array.typ.Elem, eval: func() *value { return present }})
	m := c.machine
	var list []byte // apart from the machine's text, to which each element is appended first
	return c.walk(variantType, []*term{array}, func(out *value, it *items, _ []*value) error {
		for list = append(list[:0], '['); it.next(); {
			if len(list) > 1 {
				list = append(list, ',')
			}
			if it.text == nil {
				list = append(list, "null"...)
			} else if !read(present, it.text) {
				return errMalformed
			} else if v := spelled.eval(); v != nil {
				list = append(list, v.text...)
			}
		}
		return m.keep(out, append(append(m.text, list...), ']'))
	})
}
