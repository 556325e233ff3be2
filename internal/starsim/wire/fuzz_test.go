package wire

import (
	"strings"
	"testing"
)

func FuzzParseResponse(f *testing.F) {
	f.Add([]byte("\x08\x00\x08\x00" + strings.Repeat("\x00", 28) + "root\x00\x02abshop\x00mysql_native_password\x00"))
	f.Add([]byte(strings.Repeat("\x00", 32) + "u\x00\xfe\xff\xff\xff\xff\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		r, err := parseResponse(raw)
		if size := len(r.user) + len(r.proof) + len(r.database) + len(r.plugin); err == nil && size > len(raw)-responseHead {
			t.Errorf("read %d bytes of fields from a packet of %d", size, len(raw))
		}
	})
}
