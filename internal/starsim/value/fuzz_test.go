package value

import (
	"testing"

	"github.com/shopspring/decimal"
)

// A stored value must read back as itself, or equal values could differ in text.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"-0.005", "+12e3", "127.9", "2024-02-29T01:02:03.4567891Z", "691231", "NaN", `{"b":[1.0,"\u0001"],"a":null}`} {
		f.Add(seed)
	}
	types := []Type{{Kind: Boolean}, {Kind: TinyInt}, {Kind: BigInt}, {Kind: LargeInt}, {Kind: Decimal, Precision: 10, Scale: 2},
		{Kind: Float}, {Kind: Double}, {Kind: Date}, {Kind: DateTime}, {Kind: Array, Elem: &Type{Kind: Int}}}
	f.Fuzz(func(t *testing.T, text string) {
		for _, typ := range types {
			if once := Parse(typ, text); once.Valid && Parse(typ, once.Text) != once {
				t.Errorf("%q as %s gives %q, and that gives %q", text, typ, once.Text, Parse(typ, once.Text).Text)
			}
		}
		if document := Parse(Type{Kind: JSON}, text); document.Valid && !ParseJSON(Type{Kind: JSON}, document.Text).Valid {
			t.Errorf("%q gives %q, which is not JSON", text, document.Text)
		}
	})
}

func FuzzCompareExact(f *testing.F) {
	f.Add(int64(-105), int64(-11), uint8(2), uint8(1))
	f.Add(int64(0), int64(0), uint8(0), uint8(3))
	f.Add(int64(99), int64(1000), uint8(0), uint8(1))
	f.Fuzz(func(t *testing.T, a, b int64, aScale, bScale uint8) {
		x, y := decimal.New(a, -int32(aScale)), decimal.New(b, -int32(bScale))
		if got := CompareExact(x.StringFixed(int32(aScale)), y.StringFixed(int32(bScale))); got != x.Cmp(y) {
			t.Errorf("comparing %s with %s gives %d", x, y, got)
		}
	})
}
