package expr

import "github.com/tidwall/gjson"

// variantText is a JSON string without its quotes, NULL for a JSON null, and any other JSON as it is.
func (c *compiler) variantText(t *term) *term {
	return c.build(textType, []*term{t}, func(dst []byte, in []*value) ([]byte, error) {
		switch parsed := gjson.ParseBytes(in[0].text); parsed.Type {
		case gjson.Null:
			return nil, errNull
		case gjson.String:
			return append(dst, parsed.Str...), nil
		default:
			return append(dst, in[0].text...), nil
		}
	})
}
