apiVersion: 1
providers:
  - name: factstream
    type: file
    options:
      path: /etc/factstream/dashboards
