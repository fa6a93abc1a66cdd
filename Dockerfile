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

FROM base AS runtime
COPY --from=build /opt/factstream/node_modules node_modules
COPY --from=build /opt/factstream/dist dist
COPY package.json LICENSE ./
COPY sample sample
COPY starter starter
RUN chmod +x dist/src/app/cli/main.js \
    && ln -s /opt/factstream/dist/src/app/cli/main.js /usr/local/bin/factstream \
    && install -d -o node -g node /data
ENV NODE_ENV=production \
    FACTSTREAM_DATA=/data
USER node
VOLUME /data
ENTRYPOINT ["factstream"]
CMD ["--help"]

# libtensorflow 2.9.1, which tfjs-node-gpu downloads, was built for CUDA 11.2 and cuDNN 8.1.
FROM nvidia/cuda:11.2.2-cudnn8-runtime-ubuntu20.04 AS cuda
RUN mkdir /libraries \
    && cp --archive /usr/local/cuda/lib64/*.so* /usr/lib/x86_64-linux-gnu/libcudnn*.so* /libraries

FROM build AS native
# The binding is compiled if no prebuilt one can be downloaded.
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates g++ make python3
RUN FACTSTREAM_NATIVE_HOME=/opt/native node dist/src/app/cli/main.js setup-native --from tensorflow

# The libraries are copied out of NVIDIA's image, because its Ubuntu lacks the OpenSSL 3 that LadybugDB needs.
FROM runtime AS gpu
USER root
COPY --from=cuda /libraries /opt/cuda
COPY --from=native /opt/native /opt/native
# Vulkan's loader, and what NVIDIA's Vulkan driver links against, are for --device webgpu.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libvulkan1 libegl1 libxext6 \
    && rm -rf /var/lib/apt/lists/* \
    && echo /opt/cuda > /etc/ld.so.conf.d/cuda.conf \
    && ldconfig
ENV FACTSTREAM_NATIVE_HOME=/opt/native \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics
USER node

# Last, so that it is the default target.
FROM runtime
