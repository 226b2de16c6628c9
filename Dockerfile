FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package dicehall

FROM debian:bookworm-slim
# curl is for the health check.
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home dicehall \
    && install -d -o dicehall -g dicehall /data
COPY --from=build /source/target/release/dicehall /usr/local/bin/dicehall
USER 10001
WORKDIR /data
VOLUME /data
ENV DICEHALL_LISTEN=0.0.0.0:4201 DICEHALL_WEB=0.0.0.0:4202
EXPOSE 4201 4202
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
    CMD ["curl", "--fail", "--silent", "http://127.0.0.1:4202/healthz"]
ENTRYPOINT ["dicehall"]
CMD ["serve"]
