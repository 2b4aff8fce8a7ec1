# Three targets: agents, which has no ML framework; worker; and worker-cuda.
FROM python:3.15-slim-trixie AS wheel
WORKDIR /source
COPY . .
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /wheel . && python docker/light_requirements.py > /wheel/light.txt

FROM python:3.15-slim-trixie AS base
# hadolint ignore=DL3008
RUN apt-get update && apt-get install -y --no-install-recommends libgl1 libglib2.0-0t64 && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home nightporter \
    && install -d -o nightporter -m 700 /data /models /sample
ENV NIGHTPORTER_DATA_DIR=/data XDG_CACHE_HOME=/models PYTHONSAFEPATH=1 PYTHONUNBUFFERED=1
WORKDIR /settings
HEALTHCHECK --interval=30s --timeout=10s --start-period=15m CMD ["python", "-m", "agents.check"]

FROM base AS agents
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install --no-cache-dir --requirement /wheel/light.txt && pip install --no-cache-dir --no-deps /wheel/*.whl
USER 10001
CMD ["python", "-m", "agents.event"]

FROM base AS worker
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install --no-cache-dir --index-url https://download.pytorch.org/whl/cpu torch==2.16.0 torchvision==0.29.2 \
    && pip install --no-cache-dir /wheel/*.whl
USER 10001
CMD ["python", "-m", "agents.worker"]

FROM base AS worker-cuda
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install --no-cache-dir torch==2.16.0 torchvision==0.29.2 && pip install --no-cache-dir /wheel/*.whl
USER 10001
CMD ["python", "-m", "agents.worker"]
