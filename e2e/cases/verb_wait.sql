-- wait covers a migration that the process has not seen yet, and fails for a table that is not live.
CREATE TABLE t (id int PRIMARY KEY, n int);
CREATE TABLE money (id int PRIMARY KEY, amount numeric(5, 2));
CREATE TABLE dropped (id int PRIMARY KEY);
INSERT INTO t VALUES (1, 1);
-- @start
-- @logs streaming
-- @run 0 wait
--   3 tables up to date
DROP TABLE dropped;
ALTER TABLE t ALTER n TYPE int USING n * 100;
INSERT INTO money VALUES (1, 'NaN');
-- @run 1 wait
--   public.money differs
-- @run 0 wait t
-- @run 1 status
--   set aside: "id":1
--   Slot ${slot}: running
--   1 live, 1 differs, 1 gone
UPDATE money SET amount = 1;
-- @run 0 wait --json
--   "done":true
-- @freeze
UPDATE t SET n = 2;
-- @run 1 wait --timeout 1s
--   timed out after 1s
-- @thaw
-- @sink UPDATE money SET amount = 9 WHERE id = 1;
-- @run 0 resync money
--   1 table copied again
-- @run 0 verify money
-- @stop
-- @sink DELETE FROM t WHERE id = 1;
-- @run 0 resync t
--   left for the next walrock run
-- @start
-- @logs streaming
-- @state public.dropped stopped
