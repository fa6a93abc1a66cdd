groups:
  - name: factstream
    rules:
      - alert: FactstreamDown
        expr: up{job="factstream"} == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: factstream gives no metrics
          description: It has stopped, or can't reach its log or its graph. Run "factstream doctor".

      - alert: FactstreamWritesStalled
        expr: factstream_healthy == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Work waits, and nothing progresses
          description: Run "factstream status --check" for the cause.

      - alert: FactstreamLagGrowing
        expr: factstream_lag_revisions > 1000 and deriv(factstream_lag_revisions[15m]) >= 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value }} revisions wait, and the builders do not gain on them'
          description: Add builders, or narrow the scope.

      - alert: FactstreamBehindWiki
        expr: factstream_wiki_lag_seconds > 900
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.worker }} is {{ $value | humanizeDuration }} behind its wiki'
          description: Pass a dump with --wikidata-seed, narrow the scope, or add builders.

      - alert: FactstreamDeadLetters
        expr: sum by (job, instance) (increase(factstream_dead_letters_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Messages were set aside
          description: Run "factstream dead-letters list".

      # The filter's rates change only when a round ends, so these wait for nothing. A small count would be chance.
      - alert: FactstreamFilterDropsAll
        expr: |
          factstream_filter_dropped{agent="main"} + 1 > on (job, instance, agent, property)
            factstream_filter_seen * on (job, instance) group_left () (factstream_filter_max_drop_ratio > 0)
          and factstream_filter_seen >= 50
        labels: { severity: warning }
        annotations:
          summary: The filter drops all that it may of {{ $labels.property }}
          description: Read "factstream filter sample --property {{ $labels.property }}". If the kept labels are wrong too, raise --max-drop-share.

      - alert: FactstreamFilterDropsNothing
        expr: |
          sum by (job, instance) (factstream_filter_dropped{agent="main"}) == 0
          and sum by (job, instance) (factstream_filter_seen{agent="main"}) >= 200
          and on (job, instance) factstream_filter_max_drop_ratio > 0
        labels: { severity: warning }
        annotations:
          summary: The filter dropped no label in the last round
          description: Distant labels are never that clean. It waits for 100 steps, so check that --steps is well above that.

      - alert: FactstreamFilterDrifts
        expr: |
          abs(factstream_filter_drop_ratio{agent="main"} - factstream_filter_usual_drop_ratio) > 0.1
          and factstream_filter_seen >= 50
        labels: { severity: warning }
        annotations:
          summary: The drop rate of {{ $labels.property }} is {{ $value | humanizePercentage }} off its usual one
          description: Its labels or its pages have changed. Read "factstream filter sample --property {{ $labels.property }}".
