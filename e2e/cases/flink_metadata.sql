-- Metadata columns carry the source's names, the kind of change and the time of its commit.
-- @server
--   track_commit_timestamp = on
-- @pipeline
--   source: {metadata.list: 'op_ts, table_name, schema_name, database_name'}
--   route: [{source-table: public.t, sink-table: '${sink}.routed'}]
--   transform:
--     - source-table: public.t
--       projection: id, __namespace_name__, __schema_name__, __table_name__, database_name, schema_name, table_name, __data_event_type__ AS op, op_ts
CREATE TABLE t (id int PRIMARY KEY, n int);
INSERT INTO t VALUES (1, 0), (2, 0);
-- @start
-- @state public.t live
INSERT INTO t VALUES (3, 0);
UPDATE t SET n = 1 WHERE id = 2;
-- @sink-returns SELECT id, __namespace_name__, __schema_name__, __table_name__, database_name, schema_name, table_name, op FROM routed ORDER BY id
--   1 |  | public | t | ${db} | public | t | +I
--   2 |  | public | t | ${db} | public | t | +U
--   3 |  | public | t | ${db} | public | t | +I
-- @ignore t
-- @compare routed WHERE id > 1
--   SELECT id, floor(extract(epoch FROM pg_xact_commit_timestamp(xmin))::numeric(20,6) * 1000)::bigint AS op_ts FROM t WHERE id > 1
