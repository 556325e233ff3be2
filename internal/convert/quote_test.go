package convert

import (
	"encoding/json"
	"strings"
	"testing"
)

// The scans work a word at a time, so try every byte at every place in and across words.
func TestEveryByteAtEveryPlace(t *testing.T) {
	text, document := encoderFor(t, "text", Options{}), encoderFor(t, "jsonb", Options{})
	for _, length := range []int{1, 7, 8, 9, 16, 17, 24, 25, 41} {
		for place := range length {
			for c := range 256 {
				v := []byte(strings.Repeat("a", length))
				v[place] = byte(c)
				var back string
				out, err := text(nil, v)
				if (err == nil) != (c < 0x80) || err == nil && (json.Unmarshal(out, &back) != nil || back != string(v)) {
					t.Fatalf("%q gave %s, %v", v, out, err)
				}
				quoted := appendPlain(nil, v)
				if _, err := document(nil, quoted); (err == nil) != (c < 0x80 && json.Valid(quoted)) {
					t.Fatalf("the document %q gave %v", quoted, err)
				}
			}
		}
	}
}
