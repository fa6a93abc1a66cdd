# Kafka, Neo4j, factstream, Prometheus and Grafana on one machine, published on loopback only. See docs/servers.md.
name: factstream

services:
  kafka:
    image: apache/kafka:4.1.1
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      # A client goes wherever the broker says it is, so containers and the host each need a listener.
      KAFKA_LISTENERS: CONTAINERS://:29092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: CONTAINERS://kafka:29092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTAINERS:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    ports:
      - 127.0.0.1:9092:9092
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: /opt/kafka/bin/kafka-broker-api-versions.sh --bootstrap-server kafka:29092 > /dev/null
      interval: 15s
      timeout: 15s
      start_period: 60s
    restart: unless-stopped

  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${FACTSTREAM_NEO4J_PASSWORD:?choose a password of 8 or more characters, with no slash}
      NEO4J_dbms_usage__report_enabled: 'false'
      NEO4J_client_allow__telemetry: 'false'
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell 'RETURN 1'
      interval: 15s
      timeout: 15s
      start_period: 90s
    restart: unless-stopped

  factstream:
    build: .
    command: [run, --follow]
    # Passes signals on, and reaps the tensor processes.
    init: true
    environment:
      FACTSTREAM_KAFKA: kafka:29092
      FACTSTREAM_NEO4J: bolt://neo4j:7687
      FACTSTREAM_NEO4J_USER: neo4j
      FACTSTREAM_NEO4J_PASSWORD: ${FACTSTREAM_NEO4J_PASSWORD}
      # Passed on only where .env sets it.
      FACTSTREAM_WIKIDATA:
      FACTSTREAM_HOST: 0.0.0.0
      FACTSTREAM_PORT: 7390
      FACTSTREAM_ALLOW_HOST: factstream
      FACTSTREAM_TOKEN: ${FACTSTREAM_TOKEN:?choose a token of 16 or more characters}
    ports:
      - 127.0.0.1:7390:7390
    volumes:
      - factstream:/data
    depends_on:
      kafka:
        condition: service_healthy
      neo4j:
        condition: service_healthy
    healthcheck:
      test: [CMD, factstream, status, --check]
      interval: 60s
      timeout: 30s
      start_period: 60s
    stop_grace_period: 30s
    restart: unless-stopped

  # Takes the place of the one above: docker compose --profile gpu up --scale factstream=0. See docs/devices.md.
  factstream-gpu:
    extends: factstream
    profiles: [gpu]
    build:
      context: .
      target: gpu
    environment:
      FACTSTREAM_DEVICE: ${FACTSTREAM_DEVICE:-auto}
    networks:
      default:
        aliases: [factstream]
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu, compute, utility, graphics]

  prometheus:
    image: prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    secrets: [token]
    volumes:
      - ./monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${FACTSTREAM_TOKEN}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/factstream/dashboards/factstream.json
      GF_ANALYTICS_REPORTING_ENABLED: 'false'
      GF_ANALYTICS_CHECK_FOR_UPDATES: 'false'
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./monitoring/grafana/datasources.yml:/etc/grafana/provisioning/datasources/factstream.yml:ro
      - ./monitoring/grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/factstream.yml:ro
      - ./monitoring/grafana/factstream.json:/etc/factstream/dashboards/factstream.json:ro
      - grafana:/var/lib/grafana
    depends_on: [prometheus]
    restart: unless-stopped

secrets:
  token:
    environment: FACTSTREAM_TOKEN

volumes:
  prometheus:
  grafana:
  kafka:
  neo4j:
  factstream:
