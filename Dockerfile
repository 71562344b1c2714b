FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY constraints.txt pyproject.toml README.md ./
RUN pip install --no-cache-dir --constraint constraints.txt uv
COPY src src
RUN uv venv /opt/sayso \
 && uv pip install --no-cache --compile-bytecode --python /opt/sayso/bin/python \
      --constraints constraints.txt ".[firestore]"
# The doctor downloads the model for search by meaning, so that a new container need not.
RUN HF_HOME=/opt/models SAYSO_HOME=/tmp/sayso /opt/sayso/bin/sayso doctor

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home sayso \
 && install --directory --owner sayso --mode 0700 /data
COPY --from=build /opt/sayso /opt/sayso
COPY --from=build --chown=sayso /opt/models /home/sayso/.cache/huggingface
ENV PATH=/opt/sayso/bin:$PATH SAYSO_HOME=/data
USER 10001
WORKDIR /home/sayso
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["sayso"]
CMD ["serve", "--host", "0.0.0.0", "--no-link"]
