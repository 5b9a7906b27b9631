# Untested: no Docker engine has built or run this. docs/operations.md says what was tried in its place.
FROM node:22-bookworm-slim AS build
WORKDIR /src
COPY . .
# Packing installs and builds, and leaves out what a server does not need.
RUN npm pack --pack-destination /tmp
WORKDIR /opt/sluice
RUN tar -xzf /tmp/sluice-*.tgz --strip-components=1 --no-same-owner \
 && cp /src/package-lock.json . \
 && npm ci --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:22-bookworm-slim
COPY --from=build /opt/sluice /opt/sluice
RUN ln -s /opt/sluice/dist/sluice.js /usr/local/bin/sluice \
 && install -d -o node -g node -m 700 /data
USER node
ENV SLUICE_DATA_DIR=/data PORT=3000
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s --timeout=10s \
  CMD node -e "fetch('http://127.0.0.1:' + process.env.PORT + '/api/health').then((answer) => process.exit(answer.ok ? 0 : 1))"
ENTRYPOINT ["sluice"]
CMD ["serve", "--host", "0.0.0.0"]
