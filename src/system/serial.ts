/** Runs tasks one after another, in the order in which they came. */
export class Serial {
  private last: Promise<unknown> = Promise.resolve();

  run<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.last.then(task);
    this.last = result.catch(() => {});
    return result;
  }

  /** Resolves when the tasks so far have ended, in whatever way. */
  async idle(): Promise<void> {
    await this.last;
  }
}
