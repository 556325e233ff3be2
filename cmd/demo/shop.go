package main

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"walrock/internal/testbed"
	"walrock/internal/testbed/proc"
)

// history is what the shop has sold before walrock starts.
const history = `
INSERT INTO customers SELECT g, 'customer ' || g, (ARRAY['Paris', '上海', 'Lagos', 'Lima'])[g % 4 + 1] FROM generate_series(4, 500) g;
INSERT INTO orders SELECT g, 'customer ' || g % 497 + 4, 1 + random() * 200, 'shipped', now() - (20000 - g) * interval '1 minute'
	FROM generate_series(5, 20000) g;
CREATE SEQUENCE order_ids START 20001;
`

// business is one moment's work: orders are placed, paid, shipped and cancelled, and a customer moves.
const business = `
INSERT INTO orders SELECT nextval('order_ids'), 'customer ' || (4 + random() * 496)::int, 1 + random() * 200, 'new' FROM generate_series(1, 10);
UPDATE orders SET status = CASE status WHEN 'new' THEN 'paid' ELSE 'shipped' END
	WHERE order_id > (SELECT last_value - 500 FROM order_ids) AND status <> 'shipped' AND random() < 0.1;
DELETE FROM orders WHERE order_id > (SELECT last_value - 500 FROM order_ids) AND status = 'new' AND random() < 0.01;
UPDATE customers SET city = (ARRAY['Paris', '上海', 'Lagos', 'Lima'])[(1 + random() * 3)::int] WHERE customer_id = (SELECT (4 + random() * 496)::int);
`

type shop struct {
	*testbed.Site
	source  *pgx.Conn
	walrock testbed.Walrock
	process *proc.Process
}

// trade does business for a while.
func (s *shop) trade(ctx context.Context, duration time.Duration) error {
	for end := time.Now().Add(duration); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		if _, err := s.source.Exec(ctx, business); err != nil {
			return err
		}
	}
	return nil
}
