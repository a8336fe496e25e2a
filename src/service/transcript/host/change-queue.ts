/** Carries out a document's changes one after the other. A reading of the file goes before those that wait, as they need it. */
export class ChangeQueue {
  private reading: Promise<unknown> = Promise.resolve();
  private last: Promise<unknown> = Promise.resolve();

  /** `reading` has begun, and reports its own failure. */
  waitFor(reading: Promise<unknown>): void {
    this.reading = reading.catch(() => undefined);
  }

  /** Resolves when no reading is under way. One can give way to another. */
  async whenRead(): Promise<void> {
    const { reading } = this;
    await reading;
    if (reading !== this.reading) await this.whenRead();
  }

  add(work: () => Promise<void>): Promise<void> {
    const done = this.last.then(() => this.whenRead()).then(work);
    this.last = done.catch(() => undefined);
    return done;
  }
}
