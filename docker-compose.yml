# `docker compose up` needs no other step. Settings go in .env: see .env.example.
services:
  app:
    build: .
    ports:
      # Only this computer can connect until NOUGHTS_LISTEN says otherwise, since plain http would expose passwords.
      - "${NOUGHTS_LISTEN:-127.0.0.1:8080}:8080"
    environment:
      NOUGHTS_PUBLISHED: ${NOUGHTS_LISTEN:-127.0.0.1:8080}
      DATABASE_URL: postgres://noughts@db/noughts
      PGPASSWORD: ${POSTGRES_PASSWORD:-noughts}
      NOUGHTS_DATABASE_CONNECTIONS: ${NOUGHTS_DATABASE_CONNECTIONS:-}
      NOUGHTS_PUBLIC_URL: ${NOUGHTS_PUBLIC_URL:-}
      NOUGHTS_SITE_NAME: ${NOUGHTS_SITE_NAME:-}
      NOUGHTS_CONTACT: ${NOUGHTS_CONTACT:-}
      NOUGHTS_NOTICE_FILE: ${NOUGHTS_NOTICE_FILE:-}
      NOUGHTS_SMTP_HOST: ${NOUGHTS_SMTP_HOST:-}
      NOUGHTS_SMTP_PORT: ${NOUGHTS_SMTP_PORT:-}
      NOUGHTS_SMTP_TLS: ${NOUGHTS_SMTP_TLS:-}
      NOUGHTS_SMTP_USERNAME: ${NOUGHTS_SMTP_USERNAME:-}
      NOUGHTS_SMTP_PASSWORD: ${NOUGHTS_SMTP_PASSWORD:-}
      NOUGHTS_SMTP_USERNAME_FILE: ${NOUGHTS_SMTP_USERNAME_FILE:-}
      NOUGHTS_SMTP_PASSWORD_FILE: ${NOUGHTS_SMTP_PASSWORD_FILE:-}
      NOUGHTS_SMTP_CA_FILE: ${NOUGHTS_SMTP_CA_FILE:-}
      NOUGHTS_MAIL_FROM: ${NOUGHTS_MAIL_FROM:-}
      NOUGHTS_SIGNUP: ${NOUGHTS_SIGNUP:-}
      NOUGHTS_SIGNUP_DOMAINS: ${NOUGHTS_SIGNUP_DOMAINS:-}
      NOUGHTS_TRUSTED_PROXIES: ${NOUGHTS_TRUSTED_PROXIES:-}
      NOUGHTS_SHARED_NETWORKS: ${NOUGHTS_SHARED_NETWORKS:-}
      NOUGHTS_RATE_LIMITS: ${NOUGHTS_RATE_LIMITS:-}
      NOUGHTS_MAX_SOCKETS: ${NOUGHTS_MAX_SOCKETS:-}
      NOUGHTS_METRICS_LISTEN: ${NOUGHTS_METRICS_LISTEN:-}
      NOUGHTS_LOG_FORMAT: ${NOUGHTS_LOG_FORMAT:-}
      RUST_LOG: ${RUST_LOG:-}
    volumes:
      # For the files that settings name, such as the notice.
      - ./config:/config:ro
    depends_on:
      db:
        condition: service_healthy
    healthcheck:
      test: [CMD, noughts, healthcheck]
      interval: 10s
      timeout: 6s
      start_period: 60s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    logging: &bounded-log
      options:
        max-size: 20m

  db:
    image: postgres:18
    environment:
      POSTGRES_USER: noughts
      # No port is published, so only the other containers can try this password.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-noughts}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the socket answers before the first start has finished.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, noughts]
      interval: 3s
      retries: 20
    restart: unless-stopped
    logging: *bounded-log

  caddy:
    profiles: [https]
    image: caddy:2
    ports: ["80:80", "443:443"]
    # Caddy would serve only the exact path in a site's address, even a bare `/`. So it gets the URL without its path.
    command:
      - sh
      - -c
      - SITE=$$(echo "$$PUBLIC_URL" | cut -d / -f 1-3) exec caddy run --config /etc/caddy/Caddyfile
    environment:
      PUBLIC_URL: ${NOUGHTS_PUBLIC_URL:-}
      UPSTREAM: app:8080
    volumes:
      - ./docs/proxies/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on: [app]
    restart: unless-stopped
    logging: *bounded-log

volumes:
  database:
  certificates:
