# Kafka, Neo4j and factstream on one machine, published on loopback only. See docs/servers.md.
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
    volumes:
      - factstream:/data
    depends_on:
      kafka:
        condition: service_healthy
      neo4j:
        condition: service_healthy
    healthcheck:
      test: [CMD, factstream, status, --json]
      interval: 60s
      timeout: 30s
      start_period: 60s
    stop_grace_period: 30s
    restart: unless-stopped

volumes:
  kafka:
  neo4j:
  factstream:
