# See docs/deploying.md. Each process's own command line is in newsrooms/local/roles.py.
name: intheknow

x-intheknow: &intheknow
  build:
    context: ..
    dockerfile: docker/Dockerfile
  env_file: .env
  environment:
    DATABASE_URL: postgresql://intheknow:${POSTGRES_PASSWORD:?set it in .env}@postgres/intheknow
    CELERY_BROKER_URL: redis://valkey
    # The host's proxy arrives through Docker's gateway, and the port is open to the host alone.
    INTHEKNOW_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    INTHEKNOW_DATABASE_FOLDER: /data # volumes share a disk
  volumes: [data:/data]
  init: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  logging: &logging
    driver: local # which rotates

x-process: &process
  <<: *intheknow
  restart: unless-stopped
  depends_on:
    migrate: { condition: service_completed_successfully }
    valkey: { condition: service_healthy }

services:
  postgres:
    image: postgres:18
    command:
      - postgres
      - --shared_buffers=256MB
      - --work_mem=32MB
      - --max_wal_size=2GB
      - --random_page_cost=1.1
      - --io_method=sync
      - --log_min_error_statement=panic # statements hold posts' text and tokens
      - --log_error_verbosity=terse # and an error's details quote the row
    environment:
      POSTGRES_USER: intheknow
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql]
    shm_size: 512mb
    stop_grace_period: 1m
    restart: unless-stopped
    logging: *logging
    healthcheck:
      # By TCP, since the server that sets up a new volume listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=intheknow]
      interval: 5s
      start_period: 2m

  valkey:
    image: valkey/valkey:9
    # Nothing is saved: Postgres knows what is due.
    command: [valkey-server, --save, "", --maxmemory, 128mb, --maxmemory-policy, allkeys-lru]
    restart: unless-stopped
    logging: *logging
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 5s

  migrate:
    <<: *intheknow
    command: [migrate, --no-input]
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *process
    command: [run, web, "--bind=0.0.0.0:8000"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz', timeout=5)
      interval: 30s
      start_period: 3m

  worker:
    <<: *process
    command: [run, worker]

  fetcher:
    <<: *process
    command: [run, fetcher]

  beat:
    <<: *process
    command: [run, beat]

  collector:
    <<: *process
    command: [run, collector]

volumes:
  data: # the secret key, and backups
  postgres:
