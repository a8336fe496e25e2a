import { InputError } from '../errors';
import { LIMITS } from '../limits';
import { formatCount } from '../text/format';

/** Bounds the index of one file. A tiny record takes far more memory than its text, so the file's size alone does not. */
export class IndexBudget {
  private left: number = LIMITS.indexEntries;

  get isSpent(): boolean {
    return this.left < 0;
  }

  /** For each record and block, and for each earlier message that a record goes over again. */
  spend(entries: number): void {
    this.left -= entries;
    if (this.isSpent)
      throw new InputError(`the file holds more than the limit of ${formatCount(LIMITS.indexEntries)} records and blocks`);
  }
}
