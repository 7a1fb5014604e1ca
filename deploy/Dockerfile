# Build from the top of the checkout: docker build -f deploy/Dockerfile -t mcmason .

FROM python:3.11-bookworm AS build
# "[amulet]" adds that extra. Read its terms in the README first.
ARG EXTRAS=""
WORKDIR /source
COPY pyproject.toml README.md ./
COPY schematics/cottage.schem schematics/
COPY daemon daemon
RUN python -m venv /opt/mcmason && /opt/mcmason/bin/pip install --no-cache-dir ".${EXTRAS}"

FROM python:3.11-slim-bookworm
# For backing up the journal while it is in use.
RUN apt-get update && apt-get install -y --no-install-recommends sqlite3 && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/mcmason /opt/mcmason
# Docker mounts often send no file events, hence the polling.
ENV PATH=/opt/mcmason/bin:$PATH \
    HOME=/tmp \
    NUMBA_CACHE_DIR=/tmp/numba \
    MCMASON_SERVER=/data \
    MCMASON_FOLDER=/schematics \
    MCMASON_POLL=true
WORKDIR /data
# The owner of /data in itzg/minecraft-server. Any other uid works with --user.
USER 1000:1000
ENTRYPOINT ["mcmason"]
CMD ["serve"]
