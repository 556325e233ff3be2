package convert

import "walrock/internal/change"

func (c column) toBoolean() conversion {
	if c.from.Kind == change.Bool || isBits(c.from) || isInteger(valueType(c.from, Options{})) {
		return conversion{name: "boolean", encode: boolEncoder("true", "false")}
	}
	return conversion{}
}

func boolEncoder(yes, no string) func(dst, v []byte) ([]byte, error) {
	return func(dst, v []byte) ([]byte, error) {
		switch string(v) {
		case "t", "1":
			return append(dst, yes...), nil
		case "f", "0":
			return append(dst, no...), nil
		}
		return dst, errNotBoolean
	}
}

// appendBoolDigit turns the JSON true or false into the digit that StarRocks prints.
func appendBoolDigit(dst, value []byte) []byte {
	if string(value) == "true" {
		return append(dst, '1')
	}
	return append(dst, '0')
}
