FROM python:3.12-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/alison && /opt/alison/bin/pip install --no-cache-dir ".[postgres]"

FROM python:3.12-slim
RUN useradd --uid 10001 --no-create-home alison && install -d -o alison -m 0700 /data
COPY --from=build /opt/alison /opt/alison
ENV PATH=/opt/alison/bin:$PATH ALISON_HOME=/data
USER 10001
VOLUME /data
ENTRYPOINT ["alison"]
CMD ["run"]
