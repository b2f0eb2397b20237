FROM python:3.13-slim
COPY . /src
# The links keep backups, and the credentials that a login writes, in the volume.
RUN apt-get update && apt-get install -y --no-install-recommends postgresql-client \
    && rm -r /var/lib/apt/lists \
    && pip install --no-cache-dir --constraint /src/constraints.txt '/src[cluster]' \
    && useradd --system --uid 1000 jobgate \
    && install -d -o jobgate /srv/jobgate /srv/jobgate/data \
    && install -m 644 /src/channels.yaml /srv/jobgate/ \
    && ln -s data/backups data/.env /srv/jobgate/ \
    && rm -r /src
USER jobgate
WORKDIR /srv/jobgate
ENV JOBGATE_HOST=0.0.0.0 PYTHONUNBUFFERED=1
VOLUME /srv/jobgate/data
EXPOSE 8080
HEALTHCHECK CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ.get('JOBGATE_PORT') or 8080)); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["jobgate"]
CMD ["serve"]
