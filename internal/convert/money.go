package convert

import (
	"bytes"
	"slices"
	"strconv"
)

// moneyDigits is the currency's digits after the point, as the user stated them.
func (c column) moneyDigits() int {
	if c.MoneyDigits == nil {
		return 2
	}
	return *c.MoneyDigits
}

func (c column) moneyName(as string) string {
	return "money with " + strconv.Itoa(c.moneyDigits()) + " digits as " + as
}

// moneyAsNumber rewrites an amount as a plain decimal. Symbols and separators
// follow lc_monetary, so the point is told by the digits after it: no locale
// ends an amount with a group of two. Other currencies need MoneyDigits.
func (c column) moneyAsNumber() rewrite {
	stated := c.moneyDigits()
	return func(dst, v []byte) ([]byte, error) {
		out := dst
		if bytes.ContainsAny(v, "-(") {
			out = append(out, '-')
		}
		start, lastGroup := len(out), 0
		for i, b := range v {
			if isDigit(b) {
				if i == 0 || !isDigit(v[i-1]) {
					lastGroup = len(out)
				}
				out = append(out, b)
			}
		}
		switch tail := len(out) - lastGroup; {
		case len(out) == start:
			return dst, errMalformed
		case lastGroup == start:
			return out, nil
		case tail == 2 || tail == stated:
			return slices.Insert(out, lastGroup, '.'), nil
		case stated == 0:
			return out, nil
		}
		return dst, errMoney
	}
}

// moneyAsText is the amount as Debezium's string mode has it: 19.9, or 20.0.
func (c column) moneyAsText() rewrite {
	asNumber := c.moneyAsNumber()
	return func(dst, v []byte) ([]byte, error) {
		out, err := asNumber(dst, v)
		if err != nil {
			return dst, err
		}
		return trimToOneDigit(out, len(dst)), nil
	}
}

// trimToOneDigit leaves the number at buf[start:] the shortest fraction that is not empty.
func trimToOneDigit(buf []byte, start int) []byte {
	number := trimFraction(buf[start:])
	buf = buf[:start+len(number)]
	if bytes.IndexByte(number, '.') < 0 {
		return append(buf, ".0"...)
	}
	return buf
}
