// A session may go on from a record in another file of its project. No record names that file, so it is looked for.
import { findBytes, LF, memorySource, toBytes, toText } from '../../../base/bytes/bytes';
import { WarningLog } from '../../../base/common/warnings';
import { type JsonRecord, RecordSplitter } from '../../../base/json/records';
import { asObject, asText, type JsonObject } from '../../../base/json/value';
import { type FileStore, OtherFileStore } from '../../../model/transcript/file-store';
import type { Neighbours } from '../../reader/neighbours';
import { timeOf } from '../../reader/time';

const START_BYTES = 1 << 15;
const NAME_BYTES = 32;
/** For all the files that one session's history is looked for in. Past either, it counts as incomplete. */
const MOST = { files: 24, bytes: 128 << 20 };

export class EarlierFiles {
  private starts?: Map<string, number>;
  private readonly opened = new Set<string | undefined>();
  private bytesLeft = MOST.bytes;

  constructor(private readonly neighbours: Neighbours) {
    this.opened.add(neighbours.path.at(-1));
  }

  /** Emits the main thread's records up to the parent of `first`, each as if it stood on the line of `first`. */
  read(first: JsonRecord, emit: (record: JsonRecord, file: FileStore) => void): void {
    const uuid = asText(first.value.parentUuid);
    const bytes = uuid === undefined ? undefined : this.upTo(uuid, first.value);
    if (!bytes) return;
    const source = memorySource(bytes);
    const file = new OtherFileStore(source);
    new RecordSplitter(source, new WarningLog(), (record) => {
      if (record.value.isSidechain !== true) emit({ ...record, line: first.line }, file);
    }).run();
  }

  private upTo(uuid: string, first: JsonObject): Uint8Array | undefined {
    for (const name of this.candidates(first)) {
      if (this.opened.size > MOST.files || this.bytesLeft <= 0) break;
      if (this.opened.has(name)) continue;
      const bytes = this.neighbours.read(name, this.bytesLeft) ?? new Uint8Array();
      this.opened.add(name);
      this.bytesLeft -= bytes.length;
      const end = findEndOfRecord(bytes, uuid);
      if (end !== undefined) return bytes.subarray(0, end);
    }
    return undefined;
  }

  /** The session that the record names, and then those that began before it, the latest first. */
  private *candidates(first: JsonObject): Iterable<string> {
    const names = this.neighbours.list('.').filter((name) => name.endsWith('.jsonl') && !name.startsWith('agent-'));
    yield* names.filter((name) =>
      [asObject(first.forkedFrom).sessionId, first.sessionId].includes(name.slice(0, -'.jsonl'.length)),
    );
    const time = timeOf(first.timestamp) ?? Infinity;
    this.starts ??= new Map(names.map((name) => [name, this.startTime(name)]));
    yield* [...this.starts]
      .filter(([, start]) => start <= time)
      .sort((a, b) => b[1] - a[1])
      .map(([name]) => name);
  }

  private startTime(name: string): number {
    const start = toText(this.neighbours.read(name, START_BYTES) ?? new Uint8Array());
    return timeOf(/"timestamp":\s*"([^"]{10,40})"/.exec(start)?.[1]) ?? 0;
  }
}

function findEndOfRecord(bytes: Uint8Array, uuid: string): number | undefined {
  const sought = toBytes(JSON.stringify(uuid));
  for (let at = -1; (at = findBytes(bytes, sought, at + 1)) >= 0;)
    if (/"uuid":\s*$/.test(toText(bytes, Math.max(0, at - NAME_BYTES), at))) return bytes.indexOf(LF, at) + 1 || bytes.length;
  return undefined;
}
