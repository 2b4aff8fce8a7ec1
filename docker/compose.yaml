# Put REDIS_PASSWORD=… (letters and digits) in .env beside this file, and run: docker compose up --scale worker=2
name: nightporter

x-environment: &environment
  NIGHTPORTER_REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@redis:6379/0
  NIGHTPORTER_VIDEO_REDIS_URL: redis://:${REDIS_PASSWORD}@redis-video:6379/0

x-process: &process
  restart: unless-stopped
  init: true
  environment: *environment
  depends_on:
    redis: {condition: service_healthy}
    redis-video: {condition: service_healthy}

x-agent: &agent
  <<: *process
  build: {context: .., dockerfile: docker/Dockerfile, target: agents}
  env_file: .env
  volumes: [./settings:/settings:ro, data:/data, sample:/sample:ro]

# Workers get no settings file, and so no camera's password.
x-worker: &worker
  <<: *process
  build: {context: .., dockerfile: docker/Dockerfile, target: worker}
  volumes: [models:/models]

x-redis: &redis
  image: redis:7.4-alpine
  restart: unless-stopped
  environment:
    REDISCLI_AUTH: ${REDIS_PASSWORD}
  healthcheck:
    test: [CMD-SHELL, redis-cli ping | grep -q PONG]
    interval: 5s

services:
  redis:
    <<: *redis
    command: redis-server --requirepass ${REDIS_PASSWORD} --appendonly yes --appendfsync always --save "" --maxmemory-policy noeviction
    ports: ["127.0.0.1:6379:6379"]
    volumes: [redis:/data]
  redis-video:
    <<: *redis
    command: redis-server --requirepass ${REDIS_PASSWORD} --save "" --maxmemory 1gb --maxmemory-policy allkeys-lru
    ports: ["127.0.0.1:6380:6379"]
  sample-camera:
    build: {context: .., dockerfile: docker/Dockerfile, target: worker}
    command: python -m nightporter.staging /sample
    volumes: [sample:/sample]
    healthcheck: {disable: true}
  coordinator:
    <<: *agent
    command: python -m agents.coordinator
  event:
    <<: *agent
    command: python -m agents.event
    depends_on:
      redis: {condition: service_healthy}
      sample-camera: {condition: service_completed_successfully}
  monitor:
    <<: *agent
    command: python -m agents.monitor
  dashboard:
    <<: *agent
    command: python -m dashboard
    environment:
      <<: *environment
      NIGHTPORTER_DASHBOARD__HOST: 0.0.0.0
    ports: ["127.0.0.1:8750:8750"]
  worker:
    <<: *worker
    command: python -m agents.worker --queues fast
  semantic-worker:
    <<: *worker
    command: python -m agents.worker --queues semantic

volumes:
  data:
  models:
  redis:
  sample:
