// These read pg_catalog, since information_schema hides what the user may not read, and that would look dropped.
// Their arguments are SQL literals.

export const LIST_SCHEMAS = `
  SELECT json_agg(json_build_array(current_database(), nspname))::text FROM pg_namespace
  WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'`;

/** Citus keeps a table's rows on other servers, of which this one's files and counters know nothing. */
const IS_CITUS = "EXISTS (SELECT FROM pg_extension WHERE extname = 'citus')";

export const SERVER_FACTS = `
  SELECT json_build_object(
    'database', current_database(),
    'epoch', concat(floor(extract(epoch FROM pg_postmaster_start_time())), '/',
      (SELECT extract(epoch FROM pg_stat_get_db_stat_reset_time(oid)) FROM pg_database WHERE datname = current_database())),
    'hasCounters', NOT pg_is_in_recovery() AND current_setting('track_counts')::boolean,
    'hasCommitTimes', current_setting('track_commit_timestamp')::boolean)::text`;

/** Partitions count towards their table. */
export function tablesQuery(schema: string): string {
  return `
    SELECT json_agg(json_build_array(c.relname, c.relkind, d.description, (
      SELECT json_agg(json_build_array(attname, format_type(atttypid, atttypmod)) ORDER BY attnum)
      FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped)))::text
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    LEFT JOIN pg_description d ON d.objoid = c.oid AND d.classoid = 'pg_class'::regclass AND d.objsubid = 0
    WHERE n.nspname = ${schema} AND c.relkind IN ('r', 'p', 'm', 'v', 'f') AND NOT c.relispartition`;
}

const SOURCES = `(
  SELECT json_agg(DISTINCT sn.nspname || '.' || s.relname) FROM pg_rewrite r
  JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid AND d.refclassid = 'pg_class'::regclass
  JOIN pg_class s ON s.oid = coalesce(pg_partition_root(d.refobjid), d.refobjid)
  JOIN pg_namespace sn ON sn.oid = s.relnamespace
  WHERE r.ev_class = t.oid AND r.ev_type = '1' AND s.oid <> t.oid AND s.relkind IN ('r', 'p', 'm', 'v', 'f'))`;

/** ANALYZE reads 300 pages, and keeps 300 rows, for each unit of the greatest statistics target. It counts all it reads. */
const PAGES_ANALYSED = `300 * (
  SELECT max(CASE WHEN attstattarget >= 0 THEN attstattarget ELSE current_setting('default_statistics_target')::int END)
  FROM pg_attribute WHERE attrelid = p.oid AND attnum > 0 AND NOT attisdropped)`;

/** Gives `Facts`. Asking for the size of a locked table would wait for its lock. */
export function factsQuery(schema: string, tables: string): string {
  return `
    WITH RECURSIVE asked AS (
      SELECT c.oid, c.relname, c.relkind, c.relnamespace, c.relispopulated FROM pg_class c
      WHERE c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = ${schema}) AND c.relname IN (${tables})
    ), tree (root, part) AS (
      SELECT oid, oid FROM asked UNION SELECT root, inhrelid FROM tree JOIN pg_inherits ON inhparent = part
    ), locks AS MATERIALIZED (
      SELECT relation, mode FROM pg_locks WHERE relation IS NOT NULL
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    ), locked AS MATERIALIZED (
      SELECT relation FROM locks WHERE mode = 'AccessExclusiveLock'
    ), parts AS MATERIALIZED (
      SELECT root, p.oid, p.relkind, p.relfilenode, p.reltuples, p.relpages, p.oid IN (SELECT * FROM locked) AS locked,
        (p.relkind = 'p' OR p.relam = (SELECT oid FROM pg_am WHERE amname = 'heap'))
          AND NOT (p.relpersistence = 'u' AND pg_is_in_recovery()) AS heap,
        CASE WHEN p.oid NOT IN (SELECT * FROM locked) THEN coalesce(pg_relation_size(p.oid), 0) END AS bytes,
        pg_stat_get_live_tuples(p.oid) AS live, pg_stat_get_mod_since_analyze(p.oid) AS modified,
        greatest(pg_stat_get_last_analyze_time(p.oid), pg_stat_get_last_autoanalyze_time(p.oid)) AS analysed,
        greatest(pg_stat_get_last_vacuum_time(p.oid), pg_stat_get_last_autovacuum_time(p.oid)) AS vacuumed
      FROM tree CROSS JOIN LATERAL (SELECT * FROM pg_class WHERE oid = part LIMIT 1) p
    ), sums AS (
      SELECT root, bool_or(locked) AS "isLocked", bool_and(heap) AND NOT ${IS_CITUS} AS "isHeap",
        bool_or(oid IN (SELECT relation FROM locks WHERE mode = 'RowExclusiveLock')) AS "hasWriter",
        bool_or(relkind = 'f') AS "hasForeignParts", sum(bytes) AS bytes,
        left(md5(string_agg(relfilenode::text, ',' ORDER BY oid)), 12) AS files,
        sum(pg_stat_get_tuples_inserted(oid)) AS inserted, sum(pg_stat_get_tuples_updated(oid)) AS updated,
        sum(pg_stat_get_tuples_deleted(oid)) AS deleted, sum(modified) AS modified,
        coalesce(sum(live) FILTER (WHERE bytes > 0), 0) AS live,
        sum(pg_stat_get_vacuum_count(oid) + pg_stat_get_autovacuum_count(oid)
          + pg_stat_get_analyze_count(oid) + pg_stat_get_autoanalyze_count(oid)) AS upkeeps,
        bool_and(bytes = 0 OR coalesce(analysed, vacuumed) IS NOT NULL) AS "hasStatistics",
        bool_and(bytes = 0 OR coalesce(analysed >= coalesce(vacuumed, analysed) AND modified = 0 AND reltuples = live
          AND bytes = relpages * current_setting('block_size')::bigint AND relpages <= ${PAGES_ANALYSED}, false)) AS "isAnalysedWhole",
        CASE WHEN bool_and(bytes = 0 OR reltuples > 0) THEN sum(reltuples::bigint) FILTER (WHERE bytes > 0) END AS planned
      FROM parts p GROUP BY root
    )
    SELECT json_agg(facts)::text FROM (
      SELECT t.relname AS name, t.oid::text, t.relispopulated AS "isPopulated", row_security_active(t.oid) AS "isFiltered",
        has_schema_privilege(t.relnamespace, 'USAGE') AND has_any_column_privilege(t.oid, 'SELECT') AS "mayRead",
        has_table_privilege(t.oid, 'SELECT') AS "mayReadAll",
        CASE WHEN t.relkind IN ('v', 'm') THEN ${SOURCES} END AS sources, sums.*
      FROM asked t JOIN sums ON sums.root = t.oid) facts`;
}
