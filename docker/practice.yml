# Use this file together with docker-compose.yml. It adds the practice site and points the bots at it.

x-on-practice: &on-practice
  environment:
    # The site is reached by its service name, because the browser may run in a grid node's container.
    LIGHTUP_BASE_URL: http://practice:8023/
    LIGHTUP_PAUSE: ${LIGHTUP_PAUSE:-0s}
  depends_on:
    practice: { condition: service_healthy }

services:
  bot: *on-practice
  server:
    <<: *on-practice
    profiles: [server]
  grid-bot:
    <<: *on-practice
    profiles: [grid]

  practice:
    build:
      context: .
      args:
        RUST_IMAGE: ${RUST_IMAGE:-rust:1.95-slim-bookworm}
        BASE_IMAGE: ${BASE_IMAGE:-debian:bookworm-slim}
    command: [practice, --host, 0.0.0.0, --port, "8023"]
    healthcheck:
      test: [CMD, bash, -c, ": < /dev/tcp/127.0.0.1/8023"]
      interval: 1s
      retries: 30
