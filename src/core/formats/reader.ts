import type { MessageIndex } from '../transcript/message-index';
import type { JsonRecord, RecordSplitter } from '../json/records';
import type { Omission } from '../json/skim';
import type { JsonObject } from '../json/value';
import type { Message } from '../transcript/message';
import type { Transcript } from '../transcript/transcript';
import type { WarningLog } from '../common/warnings';
import type { IndexBudget } from './budget';
import { IdMap } from './id-map';

export type IndexedFile = Omit<Transcript, 'warnings'>;

/** Builds the index of one file from its records. `contents` may be called again after more have come. */
export interface Reader {
  push(record: JsonRecord): void;
  contents(arrays: RecordSplitter['arrays']): IndexedFile;
  /** A new record shows that earlier contents rested on a wrong guess, so the file has to be read afresh. */
  readonly isOutdated?: boolean;
}

export interface ReaderContext {
  messages: MessageIndex;
  warnings: WarningLog;
  budget: IndexBudget;
}

export interface FormatReader {
  /** Whether this record shows that the file is of this format. */
  recognises(value: JsonObject): boolean;
  create(context: ReaderContext): Reader;
  /** What need not be parsed to index a line. */
  omissions?: readonly Omission[];
}

/** Counts calls by distinct id. A call without one counts each time. */
export class CallCounter {
  private readonly ids = new IdMap<true>();
  private unnamed = 0;

  add({ parts }: { parts: readonly Pick<Message['parts'][number], 'kind' | 'id'>[] }): void {
    for (const { kind, id } of parts) {
      if (kind !== 'call') continue;
      if (id === undefined) this.unnamed++;
      else this.ids.set(id, true);
    }
  }

  get count(): number {
    return this.ids.size + this.unnamed;
  }
}
