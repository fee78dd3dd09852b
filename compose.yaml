# NEO4J_PASSWORD=... REDIS_PASSWORD=... docker compose up
# Add "--profile workers" before "up" for a worker. Both servers listen on loopback only.
services:
  neo4j:
    image: neo4j:2026.08.1-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to at least 8 characters}
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, http://localhost:7474]
      interval: 5s
      retries: 24

  redis:
    image: redis:8
    command:
      - --appendonly
      - "yes"
      - --maxmemory-policy
      - noeviction
      - --requirepass
      - ${REDIS_PASSWORD:?set REDIS_PASSWORD to letters and digits}
    ports:
      - 127.0.0.1:6379:6379
    volumes:
      - redis:/data

  worker:
    profiles: [workers]
    build: .
    # A KB that was pushed to the server above, or a pack's URL.
    command: [worker, --kb, "${SIXHOP_KB:-bolt://neo4j}"]
    environment:
      REDIS_URL: redis://:${REDIS_PASSWORD}@redis
      NEO4J_URI: bolt://neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
    volumes:
      - cache:/cache
    depends_on:
      neo4j: { condition: service_healthy }
      redis: { condition: service_started }
    restart: on-failure
    stop_grace_period: 2m

volumes:
  neo4j:
  redis:
  cache:
