FROM python:3.13-slim-trixie

# pg_dump and pg_restore, for riskboard backup and restore. Their version must match the server's.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt /source \
    && rm -rf /source \
    && useradd --system --create-home riskboard \
    && install --directory --owner riskboard --mode 700 /data

USER riskboard
WORKDIR /data
VOLUME /data
ENV RISKBOARD_DATA_DIR=/data RISKBOARD_HOST=0.0.0.0 NUMBA_CACHE_DIR=/data/compiled
EXPOSE 8000
CMD ["riskboard", "serve"]
