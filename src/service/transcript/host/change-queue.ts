/** Carries out a document's changes one after the other. A reading of the file goes before those that wait, as they need it. */
export class ChangeQueue {
  private reading: Promise<unknown> = Promise.resolve();
  private last: Promise<unknown> = Promise.resolve();
  private newest?: { kind?: string; isReplaced: boolean };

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

  /** Work that has not begun is left out if more of its `kind` comes right behind it, as when a slider is dragged. */
  add(work: () => Promise<void>, kind?: string): Promise<void> {
    if (kind && this.newest?.kind === kind) this.newest.isReplaced = true;
    const entry = (this.newest = { kind, isReplaced: false });
    const done = this.last.then(() => this.whenRead()).then(() => (entry.isReplaced ? undefined : work()));
    this.last = done.catch(() => undefined);
    return done;
  }
}
