package convert

import "errors"

// ErrAltered comes with a valid JSON value that differs from the source's
// because the user chose NULL, rounding or truncation. It is never wrapped.
var ErrAltered = errors.New("the value was altered to fit its column")

// Misfit says why a column cannot hold a value exactly. It never quotes the
// value. Misfits are shared between calls, so do not change one.
type Misfit struct {
	Reason string
	Fix    string
}

func (m *Misfit) Error() string { return m.Reason + "; " + m.Fix }

// The choices of Options, as the file's sink block spells them.
const (
	setRound    = "walrock.unfit-values.round: true"
	setTruncate = "walrock.unfit-values.truncate: true"
	setNull     = "walrock.unfit-values: null"
)

const (
	fixText  = "change the value, or make the StarRocks column a VARCHAR"
	fixRound = "change the value, give the StarRocks column a type that keeps more digits, or set " + setRound
	fixKey   = "change the row's key, or key the table by other columns"
)

var (
	errMalformed = &Misfit{"the text is not in the form that PostgreSQL prints for the column's type",
		"if the column's type has just changed, copy the table again"}
	errEncoding = &Misfit{"the text is not valid UTF-8", "correct the value in PostgreSQL"}

	errNotBoolean = &Misfit{"a BOOLEAN column holds only 0 and 1", "change the value, or the StarRocks column's type"}
	errNotFinite  = &Misfit{"the number is NaN or infinite, which the column's type lacks", fixText}
	errTooLarge   = &Misfit{"the number is too large for the column", "change the value, or widen the StarRocks column"}
	errDigits     = &Misfit{"the number has more digits than the column keeps", fixRound}
	errMoney      = &Misfit{"the amount's decimal point cannot be told from its grouping",
		"set debezium.money.fraction.digits to the currency's digits"}

	errYear         = &Misfit{"the year is BC or above 9999", fixText}
	errTimeOfDay    = &Misfit{"a DATE column cannot hold the time of day", "make the StarRocks column a DATETIME, or set " + setTruncate}
	errInfiniteKey  = &Misfit{"infinity in a key would be the same key as the end of the year 9999", fixKey}
	errAmbiguousKey = &Misfit{"the key's wall-clock time occurs twice in the pipeline's time zone", "set pipeline.local-time-zone to UTC or a fixed offset"}

	errDimensions = &Misfit{"the array has more than one dimension", fixText}
	errLowerBound = &Misfit{"the array's first index is not 1", fixText}

	errJSONNull      = &Misfit{"StarRocks would load the JSON value null as SQL NULL", "make the StarRocks column a VARCHAR, or set " + setNull}
	errJSONNumber    = &Misfit{"StarRocks would round a number in the JSON document", "make the StarRocks column a VARCHAR, or set " + setRound}
	errJSONRange     = &Misfit{"a number in the JSON document is too large for a double", fixText}
	errJSONRepeat    = &Misfit{"a JSON object has the same key twice", fixText}
	errJSONEmptyKey  = &Misfit{"a JSON object has an empty key, which some StarRocks versions lose", fixText}
	errJSONSurrogate = &Misfit{"a JSON string has half of a surrogate pair", fixText}
	errJSONDepth     = &Misfit{"the JSON document is nested more than 1000 levels deep", fixText}
	errJSONSize      = &Misfit{"the JSON document is larger than 16 MiB", "shorten the value, or leave the column out"}
)

// IsMisfit reports whether an Encoder's error means that it wrote nothing.
func IsMisfit(err error) bool { return err != nil && !errors.Is(err, ErrAltered) }
