FROM rust:1.95-slim-bookworm AS build
WORKDIR /build
COPY Cargo.toml Cargo.lock build.rs ./
COPY benches benches
COPY migrations migrations
COPY src src
COPY static static
COPY tests tests
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN install -d -o 10001 -g 10001 /data
COPY --from=build /build/target/release/noughts /usr/local/bin/noughts
USER 10001:10001
ENV NOUGHTS_LISTEN=0.0.0.0:8080 NOUGHTS_DATA_DIR=/data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=6s --start-period=60s CMD ["noughts", "healthcheck"]
ENTRYPOINT ["noughts"]
