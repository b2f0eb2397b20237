services:
  jobgate:
    build: .
    restart: unless-stopped
    init: true
    env_file: [{path: .env, required: false}]
    ports: ["127.0.0.1:${JOBGATE_PORT:-8080}:${JOBGATE_PORT:-8080}"]
    volumes:
      - ./channels.yaml:/srv/jobgate/channels.yaml:ro
      - data:/srv/jobgate/data

volumes:
  data:
