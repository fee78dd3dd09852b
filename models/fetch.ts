import { EnvHttpProxyAgent, fetch } from "undici";

let dispatcher: EnvHttpProxyAgent | undefined;

/** Node's own fetch ignores HTTPS_PROXY. */
export const proxiedFetch: typeof fetch = (url, init) =>
  fetch(url, { ...init, dispatcher: (dispatcher ??= new EnvHttpProxyAgent()) });
