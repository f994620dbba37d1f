ARG RUST_IMAGE=rust:1.95-slim-bookworm
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${RUST_IMAGE} AS build
WORKDIR /src
# The dependencies are built in a layer of their own, so that a change to our source reuses it.
COPY Cargo.toml Cargo.lock ./
COPY crates/core/Cargo.toml crates/core/
COPY crates/games/Cargo.toml crates/games/
COPY crates/lab/Cargo.toml crates/lab/
COPY crates/python/Cargo.toml crates/python/
RUN for package in . crates/*; do mkdir "$package/src" && touch "$package/src/lib.rs"; done \
 && touch src/main.rs && cargo build --release --locked --lib
COPY crates crates
COPY src src
RUN touch src/lib.rs crates/*/src/lib.rs && cargo build --release --locked

FROM ${BASE_IMAGE}
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
    ca-certificates chromium chromium-driver chromium-headless-shell fonts-dejavu-core tini \
 && rm -rf /var/lib/apt/lists/* \
 && mkdir /opt/headless && ln -s /usr/bin/chromium-headless-shell /opt/headless/chromium \
 && useradd --uid 1000 --create-home bot \
 && install -d -o bot -g bot /data /data/results /data/screenshots
COPY --from=build /src/target/release/lightup-bot /usr/local/bin/
COPY docker/entrypoint.sh /usr/local/bin/
# Chrome's sandbox needs user namespaces, which Docker does not give a container.
ENV LIGHTUP_NO_SANDBOX=true LIGHTUP_RESULTS=results/results.jsonl
USER bot
WORKDIR /data
ENTRYPOINT ["entrypoint.sh"]
CMD ["play"]
