# Cases for `promtool test rules`. Its clock starts at 0, so a value is also the second of a win.
rule_files: [rules.yml]
evaluation_interval: 5m
tests:
  - name: a bot that keeps winning
    interval: 5m
    input_series: [{ series: lightup_last_win_timestamp_seconds, values: 0+300x720 }]
    alert_rule_test:
      - { alertname: LightupBotIsNotWinning, eval_time: 60h, exp_alerts: [] }

  - name: a bot that has stopped winning
    interval: 5m
    input_series: [{ series: lightup_last_win_timestamp_seconds, values: 0+0x720 }]
    alert_rule_test:
      - { alertname: LightupBotIsNotWinning, eval_time: 47h, exp_alerts: [] }
      - alertname: LightupBotIsNotWinning
        eval_time: 50h
        exp_alerts: &fired
          - exp_annotations:
              summary: lightup-bot has won nothing for two days, or does not answer.

  - name: a bot that is gone after an hour
    interval: 5m
    input_series: [{ series: lightup_last_win_timestamp_seconds, values: 0+300x12 }]
    alert_rule_test:
      - { alertname: LightupBotIsNotWinning, eval_time: 90m, exp_alerts: [] }
      - { alertname: LightupBotIsNotWinning, eval_time: 3h, exp_alerts: *fired }
