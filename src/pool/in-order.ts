/** How much work may be under way at once: enough to keep many threads busy behind one slow document. */
const MAX_PENDING_WORK = 1_000_000;

/**
 * Maps a stream concurrently, and yields the results in its order. It reads ahead by a bounded amount of work,
 * and never holds a finished result back to wait for more input.
 */
export async function* mapInOrder<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  workOf: (item: Item) => number,
  map: (item: Item) => Promise<Result>,
  maxWork = MAX_PENDING_WORK,
): AsyncIterable<Result> {
  const pending: { result: Promise<Result>; work: number }[] = [];
  let pendingWork = 0;
  let isReading = true;
  let isWanted = true;
  let wakeReader: (() => void) | undefined;
  let wakeConsumer: (() => void) | undefined;

  const enqueue = (result: Promise<Result>, work: number): void => {
    // A failure is thrown when its turn comes, not before.
    result.catch(() => {});
    pending.push({ result, work });
    pendingWork += work;
    wakeConsumer?.();
  };
  const read = async (): Promise<void> => {
    try {
      for await (const item of items) {
        if (!isWanted) break;
        enqueue(map(item), workOf(item));
        while (isWanted && pendingWork > maxWork && pending.length > 3)
          await new Promise<void>((wake) => (wakeReader = wake));
      }
    } catch (error) {
      enqueue(Promise.reject(error as Error), 0);
    }
    isReading = false;
    wakeConsumer?.();
  };

  void read();
  try {
    while (isReading || pending.length > 0) {
      if (pending.length === 0) {
        await new Promise<void>((wake) => (wakeConsumer = wake));
        continue;
      }
      const result = await pending[0].result;
      pendingWork -= pending.shift()!.work;
      wakeReader?.();
      yield result;
    }
  } finally {
    isWanted = false;
    wakeReader?.();
  }
}
