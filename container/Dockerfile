# From the root of the checkout: docker build -f container/Dockerfile -t ha-agenthub .
FROM python:3.13-slim-trixie

ENV PATH=/opt/agenthub/bin:$PATH
COPY requirements/hub.txt requirements/build.txt /tmp/hub/
# A new volume takes the owner of the folder that it is mounted on.
# Libraries' tests and litellm's own server never run here, so their bytecode goes.
RUN useradd --no-create-home --uid 10001 agenthub \
    && install -d -o agenthub -g agenthub -m 700 /data \
    && python3 -m venv /opt/agenthub \
    && pip install --no-cache-dir --only-binary :all: -r /tmp/hub/hub.txt \
    && find /opt/agenthub -name __pycache__ \( -path '*/tests/*' -o -path '*/litellm/proxy/*/*' \) -prune -exec rm -r {} +

COPY pyproject.toml README.md LICENSE /tmp/hub/
COPY container/agenthub /tmp/hub/container/agenthub/
RUN python3 -m venv /tmp/hub/tools \
    && /tmp/hub/tools/bin/pip install --no-cache-dir -r /tmp/hub/build.txt \
    && (cd /tmp/hub && tools/bin/hatchling build -t wheel) \
    && pip install --no-cache-dir --no-index /tmp/hub/dist/*.whl \
    && rm -r /tmp/hub

ENV HOME=/tmp AGENTHUB_HOST=0.0.0.0 AGENTHUB_PORT=8080 AGENTHUB_DATA_DIR=/data
USER 10001:10001
VOLUME /data
EXPOSE 8080
HEALTHCHECK --start-period=60s CMD python3 -c "import http.client as h, sys; \
    c = h.HTTPConnection('127.0.0.1', $AGENTHUB_PORT); c.request('GET', '/api/health'); sys.exit(c.getresponse().status != 200)"
CMD ["agenthub", "serve"]
