# DISCORD_TOKEN comes from a file called .env beside this one. docs/deployment.md says how to add PostgreSQL.
services:
  alison:
    build: .
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?put DISCORD_TOKEN in .env}
      ALISON_DATABASE_URL: ${ALISON_DATABASE_URL:-}
    volumes:
      - home:/data
    restart: unless-stopped
    stop_grace_period: 30s
    init: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    depends_on:
      postgres:
        condition: service_healthy
        required: false

  postgres:
    image: postgres:17
    profiles: [postgres]
    environment:
      POSTGRES_USER: alison
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=alison]
      interval: 5s
      retries: 12

volumes:
  home:
  postgres:
