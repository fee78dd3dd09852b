# The sixhop command, for the workers in compose.yaml.
FROM node:26-slim
WORKDIR /opt/sixhop
COPY . .
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts && install -d -o node /cache
ENV SIXHOP_CACHE=/cache
USER node
ENTRYPOINT ["node", "/opt/sixhop/dist/cli/main.js"]
