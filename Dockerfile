FROM rust:1.95-slim-bookworm AS build
WORKDIR /build
COPY Cargo.toml Cargo.lock build.rs ./
COPY benches benches
COPY migrations migrations
COPY src src
COPY static static
COPY tests tests
# The cache keeps the compiled dependencies from one build to the next. Cargo goes by the files' times,
# which can go backwards in a roll-back, so our own crate is always built again.
RUN --mount=type=cache,target=/build/target \
    touch build.rs src/lib.rs src/main.rs && cargo build --profile dist --locked && cp target/dist/noughts .

FROM debian:bookworm-slim
RUN install -d -o 10001 -g 10001 /data
COPY --from=build /build/noughts /usr/local/bin/noughts
USER 10001:10001
ENV NOUGHTS_LISTEN=0.0.0.0:8080 NOUGHTS_PUBLISHED=0.0.0.0:8080 NOUGHTS_DATA_DIR=/data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=6s --start-period=60s CMD ["noughts", "healthcheck"]
ENTRYPOINT ["noughts"]
