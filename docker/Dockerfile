# From the project's root: docker build -f docker/Dockerfile .
FROM python:3.14-slim-trixie AS base
ENV PATH=/opt/intheknow/bin:$PATH \
    INTHEKNOW_DOWNLOADS=/opt/intheknow/downloads \
    INTHEKNOW_HOME=/data \
    PYTHONUNBUFFERED=1

FROM base AS build
WORKDIR /src
COPY requirements.txt ./
RUN python -m venv /opt/intheknow && pip install --no-cache-dir --no-deps -r requirements.txt
COPY . .
# Both models, and PostgreSQL's programs for backups, so that a container downloads nothing.
RUN pip install --no-cache-dir --no-deps . && intheknow download

FROM base
RUN useradd --uid 10001 --home-dir /data --no-create-home intheknow \
    && install --directory --owner=intheknow --mode=700 /data
COPY --from=build /opt/intheknow /opt/intheknow
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["intheknow"]
CMD ["run", "web", "--bind=0.0.0.0:8000"]
