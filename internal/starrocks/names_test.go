package starrocks

import (
	"strings"
	"testing"
)

func TestNames(t *testing.T) {
	for _, c := range []struct {
		check     func(string) error
		good, bad []string
	}{
		{CheckDatabaseName, []string{"Shop", "_x", "my-db"}, []string{"", "库", "1db", "a.b", "a b", "__x", "a\n", strings.Repeat("d", 257)}},
		{CheckTableName, []string{"订单", "a/b", "it's", "a=b", strings.Repeat("订", 1024)}, []string{"", "a`b", "a\x00", "\xff", strings.Repeat("😀", 513)}},
		{CheckColumnName, []string{"select", " pad ", "名字", "__ops"}, []string{"", "a`", "a=b", "a<", ">", "a!", "*", "__op", "__ROW", "__starrocks_shadow_x", "__generated_partition_column_0"}},
	} {
		for _, name := range c.good {
			must(t, c.check(name))
		}
		for _, name := range c.bad {
			failsAs(t, c.check(name), Invalid, "another name")
		}
	}
}
