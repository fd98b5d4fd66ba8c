/**
 * Works on up to `width` items at once and yields the results in the items' order.
 * An error, of the work or of `items`, is thrown in its turn, after every result before it.
 */
export async function* inOrder<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  width: number,
  work: (item: Item) => Promise<Result>,
  /** Called before waiting for work whose results nobody wants any more. */
  cancel?: () => void,
): AsyncGenerator<Result> {
  const running: Promise<Result>[] = [];
  const start = (result: Promise<Result>): void => {
    result.catch(() => {});
    running.push(result);
  };
  async function* started(): AsyncGenerator<void> {
    try {
      for await (const item of items) {
        start(work(item));
        yield;
      }
    } catch (error) {
      start(Promise.reject(error));
    }
  }
  try {
    for await (const _ of started()) {
      if (running.length >= width) yield await (running.shift() as Promise<Result>);
    }
    while (running.length > 0) yield await (running.shift() as Promise<Result>);
  } finally {
    if (running.length > 0) cancel?.();
    await Promise.allSettled(running);
  }
}
