-- A cluster with one back end needs no replication_num in the file.
-- @pipeline
--   sink: {table.create.properties.replication_num: null}
--   pipeline: {parallelism: null}
CREATE TABLE t (id int PRIMARY KEY);
INSERT INTO t VALUES (1);
-- @start
