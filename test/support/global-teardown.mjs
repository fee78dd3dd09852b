export default function tearDown() {
  return Promise.all(globalThis.servers.map((server) => server.stop("SIGKILL")));
}
