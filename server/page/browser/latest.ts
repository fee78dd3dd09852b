/** Requests of which only the newest counts. */
export class Latest {
  #controller = new AbortController();

  /** Neither callback hears of a request that was overtaken. */
  run<Reply>(
    request: (signal: AbortSignal) => Promise<Reply>,
    onReply: (reply: Reply) => void,
    onError: (error: Error) => void,
  ): void {
    this.#controller.abort();
    const { signal } = (this.#controller = new AbortController());
    request(signal).then(
      (reply) => signal.aborted || onReply(reply),
      (error: Error) => signal.aborted || onError(error),
    );
  }
}
