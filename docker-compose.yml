# A batch on the real site:   docker compose up
# The dated puzzles, always:  docker compose --profile server up --detach server
# On the practice site:       docker compose -f docker-compose.yml -f docker/practice.yml up --exit-code-from bot
# On Selenium Grid:           LIGHTUP_JOBS=3 docker compose --profile grid up --scale node=3 grid-bot
#
# docs/docker.md and docs/server.md explain the variables.

x-settings: &settings
  LIGHTUP_SIZE: ${LIGHTUP_SIZE:-7x7}
  LIGHTUP_DIFFICULTY: ${LIGHTUP_DIFFICULTY:-}
  LIGHTUP_COUNT: ${LIGHTUP_COUNT:-10}
  LIGHTUP_BASE_URL: ${LIGHTUP_BASE_URL:-}
  LIGHTUP_PRACTICE: ${LIGHTUP_PRACTICE:-}
  LIGHTUP_JOBS: ${LIGHTUP_JOBS:-}
  LIGHTUP_PAUSE: ${LIGHTUP_PAUSE:-}
  LIGHTUP_RESUME: ${LIGHTUP_RESUME:-}
  LIGHTUP_RETRIES: ${LIGHTUP_RETRIES:-}
  LIGHTUP_MAX_OUTAGE: ${LIGHTUP_MAX_OUTAGE:-}
  LIGHTUP_TIMEOUT: ${LIGHTUP_TIMEOUT:-}
  LIGHTUP_SEED: ${LIGHTUP_SEED:-}
  LIGHTUP_INPUT: ${LIGHTUP_INPUT:-}
  LIGHTUP_SOLVER: ${LIGHTUP_SOLVER:-}
  LIGHTUP_KEEP_SCREENSHOTS: ${LIGHTUP_KEEP_SCREENSHOTS:-}
  LIGHTUP_KEEP_DAYS: ${LIGHTUP_KEEP_DAYS:-}
  LIGHTUP_NOTIFY: ${LIGHTUP_NOTIFY:-}
  LIGHTUP_NOTIFY_FILE: ${LIGHTUP_NOTIFY_FILE:-}
  LIGHTUP_NOTIFY_FORMAT: ${LIGHTUP_NOTIFY_FORMAT:-}
  LIGHTUP_NOTIFY_ON: ${LIGHTUP_NOTIFY_ON:-}
  LIGHTUP_PING: ${LIGHTUP_PING:-}
  LIGHTUP_PING_FILE: ${LIGHTUP_PING_FILE:-}
  LIGHTUP_PUBLIC_URL: ${LIGHTUP_PUBLIC_URL:-}
  LIGHTUP_QUIET: ${LIGHTUP_QUIET:-}
  TZ: ${TZ:-UTC}
  PUID: ${PUID:-}
  PGID: ${PGID:-}
  # A user who sets LIGHTUP_EVERY or LIGHTUP_AT wants the server, which reads SERVER_* variables
  # instead. The entrypoint refuses to start if this is not empty, and names the right variables.
  MISPLACED_SERVER_SETTINGS: ${LIGHTUP_EVERY:-}${LIGHTUP_AT:-}
  # A batch must end, so these overrule any schedule in config.toml.
  LIGHTUP_EVERY: auto
  LIGHTUP_AT: auto
  # config.toml may name the host's browser and folders, which a container does not have.
  LIGHTUP_BROWSER: auto
  LIGHTUP_BROWSER_PATH: auto
  LIGHTUP_DRIVER_PATH: auto
  LIGHTUP_SCREENSHOTS: screenshots

x-bot: &bot
  build:
    context: .
    args:
      RUST_IMAGE: ${RUST_IMAGE:-rust:1.95-slim-bookworm}
      BASE_IMAGE: ${BASE_IMAGE:-debian:bookworm-slim}
  # The entrypoint starts as root, and at once switches to the user who owns ./results.
  user: root
  volumes:
    - ./results:/data/results
    - ./screenshots:/data/screenshots
    - ./config.toml:/data/config.toml:ro

services:
  bot:
    <<: *bot
    shm_size: 1gb
    environment:
      <<: *settings
      LIGHTUP_WEBDRIVER: ${LIGHTUP_WEBDRIVER:-auto}
      LIGHTUP_HEADLESS: "true"

  server:
    <<: *bot
    profiles: [server]
    restart: unless-stopped
    ports: ["${SERVER_HOST:-127.0.0.1}:${SERVER_PORT:-8080}:8080"]
    shm_size: 1gb
    environment:
      <<: *settings
      # The server's variables are called SERVER_*, so that setting them in .env does not affect
      # the batch service.
      LIGHTUP_SIZE: ${SERVER_SIZE:-daily,weekly,monthly}
      LIGHTUP_DIFFICULTY: ${SERVER_DIFFICULTY:-}
      LIGHTUP_COUNT: ${SERVER_COUNT:-10}
      LIGHTUP_DATE: ${SERVER_DATE:-all}
      LIGHTUP_EVERY: ${SERVER_EVERY:-6h}
      LIGHTUP_AT: ${SERVER_AT:-auto}
      LIGHTUP_LISTEN: 0.0.0.0:8080
      LIGHTUP_WEBDRIVER: ${LIGHTUP_WEBDRIVER:-auto}
      LIGHTUP_HEADLESS: "true"
    healthcheck:
      test: [CMD, lightup-bot, status]
      interval: 15s
      retries: 2
    logging:
      driver: json-file
      options: { max-size: 5m, max-file: "3" }

  grid-bot:
    <<: *bot
    profiles: [grid]
    environment:
      <<: *settings
      LIGHTUP_WEBDRIVER: http://hub:4444
      # The browser shows a window on the node's display, so that you can watch it through noVNC.
      LIGHTUP_HEADED: "true"
    depends_on:
      hub: { condition: service_healthy }
      node: { condition: service_healthy }

  hub:
    profiles: [grid]
    image: ${HUB_IMAGE:-selenium/hub:4.48.0-20260905}
    ports: ["127.0.0.1:4444:4444"]
    healthcheck:
      # This checks only that the hub answers. It cannot be ready yet, because the nodes wait for it.
      test: [CMD, curl, -fs, -o, /dev/null, "http://localhost:4444/status"]
      interval: 3s
      retries: 40

  node:
    profiles: [grid]
    image: ${NODE_IMAGE:-selenium/node-chromium:4.48.0-20260905}
    shm_size: 2gb
    environment:
      SE_EVENT_BUS_HOST: hub
    # Each node's noVNC gets a free port, which `docker compose --profile grid ps` shows.
    ports: ["127.0.0.1::7900"]
    depends_on:
      hub: { condition: service_healthy }
    healthcheck:
      test: [CMD, curl, -fs, -o, /dev/null, "http://localhost:5555/status"]
      interval: 3s
      retries: 40
