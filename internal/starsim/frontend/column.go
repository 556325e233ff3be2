package frontend

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/store"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

// declare checks a column's name and type. Its default is checked by checkDefault.
func declare(def syntax.ColumnDef) (store.Column, error) {
	c := store.Column{Name: def.Name, Type: def.Type, Nullable: !def.NotNull, Default: def.Default, Comment: def.Comment}
	if c.Default.Kind == syntax.DefaultNull {
		c.Default = syntax.Default{}
	}
	if c.Type.Kind.IsString() {
		c.Type.Length = max(c.Type.Length, 1)
	}
	if err := checkColumnName(def.Name); err != nil {
		return c, err
	}
	t := c.Type.Innermost()
	name, limit := "Varchar", value.MaxLength
	switch t.Kind {
	case value.Char:
		name, limit = "Char", 255
	case value.Binary:
		name = "VARBINARY"
	}
	switch {
	case t.Length > limit:
		return c, sqlerr.Analysis("%s size must be <= %d: %d", name, limit, t.Length)
	case t.Length == 0 && t.Kind.IsString():
		return c, sqlerr.Analysis("%s size must be > 0: -1", name)
	}
	return c, nil
}

// checkDefault returns the inner text of the error, because CREATE and ALTER wrap it differently.
func checkDefault(def syntax.ColumnDef, t value.Type) error {
	var reason error
	switch def.Default.Kind {
	case syntax.DefaultNull:
		if def.NotNull {
			return fmt.Errorf("Invalid default value for '%s'", def.Name)
		}
	case syntax.DefaultNow:
		if t.Kind != value.DateTime {
			reason = fmt.Errorf("Default function now() for type %s is not supported", t)
		}
	case syntax.DefaultUUID:
		if t.Kind != value.Varchar || t.Length < len("00000000-0000-0000-0000-000000000000") {
			reason = errors.New("Varchar type length must be greater than 36 for uuid function")
		}
	case syntax.DefaultText:
		reason = checkLiteral(t, def.Default.Text)
	case syntax.NoDefault:
	}
	if reason != nil {
		return fmt.Errorf("Invalid default value for '%s': %w", def.Name, reason)
	}
	return nil
}

var (
	integerLiteral = regexp.MustCompile(`^[-+]?\d+$`)
	booleanLiteral = regexp.MustCompile(`^(?i:0|1|true|false)$`)
	dateLiteral    = regexp.MustCompile(`^\d{4}-\d\d?-\d\d?([ T]\d\d?:\d\d?(:\d\d?(\.\d{1,6})?)?)?$`)
)

func checkLiteral(t value.Type, text string) error {
	converts := value.Parse(t, text).Valid
	switch kind := t.Kind; {
	case kind == value.Boolean && !booleanLiteral.MatchString(text):
		return fmt.Errorf("Invalid BOOLEAN literal: %s", text)
	case kind.IsInteger() && !integerLiteral.MatchString(text):
		return fmt.Errorf("Invalid number format: %s", text)
	case kind.IsInteger() && !converts:
		return fmt.Errorf("Number out of range[%s]. type: %s", text, t)
	case kind.IsFloat():
		return checkFloatLiteral(kind, text)
	case kind == value.Decimal:
		return checkDecimalLiteral(t, text)
	case kind.IsDate() && (!converts || !dateLiteral.MatchString(text)):
		return fmt.Errorf("date literal [%s] is invalid", text)
	case kind.IsString() && javaLength(text) > t.Length:
		return fmt.Errorf("Default value is too long: %s", text)
	case kind == value.JSON || kind == value.Binary:
		return fmt.Errorf("Cannot add default value for type '%s'", t)
	case kind == value.Array:
		return fmt.Errorf("Default value for complex type '%s' not supported", t)
	}
	return nil
}

// checkFloatLiteral accepts a FLOAT only if Java prints it back as the same number. Java writes
// a whole number below 2^63 with more digits than the shortest form needs: all but those that
// the type's 24 bits leave without meaning.
func checkFloatLiteral(kind value.Kind, text string) error {
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return fmt.Errorf("Invalid literal:%s", text)
	}
	single := float64(float32(f))
	printed := strconv.FormatFloat(single, 'g', -1, 32)
	if _, exponent := math.Frexp(single); exponent > 24 && exponent < 64 {
		unit := math.Pow10(int(float64(max(exponent-26, 0)) * math.Log10(2)))
		printed = strconv.FormatFloat(math.Round(single/unit)*unit, 'g', 15, 64)
	}
	if back, _ := strconv.ParseFloat(printed, 64); kind == value.Float && back != f {
		return fmt.Errorf("Default value will loose precision: %s", text)
	}
	return nil
}

// checkDecimalLiteral holds the integer digits only against the width of the storage.
func checkDecimalLiteral(t value.Type, text string) error {
	d, ok := value.Exact(text)
	if !ok {
		return fmt.Errorf("Invalid floating-point literal: %s", text)
	}
	whole, fraction, _ := strings.Cut(d.Abs().String(), ".")
	digits, room := len(strings.TrimLeft(whole, "0")), 18
	if t.Precision > room {
		room = value.MaxPrecision
	}
	if len(fraction) > t.Scale || digits > room-t.Scale {
		return fmt.Errorf("Type %s is too narrow to hold the DecimalLiteral '%s' (precision=%d, scale=%d)", t, text, digits+len(fraction), len(fraction))
	}
	return nil
}
