package convert

// These step through text by index, for all of the package's readers.

func skipSpace(text []byte, i int) int {
	const spaces uint64 = 1<<' ' | 1<<'\n' | 1<<'\t' | 1<<'\r'
	for uint(i) < uint(len(text)) && text[i] <= ' ' && spaces>>(text[i]&63)&1 != 0 {
		i++
	}
	return i
}

// byteAt is text[i], or zero past the end.
func byteAt(text []byte, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// skipDigits returns the index of the first byte from i on that is not a digit.
func skipDigits(v []byte, i int) int {
	for uint(i) < uint(len(v)) && isDigit(v[i]) {
		i++
	}
	return i
}

// digitsValue reads digits that were checked, and are too few to overflow.
func digitsValue(digits []byte) (n int) {
	for _, c := range digits {
		n = n*10 + int(c-'0')
	}
	return n
}

// scanNumber finds the end of the JSON number at v[i], or -1. It also reports
// where its digits end and its exponent, if any, begins.
func scanNumber(v []byte, i int) (end, exponent int) {
	if i < len(v) && v[i] == '-' {
		i++
	}
	end = skipDigits(v, i)
	if end == i || v[i] == '0' && end > i+1 {
		return -1, -1
	}
	if end < len(v) && v[end] == '.' {
		i = end + 1
		if end = skipDigits(v, i); end == i {
			return -1, -1
		}
	}
	exponent = end
	if end < len(v) && v[end]|0x20 == 'e' {
		i = end + 1
		if i < len(v) && (v[i] == '+' || v[i] == '-') {
			i++
		}
		if end = skipDigits(v, i); end == i {
			return -1, -1
		}
	}
	return end, exponent
}
