# Untested: no Docker engine has run this. docs/operations.md says how to start it, and what was tried in its place.
name: sluice

services:
  sluice:
    build: .
    # Reaps the processes that checks and imports leave behind when they are killed.
    init: true
    restart: unless-stopped
    # Requests get 10 seconds to end, and jobs stop after them.
    stop_grace_period: 30s
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      SLUICE_DATABASE_URL: postgresql://sluice:${POSTGRES_PASSWORD:?set it in .env, to the output of openssl rand -hex 32}@postgres/sluice
      SLUICE_SECRET_KEY: ${SLUICE_SECRET_KEY:?set it in .env, to the output of openssl rand -hex 32}
      SLUICE_PUBLIC_URL: ${SLUICE_PUBLIC_URL:-}
    ports:
      # Plain HTTP, so other machines come through a proxy.
      - 127.0.0.1:3000:3000
    volumes:
      - data:/data

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: sluice
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, to the output of openssl rand -hex 32}
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=sluice]
      interval: 5s
      retries: 24
    volumes:
      - postgres:/var/lib/postgresql/data

volumes:
  data:
  postgres:
