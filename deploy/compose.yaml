# Sayso on PostgreSQL. See docs/deployment.md.
name: sayso

services:
  sayso:
    build: ..
    restart: unless-stopped
    ports: ["127.0.0.1:8000:8000"]
    env_file: .env
    environment:
      SAYSO_DATABASE_URL: postgresql://sayso@database/sayso
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
      SAYSO_SECRET_KEY: ${SAYSO_SECRET_KEY:?Set SAYSO_SECRET_KEY in deploy/.env}
    volumes: ["data:/data", "models:/home/sayso/.cache"]
    stop_grace_period: 40s # Sayso gives up by itself after 35
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      database: { condition: service_healthy }

  database:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    environment:
      POSTGRES_USER: sayso
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
    volumes: ["database:/var/lib/postgresql"]
    shm_size: 256mb
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sayso]
      interval: 5s
      retries: 12

volumes:
  data:
  models:
  database:
