# For promtool test rules.
rule_files: [../chart/monitoring/alerts.yaml]
tests:
  - name: a healthy owner, its standby, a dropped table and a slot from before a change of shards
    interval: 1m
    input_series:
      - {series: 'walrock_phase{job="walrock",instance="a",slot="s",phase="streaming"}', values: 1x30}
      - {series: 'walrock_phase{job="walrock",instance="b",slot="s",phase="streaming"}', values: 0x30}
      - {series: 'walrock_build_info{job="walrock",instance="a",slot="s"}', values: 1x30}
      - {series: 'walrock_build_info{job="walrock",instance="c",slot="old"}', values: 1x5}
      - {series: 'up{job="walrock",instance="a"}', values: 1x30}
      - {series: 'up{job="other",instance="x"}', values: 0x30}
      - {series: 'walrock_sink_up{job="walrock",instance="a",slot="s"}', values: 1x30}
      - {series: 'walrock_tables{job="walrock",instance="a",slot="s",state="gone"}', values: 1x30}
      - {series: 'walrock_tables{job="walrock",instance="a",slot="s",state="stopped"}', values: 0x30}
      - {series: 'walrock_tables{job="walrock",instance="a",slot="s",state="differs"}', values: 0x30}
      - {series: 'walrock_lag_seconds{job="walrock",instance="a",slot="s"}', values: 5x30}
      - {series: 'walrock_slot_retained_bytes{job="walrock",instance="a",slot="s"}', values: 1000x30}
      - {series: 'walrock_slot_headroom_bytes{job="walrock",instance="a",slot="s"}', values: 9000x30}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: []

  - name: one of two shards does not stream
    interval: 1m
    input_series:
      - {series: 'walrock_phase{job="walrock",instance="a",slot="s",phase="streaming"}', values: 1x30}
      - {series: 'walrock_phase{job="walrock",instance="b",slot="t",phase="streaming"}', values: 0x30}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="WalrockNotStreaming"}', value: 1}

  - name: the process has ended
    interval: 1m
    input_series:
      - {series: 'walrock_build_info{job="walrock",instance="a",slot="s"}', values: 1x5}
      - {series: 'up{job="walrock",instance="a"}', values: 1x5 0x25}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="WalrockUnreachable"}', value: 1}
          - {labels: '{alertname="WalrockVanished"}', value: 1}

  - name: StarRocks is down and WAL piles up
    interval: 1m
    input_series:
      - {series: 'walrock_sink_up{job="walrock",instance="a",slot="s"}', values: 0x30}
      - {series: 'walrock_lag_seconds{job="walrock",instance="a",slot="s"}', values: 0+60x30}
      - {series: 'walrock_slot_retained_bytes{job="walrock",instance="a",slot="s"}', values: 20000000000x30}
      - {series: 'walrock_slot_headroom_bytes{job="walrock",instance="a",slot="s"}', values: 0x30}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="WalrockSinkDown"}', value: 1}
          - {labels: '{alertname="WalrockLagging"}', value: 1}
          - {labels: '{alertname="WalrockRetainsWAL"}', value: 1}
          - {labels: '{alertname="WalrockSlotNearLimit"}', value: 1}

  - name: tables need a person
    interval: 1m
    input_series:
      - {series: 'walrock_tables{job="walrock",instance="a",slot="s",state="stopped"}', values: 1x30}
      - {series: 'walrock_tables{job="walrock",instance="a",slot="s",state="differs"}', values: 2x30}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="WalrockTablesStopped"}', value: 1}
          - {labels: '{alertname="WalrockTablesDiffer"}', value: 1}
