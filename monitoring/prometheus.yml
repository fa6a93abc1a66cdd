# For docker-compose.yml. Scrape one factstream only: each reports the whole system.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: factstream
    authorization:
      credentials_file: /run/secrets/token
    static_configs:
      - targets: [factstream:7390]
