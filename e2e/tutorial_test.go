package e2e

import (
	"slices"
	"strings"
	"testing"

	"walrock/examples"
	"walrock/internal/testbed"
)

// The two runs take turns, since on a real StarRocks they use the same names.
func TestTutorial(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"default identity": examples.TutorialPostgres,
		"full identity":    strings.ReplaceAll(examples.TutorialPostgres, "-- ALTER TABLE", "ALTER TABLE"),
	} {
		t.Run(name, func(t *testing.T) {
			bed := testbed.New(t, testbed.Options{Tutorial: true})
			bed.Exec(script)
			bed.SourceReturns("SELECT relreplident FROM pg_class WHERE relname = 'orders'", name[:1]) // d or f
			bed.Start()
			bed.Equal()
			bed.Exec(`INSERT INTO orders (order_id, customer, amount, status) VALUES (5, 'dave', 42.00, 'new');
				UPDATE orders SET status = 'paid' WHERE order_id = 2;
				DELETE FROM orders WHERE order_id = 3;
				UPDATE customers SET city = 'Lyon' WHERE customer_id = 3;`)
			bed.Equal()
			bed.SinkReturns("SELECT status, count(*), sum(amount) FROM orders GROUP BY status ORDER BY status",
				"new | 2 | 45.10", "paid | 2 | 269.90")
			checkTutorialStatus(t, bed.Status(), true)

			bed.Stop()
			bed.SlotFree()
			checkTutorialStatus(t, bed.Status(), false)
		})
	}
}

func checkTutorialStatus(t *testing.T, status testbed.Status, running bool) {
	t.Helper()
	if status.Slot.Name != "flink_starrocks" || status.Slot.Active != running {
		t.Errorf("with walrock running=%t the slot is %+v", running, status.Slot)
	}
	for _, table := range []string{"orders", "customers"} {
		listed := slices.ContainsFunc(status.Table("public."+table), func(entry testbed.TableStatus) bool {
			return entry.Sink == "shop."+table && entry.State == testbed.Live
		})
		if !listed || len(status.Tables) != 2 {
			t.Errorf("%s should be one of two live tables: %+v", table, status.Tables)
		}
	}
}
