import type { JsonRecord, RecordSplitter } from '../json/records';
import type { JsonObject } from '../json/value';
import type { Message } from '../transcript/message';
import type { Transcript } from '../transcript/transcript';
import type { WarningLog } from '../warnings';

export type Contents = Omit<Transcript, 'source' | 'warnings'>;

/** Builds the index of one file from its records. `contents` may be called again after more have come. */
export interface Reader {
  push(record: JsonRecord): void;
  contents(arrays: RecordSplitter['arrays']): Contents;
}

export interface FormatReader {
  /** Whether this record shows that the file is of this format. */
  recognises(value: JsonObject): boolean;
  create(warnings: WarningLog): Reader;
}

/** Counts calls by distinct id. A call without one counts each time. */
export class CallCounter {
  private readonly ids = new Set<string>();
  private unnamed = 0;

  add({ parts }: { parts: readonly Pick<Message['parts'][number], 'kind' | 'id'>[] }): void {
    for (const { kind, id } of parts) {
      if (kind !== 'call') continue;
      if (id === undefined) this.unnamed++;
      else this.ids.add(id);
    }
  }

  get count(): number {
    return this.ids.size + this.unnamed;
  }
}
