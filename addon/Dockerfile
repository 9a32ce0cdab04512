# Built from the folder that scripts/package writes, which has the wheel and requirements.txt.
FROM python:3.13-slim-trixie

ENV PATH=/opt/agenthub/bin:$PATH
COPY requirements.txt /tmp/hub/
# Libraries' tests and litellm's own server never run here, so their bytecode goes.
RUN useradd --no-create-home --uid 10001 agenthub \
    && python3 -m venv /opt/agenthub \
    && pip install --no-cache-dir --only-binary :all: -r /tmp/hub/requirements.txt \
    && find /opt/agenthub -name __pycache__ \( -path '*/tests/*' -o -path '*/litellm/proxy/*/*' \) -prune -exec rm -r {} +

COPY *.whl /tmp/hub/
COPY run.sh /
RUN pip install --no-cache-dir --no-index /tmp/hub/*.whl \
    && chmod 755 /run.sh \
    && rm -r /tmp/hub

ENV HOME=/tmp AGENTHUB_HOST=0.0.0.0 AGENTHUB_PORT=8080 AGENTHUB_SUPERVISOR_URL=http://supervisor
CMD ["/run.sh", "serve"]
