package convert

import "walrock/internal/change"

// Holds reports whether a column of type have can take every value that is
// meant for a column of type want, with nothing lost.
func Holds(have, want change.SinkType) bool {
	switch {
	case isString(have):
		return capacity(have) >= lengthAsText(want)
	case isInteger(have):
		whole, scale, ok := exactDigits(want)
		return want.Kind == have.Kind || ok && scale == 0 && whole < len(integers[have.Kind].highest)
	case have.Kind == change.SinkDecimal:
		whole, scale, ok := exactDigits(want)
		return ok && have.Precision-have.Scale >= whole && have.Scale >= scale
	case isFloat(have):
		// A float's significand has 24 bits and a double's 53.
		return want.Kind == have.Kind || want.Kind == change.SinkFloat ||
			isInteger(want) && integers[want.Kind].size <= floatBits(have)/16
	case have.Kind == change.SinkDatetime:
		return isCalendar(want)
	case have.Kind == change.SinkVarbinary:
		return want.Kind == have.Kind && capacity(have) >= capacity(want)
	case have.Elem != nil && want.Elem != nil:
		return Holds(*have.Elem, *want.Elem)
	}
	return have.Equal(want)
}

// Merge is a type that Holds both a and b, for a column that several sources
// feed. Where no other type does, it is a VARCHAR.
func Merge(a, b change.SinkType) change.SinkType {
	candidates := []change.SinkType{a, b}
	wholeA, scaleA, exactA := exactDigits(a)
	wholeB, scaleB, exactB := exactDigits(b)
	scale := max(scaleA, scaleB)
	if precision := max(wholeA, wholeB) + scale; exactA && exactB && precision <= maxPrecision && (!isInteger(a) || !isInteger(b)) {
		return decimal(precision, scale)
	}
	if a.Elem != nil && b.Elem != nil {
		elem := Merge(*a.Elem, *b.Elem)
		candidates = append(candidates, change.SinkType{Kind: change.SinkArray, Elem: &elem})
	}
	for _, c := range append(candidates, change.SinkType{Kind: change.SinkDouble}) {
		if Holds(c, a) && Holds(c, b) {
			return c
		}
	}
	// The column may be a key.
	return change.SinkType{Kind: change.SinkVarchar, Length: max(lengthAsText(a), lengthAsText(b), KeyLimit)}
}

// CanModify reports whether StarRocks accepts MODIFY COLUMN from one type to
// another on a value column. It does not say that the values survive, or that
// they end up as an Encoder would write them: see Holds and Signature.
func CanModify(from, to change.SinkType) bool {
	toVarchar := to.Kind == change.SinkVarchar
	switch {
	case from.Equal(to):
		return true
	case from.Kind == change.SinkLargeInt, from.Kind == change.SinkDouble:
		return toVarchar
	case isInteger(from):
		return toVarchar || to.Kind == change.SinkDouble || isInteger(to) && Holds(to, from) ||
			from.Kind == change.SinkInt && to.Kind == change.SinkDate
	case from.Kind == change.SinkFloat:
		return toVarchar || to.Kind == change.SinkDouble
	case from.Kind == change.SinkDecimal:
		return to.Kind == change.SinkDecimal && Holds(to, from) ||
			toVarchar && to.Length >= from.Precision+3+min(from.Scale, 1)
	case isString(from) && isString(to):
		return to.Length >= from.Length && (toVarchar || from.Kind == change.SinkChar)
	case from.Kind == change.SinkVarchar:
		return isInteger(to) || isFloat(to) ||
			to.Kind == change.SinkDecimal || to.Kind == change.SinkDate || to.Kind == change.SinkJSON
	case isCalendar(from):
		return isCalendar(to)
	case from.Kind == change.SinkJSON:
		return toVarchar && to.Length > 1024
	}
	return from.Kind == change.SinkVarbinary && to.Kind == from.Kind
}

// exactDigits gives the digits before and after the point of an integer or DECIMAL type.
func exactDigits(t change.SinkType) (whole, scale int, ok bool) {
	if isInteger(t) {
		return len(integers[t.Kind].highest), 0, true
	}
	return t.Precision - t.Scale, t.Scale, t.Kind == change.SinkDecimal
}

// lengthAsText is the room that a VARCHAR needs to stand in for t.
func lengthAsText(t change.SinkType) int {
	switch {
	case t.Kind == change.SinkBoolean:
		return len("false")
	case isInteger(t):
		return len(integers[t.Kind].lowest) + 1
	case isFloat(t):
		return len("-2.2250738585072014e-308")
	case t.Kind == change.SinkDecimal:
		return t.Precision + len("-0.")
	case t.Kind == change.SinkDate:
		return len("9999-12-31")
	case t.Kind == change.SinkDatetime:
		return len("9999-12-31 23:59:59.999999+00")
	}
	return capacity(t)
}
