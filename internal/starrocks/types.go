package starrocks

import (
	"regexp"
	"strconv"
	"strings"

	"walrock/internal/change"
)

// deepestArray is StarRocks' limit on nesting.
const deepestArray = 15

var (
	scalarType = regexp.MustCompile(`^([A-Z][A-Z0-9_]*)(?:\((\d{1,10})(?:, ?(\d{1,3}))?\))?( UNSIGNED)?$`)
	typeWord   = regexp.MustCompile(`^[A-Z][A-Z0-9_]*`)
)

// parseType reads information_schema's COLUMN_TYPE. A type that walrock cannot
// write, such as a MAP, keeps only its name, so that the rest of its table can be used.
func parseType(text string) change.SinkType {
	return parseNestedType(strings.ToUpper(strings.TrimSpace(text)), 0)
}

func parseNestedType(text string, depth int) change.SinkType {
	if inner, ok := strings.CutPrefix(text, "ARRAY<"); ok && strings.HasSuffix(inner, ">") && depth < deepestArray {
		elem := parseNestedType(inner[:len(inner)-1], depth+1)
		return change.SinkType{Kind: change.SinkArray, Elem: &elem}
	}
	match := scalarType.FindStringSubmatch(text)
	if match == nil {
		word := typeWord.FindString(text)
		if word != "MAP" && word != "STRUCT" {
			word = "UNKNOWN"
		}
		return change.SinkType{Kind: change.SinkKind(word)}
	}
	kind := change.SinkKind(match[1])
	size, _ := strconv.Atoi(match[2]) // zero if absent
	scale, _ := strconv.Atoi(match[3])
	switch {
	case kind == change.SinkTinyInt && size == 1:
		return change.SinkType{Kind: change.SinkBoolean}
	case kind == change.SinkBigInt && match[4] != "":
		return change.SinkType{Kind: change.SinkLargeInt}
	case strings.HasPrefix(match[1], "DECIMAL"): // also DECIMAL64 and its like
		return change.SinkType{Kind: change.SinkDecimal, Precision: size, Scale: scale}
	case kind == change.SinkChar, kind == change.SinkVarchar, kind == change.SinkVarbinary:
		return change.SinkType{Kind: kind, Length: size}
	}
	return change.SinkType{Kind: kind}
}

// checkType refuses a type whose spelling is more than a type.
func checkType(t change.SinkType) error {
	if kind := string(t.Kind); kind == "" || typeWord.FindString(kind) != kind {
		return failure(Invalid, "%q is not a StarRocks type", kind)
	}
	if t.Elem != nil {
		return checkType(*t.Elem)
	}
	return nil
}
