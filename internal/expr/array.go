package expr

import (
	"bytes"
	"errors"

	"walrock/internal/change"
)

var (
	errDimensions = errors.New("the array has more than one dimension")
	errManyItems  = errors.New("the array has more than one element")
)

func arrayOf(elem change.Type) change.Type { return change.Type{Kind: change.Array, Elem: &elem} }

// appendElement writes element i of an array, quoting it where PostgreSQL would.
func appendElement(dst []byte, i int, text []byte, isNull bool) []byte {
	if i > 0 {
		dst = append(dst, ',')
	}
	switch {
	case isNull:
		return append(dst, "NULL"...)
	case len(text) > 0 && !bytes.ContainsAny(text, "{},\"\\ \t\n\r\v\f") && !bytes.EqualFold(text, []byte("NULL")):
		return append(dst, text...)
	}
	dst = append(dst, '"')
	for _, b := range text {
		if b == '"' || b == '\\' {
			dst = append(dst, '\\')
		}
		dst = append(dst, b)
	}
	return append(dst, '"')
}

// items walks the text of an array, or of an hstore.
type items struct {
	rest      []byte
	delimiter byte
	unquoted  []byte
	text      []byte // of the present item, until the next; nil for NULL
}

// open starts on an array. As in Flink, it is counted from 1 whatever its bounds.
func (it *items) open(array []byte) error {
	start := bytes.IndexByte(array, '{')
	if start < 0 || array[len(array)-1] != '}' {
		return errMalformed
	}
	it.rest = array[start+1 : len(array)-1]
	return unless(!bytes.HasPrefix(it.rest, []byte("{")), errDimensions)
}

func (it *items) next() bool {
	if len(it.rest) == 0 {
		return false
	}
	if it.rest[0] != '"' {
		if it.text, it.rest, _ = bytes.Cut(it.rest, []byte{it.delimiter}); string(it.text) == "NULL" {
			it.text = nil
		}
		return true
	}
	it.unquoted = append(it.unquoted[:0], 0)[:0] // never nil
	at := 1
	for ; at < len(it.rest) && it.rest[at] != '"'; at++ {
		if it.rest[at] == '\\' && at+1 < len(it.rest) {
			at++
		}
		it.unquoted = append(it.unquoted, it.rest[at])
	}
	it.text, it.rest = it.unquoted, it.rest[min(at+len(`",`), len(it.rest)):]
	return true
}

// walk is strict for a function of an array, which is its first argument.
func (c *compiler) walk(typ change.Type, args []*term, op func(out *value, it *items, in []*value) error) *term {
	it := &items{delimiter: delimiter(args[0].typ)}
	return c.strict(typ, args, func(out *value, in []*value) error {
		if err := it.open(in[0].text); err != nil {
			return err
		}
		return op(out, it, in)
	})
}

func decodeItem(out *value, read reader, text []byte) error {
	if text == nil {
		return errNull
	}
	return unless(read(out, text), errMalformed)
}

func (c *compiler) arrayItem(array, index *term) *term {
	read := readerOf(*array.typ.Elem)
	return c.walk(*array.typ.Elem, []*term{array, index}, func(out *value, it *items, in []*value) error {
		for i := int64(1); it.next(); i++ {
			if i == in[1].whole {
				return decodeItem(out, read, it.text)
			}
		}
		return errNull
	})
}

func (c *compiler) element(args []*term) *term {
	read := readerOf(*args[0].typ.Elem)
	return c.walk(*args[0].typ.Elem, args, func(out *value, it *items, _ []*value) error {
		switch {
		case !it.next():
			return errNull
		case len(it.rest) > 0:
			return errManyItems
		}
		return decodeItem(out, read, it.text)
	})
}

func (c *compiler) cardinality(args []*term) *term {
	return c.walk(int32Type, args, func(out *value, it *items, _ []*value) error {
		for out.whole = 0; it.next(); {
			out.whole++
		}
		return nil
	})
}

func (c *compiler) arrayPosition(args []*term) *term {
	present, read := new(value), readerOf(*args[0].typ.Elem)
	item, sought := c.alike(&term{typ: *args[0].typ.Elem, eval: func() *value { return present }}, args[1])
	order := ordering(item.typ)
	return c.walk(int32Type, []*term{args[0], sought}, func(out *value, it *items, in []*value) error {
		for out.whole = 1; it.next(); out.whole++ {
			if it.text == nil {
				continue
			}
			if !read(present, it.text) {
				return errMalformed
			}
			if v := item.eval(); v != nil && order(v, in[1]) == 0 {
				return nil
			}
		}
		out.whole = 0
		return nil
	})
}

func (c *compiler) arrayContains(args []*term) *term {
	return c.compare(">", c.arrayPosition(args), intLiteral(0))
}

func (c *compiler) array(elements []*term) *term {
	elements = c.unify(elements)
	elem := elements[0].typ
	switch elem.Kind {
	case change.Array:
		return c.refuse("an array cannot hold arrays")
	case untyped:
		elem = textType
	}
	for i, element := range elements {
		elements[i] = c.output(element)
	}
	m := c.machine
	return c.buildWithNulls(arrayOf(elem), elements, func(dst []byte, in []*value) ([]byte, error) {
		dst = append(dst, '{')
		for i, v := range in {
			if v == nil {
				dst = appendElement(dst, i, nil, true)
			} else if len(dst) <= m.limit {
				dst = appendElement(dst, i, v.text, false)
			}
		}
		return append(dst, '}'), nil
	})
}

// hstoreItem looks a key up in text such as "a"=>"1", "b"=>NULL.
func (c *compiler) hstoreItem(store, key *term) *term {
	it := &items{delimiter: ','}
	return c.binary(textType, store, key, func(out, store, key *value) error {
		for it.rest = store.text; it.next(); it.rest = bytes.TrimPrefix(it.rest, []byte(" ")) {
			found := bytes.Equal(it.text, key.text)
			if it.rest = bytes.TrimPrefix(it.rest, []byte(">")); it.next() && found {
				out.text = it.text
				return unless(it.text != nil, errNull)
			}
		}
		return errNull
	})
}
