rule_files: [../../monitoring/alerts.yml]
evaluation_interval: 1m

tests:
  - name: a healthy system, with a backlog that shrinks, fires nothing
    interval: 1m
    input_series:
      - { series: 'up{job="factstream"}', values: 1x60 }
      - { series: factstream_healthy, values: 1x30 0 1x30 }
      - { series: factstream_lag_revisions, values: 90000-100x60 }
      - { series: 'factstream_wiki_lag_seconds{worker="run-1"}', values: 20x60 }
      - { series: 'factstream_dead_letters_total{worker="run-1"}', values: 3x60 }
      - { series: factstream_filter_max_drop_ratio, values: 0.3x60 }
      - { series: 'factstream_filter_seen{agent="main",property="P19"}', values: 400x60 }
      - { series: 'factstream_filter_dropped{agent="main",property="P19"}', values: 60x60 }
      - { series: 'factstream_filter_drop_ratio{agent="main",property="P19"}', values: 0.15x60 }
      - { series: 'factstream_filter_usual_drop_ratio{agent="main",property="P19"}', values: 0.12x60 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 1h, exp_samples: [] }

  - name: each fault of the stream fires its alert
    interval: 1m
    input_series:
      - { series: 'up{job="factstream"}', values: 0+0x60 }
      - { series: factstream_healthy, values: 0+0x60 }
      - { series: factstream_lag_revisions, values: 900+100x60 }
      - { series: 'factstream_wiki_lag_seconds{worker="run-1"}', values: 1200x60 }
      - { series: 'factstream_dead_letters_total{worker="run-1"}', values: 0+1x60 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="FactstreamDown"}', value: 1 }
          - { labels: '{alertname="FactstreamWritesStalled"}', value: 1 }
          - { labels: '{alertname="FactstreamLagGrowing"}', value: 1 }
          - { labels: '{alertname="FactstreamBehindWiki"}', value: 1 }
          - { labels: '{alertname="FactstreamDeadLetters"}', value: 1 }

  - name: a property at its limit, and one that drifts, are named; a small one is not
    interval: 1m
    input_series:
      - { series: factstream_filter_max_drop_ratio, values: 0.3x5 }
      - { series: 'factstream_filter_seen{agent="main",property="P19"}', values: 205x5 }
      - { series: 'factstream_filter_dropped{agent="main",property="P19"}', values: 61x5 }
      - { series: 'factstream_filter_seen{agent="main",property="P69"}', values: 100x5 }
      - { series: 'factstream_filter_dropped{agent="main",property="P69"}', values: 5x5 }
      - { series: 'factstream_filter_drop_ratio{agent="main",property="P69"}', values: 0.05x5 }
      - { series: 'factstream_filter_usual_drop_ratio{agent="main",property="P69"}', values: 0.2x5 }
      - { series: 'factstream_filter_seen{agent="main",property="P26"}', values: 10x5 }
      - { series: 'factstream_filter_dropped{agent="main",property="P26"}', values: 3x5 }
      - { series: 'factstream_filter_drop_ratio{agent="main",property="P26"}', values: 0.3x5 }
      - { series: 'factstream_filter_usual_drop_ratio{agent="main",property="P26"}', values: 0+0x5 }
    promql_expr_test:
      - expr: count by (alertname, property) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples:
          - { labels: '{alertname="FactstreamFilterDropsAll",property="P19"}', value: 1 }
          - { labels: '{alertname="FactstreamFilterDrifts",property="P69"}', value: 1 }

  - name: a filter that drops nothing fires, unless it was turned off
    interval: 1m
    input_series:
      - { series: factstream_filter_max_drop_ratio, values: 0.3x4 0+0x4 }
      - { series: 'factstream_filter_seen{agent="main",property="P19"}', values: 500x9 }
      - { series: 'factstream_filter_dropped{agent="main",property="P19"}', values: 0+0x9 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{alertname="FactstreamFilterDropsNothing"}', value: 1 }]
      - { expr: ALERTS, eval_time: 8m, exp_samples: [] }
