FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /src
COPY pyproject.toml uv.lock README.md ./
COPY bot bot
COPY data data
COPY engine engine
RUN UV_PROJECT_ENVIRONMENT=/opt/usher uv sync --locked --no-dev --no-editable --compile-bytecode --no-cache

FROM python:3.12-slim
COPY --from=build /opt/usher /opt/usher
RUN useradd --create-home usher && install -d -o usher -m 700 /var/lib/usher
USER usher
WORKDIR /var/lib/usher
ENV PATH=/opt/usher/bin:$PATH USHER_DATA_DIR=/var/lib/usher HF_HOME=/var/lib/usher/huggingface
VOLUME /var/lib/usher
# The check waits 30 seconds for a locked database before it says so.
HEALTHCHECK --interval=1m --timeout=45s --start-period=5m CMD ["usher", "status"]
ENTRYPOINT ["usher"]
CMD ["run"]
