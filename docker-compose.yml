# Settings come from an .env file beside this one; see docs/operations.md.
x-riskboard: &riskboard
  build: .
  init: true
  restart: unless-stopped
  volumes: [data:/data]
  environment:
    RISKBOARD_URL: ${RISKBOARD_URL:?Set it to the site's public address}
    RISKBOARD_SECRET_KEY: ${RISKBOARD_SECRET_KEY:?Set it to the output of openssl rand -hex 32}
    RISKBOARD_DATABASE_URL: ${RISKBOARD_DATABASE_URL:-postgresql://riskboard:${POSTGRES_PASSWORD}@postgres/riskboard}
    RISKBOARD_REDIS_URL: ${RISKBOARD_REDIS_URL:-redis://redis/0}
    RISKBOARD_SITE_NAME:
    RISKBOARD_CONTACT:
    RISKBOARD_PRIVACY_NOTICE:
    RISKBOARD_REQUIRE_TWO_FACTOR:
    RISKBOARD_PROXIES: ${RISKBOARD_PROXIES:-1}
    RISKBOARD_SILENT_SECONDS:
    RISKBOARD_THREADS:
    RISKBOARD_LOG_LEVEL:
    RISKBOARD_EMAIL_URL:
    RISKBOARD_EMAIL_FROM:
    RISKBOARD_S3_BUCKET:
    RISKBOARD_S3_ENDPOINT:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_SESSION_TOKEN:
    AWS_DEFAULT_REGION:
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-timing: &timing {interval: 30s, timeout: 20s, start_period: 60s}

services:
  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      RISKBOARD_URL: ${RISKBOARD_URL}
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]
    healthcheck: {test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:2019/metrics"], interval: 30s}

  migrate:
    <<: *riskboard
    command: [riskboard, migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *riskboard
    command: [riskboard, web]
    ports: ["127.0.0.1:8000:8000"]  # for a proxy of your own
    healthcheck: {<<: *timing, test: [CMD, riskboard, health, web]}

  worker:
    <<: *riskboard
    command: [riskboard, worker]
    healthcheck: {<<: *timing, test: [CMD, riskboard, health, scoring]}

  background:
    <<: *riskboard
    command: [riskboard, worker, --background]
    healthcheck: {<<: *timing, test: [CMD, riskboard, health, background]}

  scheduler:
    <<: *riskboard
    command: [riskboard, scheduler]
    # An idle worker is woken by the scheduler alone, so its heartbeat shows that both are alive.
    healthcheck: {<<: *timing, test: [CMD, riskboard, health, background]}

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: riskboard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it to the output of openssl rand -hex 32}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck: {test: [CMD, pg_isready, --host, 127.0.0.1, --username, riskboard], interval: 5s, retries: 12}

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""]  # it holds nothing that must last
    healthcheck: {test: [CMD, redis-cli, ping], interval: 5s}

volumes:
  certificates:
  data:
  database:
