FROM node:22-bookworm-slim AS base
# LadybugDB links against the system's OpenSSL.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libssl3 \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /opt/factstream

FROM base AS build
COPY package.json package-lock.json ./
# Of the install scripts, only LadybugDB's is needed: it puts its binary in place.
RUN npm ci --ignore-scripts && npm rebuild @ladybugdb/core
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM base
COPY --from=build /opt/factstream/node_modules node_modules
COPY --from=build /opt/factstream/dist dist
COPY package.json LICENSE ./
COPY sample sample
COPY starter starter
RUN chmod +x dist/src/cli/main.js \
    && ln -s /opt/factstream/dist/src/cli/main.js /usr/local/bin/factstream \
    && install -d -o node -g node /data
ENV NODE_ENV=production \
    FACTSTREAM_DATA=/data \
    FACTSTREAM_WIKIDATA=/opt/factstream/sample/wikidata.json
USER node
VOLUME /data
ENTRYPOINT ["factstream"]
CMD ["--help"]
