-- Constant defaults that StarRocks could read in another way still reach old rows exactly.
-- @zone Asia/Shanghai
DO $$ DECLARE definition text; n int := 0; BEGIN
    FOREACH definition IN ARRAY ARRAY[$d$text DEFAULT 'NULL'$d$, $d$text DEFAULT 'CURRENT_TIMESTAMP'$d$, $d$text DEFAULT ''$d$,
        $d$text DEFAULT E'it''s "a" \\N 名\n '$d$, $d$timestamptz DEFAULT '2020-01-01 00:00:00.5+00'$d$, $d$date DEFAULT 'infinity'$d$,
        $d$float8 DEFAULT 'NaN'$d$, $d$float4 DEFAULT 0.1$d$, $d$numeric DEFAULT 1e-30$d$, $d$bigint DEFAULT '-9223372036854775808'$d$] LOOP
        n := n + 1;
        EXECUTE format('CREATE TABLE t%s (id int PRIMARY KEY); INSERT INTO t%1$s VALUES (1); COMMENT ON TABLE t%1$s IS %L', n, definition);
    END LOOP;
END $$;
-- @start
-- @equal
DO $$ DECLARE t regclass; BEGIN
    FOR t IN SELECT tablename FROM pg_tables WHERE schemaname = 'public' LOOP
        EXECUTE format('ALTER TABLE %s ADD c %s; INSERT INTO %1$s VALUES (2, NULL)', t, obj_description(t, 'pg_class'));
    END LOOP;
END $$;
