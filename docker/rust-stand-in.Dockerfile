# This image stands in for the official Rust image. stand-ins.sh gathers the files that it copies.
ARG BASE_IMAGE
FROM ${BASE_IMAGE}
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev
COPY toolchain /usr/local
COPY registry /root/.cargo/registry
ENV CARGO_NET_OFFLINE=true
