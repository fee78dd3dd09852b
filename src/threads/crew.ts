import { InputError } from "../errors.ts";
import { Lane } from "./lane.ts";

/** Requests under way for each thread, so that none idles behind another's slow one. */
const DEPTH = 4;

export function checkThreads(threads: number): void {
  if (!Number.isInteger(threads) || threads < 1)
    throw new InputError(`threads: expected a whole number from 1, found ${threads}`);
}

/** Threads that run one program. Each starts only when the others are busy. */
export class Crew<Request, Reply> {
  readonly #lanes: Lane<Request, Reply>[] = [];
  readonly #start: () => Lane<Request, Reply>;
  readonly #threads: number;

  constructor(program: string, workerData: unknown, threads: number) {
    this.#start = () => new Lane(program, workerData);
    this.#threads = threads;
  }

  /** Yields each request with its reply, in their order. */
  async *map<Sent extends Request>(requests: Iterable<Sent> | AsyncIterable<Sent>): AsyncIterable<[Sent, Reply]> {
    const pending: Promise<[Sent, Reply]>[] = [];
    for await (const request of requests) {
      const answered = this.#idlest()
        .run(request)
        .then((reply): [Sent, Reply] => [request, reply]);
      // A failure is thrown when its turn comes.
      answered.catch(() => {});
      if (pending.push(answered) >= this.#threads * DEPTH) yield await pending.shift()!;
    }
    for (const answered of pending) yield await answered;
  }

  async close(): Promise<void> {
    await Promise.all(this.#lanes.splice(0).map((lane) => lane.close()));
  }

  #idlest(): Lane<Request, Reply> {
    if (this.#lanes.length < this.#threads && this.#lanes.every(({ load }) => load > 0))
      this.#lanes.push(this.#start());
    return this.#lanes.reduce((best, lane) => (lane.load < best.load ? lane : best));
  }
}
