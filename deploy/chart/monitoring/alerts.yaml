# Grouped by slot, so that an alert outlasts a change of pod and a standby raises none.
groups:
  - name: walrock
    rules:
      - alert: WalrockNotStreaming
        expr: max by (namespace, job, slot) (walrock_phase{phase="streaming"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No process streams from slot {{ $labels.slot }}
          description: StarRocks gets no changes, and PostgreSQL keeps WAL. The status page and the log say why.

      - alert: WalrockUnreachable
        expr: up{job=~".*walrock.*"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: walrock at {{ $labels.instance }} does not answer
          description: If it keeps exiting, the end of its log has the cause and the fix.

      - alert: WalrockVanished
        expr: >-
          count by (namespace, job) (max_over_time(walrock_build_info[6h]))
          unless count by (namespace, job) (walrock_build_info)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Job {{ $labels.job }} has no walrock any more
          description: PostgreSQL keeps WAL for its slots without end. Start it again, or run walrock teardown.

      - alert: WalrockSinkDown
        expr: min by (namespace, job, slot) (walrock_sink_up) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: StarRocks takes no loads from slot {{ $labels.slot }}
          description: walrock goes on by itself once StarRocks is back. Until then PostgreSQL keeps WAL.

      - alert: WalrockTablesStopped
        expr: max by (namespace, job, slot) (walrock_tables{state="stopped"}) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Slot {{ $labels.slot }} has stopped tables: {{ $value }}"
          description: walrock status names each, with its fix.

      - alert: WalrockTablesDiffer
        expr: max by (namespace, job, slot) (walrock_tables{state="differs"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Slot {{ $labels.slot }} has tables that differ from their sources: {{ $value }}"
          description: walrock status names each, with its fix.

      - alert: WalrockLagging
        expr: max by (namespace, job, slot) (walrock_lag_seconds) > 600
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Slot {{ $labels.slot }} is {{ $value | humanizeDuration }} behind
          description: Sort the status page's tables by lag to see whether it is one table or all.

      - alert: WalrockRetainsWAL
        expr: max by (namespace, job, slot) (walrock_slot_retained_bytes) > 10 * 1024 ^ 3
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Slot {{ $labels.slot }} keeps {{ $value | humanize1024 }}B of WAL
          description: Look for a stopped table, a slow StarRocks or a long transaction in PostgreSQL.

      - alert: WalrockSlotNearLimit
        expr: min by (namespace, job, slot) (walrock_slot_headroom_bytes < walrock_slot_retained_bytes)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Slot {{ $labels.slot }} has used over half of max_slot_wal_keep_size
          description: At the limit PostgreSQL gives up the slot, and every table is copied again.
