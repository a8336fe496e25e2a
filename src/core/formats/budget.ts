import { InputError } from '../common/errors';
import { LIMITS } from '../common/limits';
import { formatCount } from '../text/format';

/** Bounds the memory and the work that one file can cause. Its size alone does not, as a tiny record may stand for much. */
export class IndexBudget {
  private entries = 0;
  private revisits = 0;

  get isSpent(): boolean {
    return this.entries > LIMITS.indexEntries || this.revisits > LIMITS.revisits;
  }

  /** For each record and block, and for each message that a compaction lists again. */
  spend(entries: number): void {
    if ((this.entries += entries) > LIMITS.indexEntries)
      throw new InputError(`the file holds more than the limit of ${formatCount(LIMITS.indexEntries)} records and blocks`);
  }

  /** For each turn that a rewind, a rollback or a change of branch goes back over. */
  revisit(turns: number): void {
    if ((this.revisits += turns) > LIMITS.revisits)
      throw new InputError(
        `rewinds and changes of branch go back over more than the limit of ${formatCount(LIMITS.revisits)} messages`,
      );
  }
}
