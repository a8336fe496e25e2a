// What a list shows of a session. The format's own reader tells it, from as little of the file as will do.
import { InputError, nameFile } from '../core/base/common/errors';
import { openIndexer } from './open-indexer';
import { type ByteSource, LF, memorySource } from '../core/base/bytes/bytes';
import type { Neighbours } from '../core/read/reader/neighbours';
import { commonAncestor, type Transcript } from '../core/model/transcript/transcript';
import { findSecrets } from '../core/model/secrets/find';
import { findSessionSecrets } from './subagent-files';
import { looksRandom } from '../core/model/secrets/values';
import { displayName } from './file-errors';
import { openInput } from './input';
import { neighboursOf } from './neighbours';
import { refuseArchive } from '../core/read/formats/refusal';
import { resumerFor, holdsMany } from '../core/read/formats/list';
import { findExpiry } from '../core/run/cost/expiry';
import { isLarge } from '../core/run/cost/smaller';
import { listSessions, type FileSession } from '../core/model/transcript/sessions';

export interface SessionOutline {
  /** Where the agent worked. */
  folder?: string;
  title?: string;
  format?: string;
  /** Of a large session that can be resumed from a cut copy: when its cache expires, in milliseconds since 1970. */
  worthCuttingAt?: number;
  /** False for a subagent's log, and for a file that holds no message. */
  isSession: boolean;
  /** Of a file that holds several. */
  sessions?: FileSession[];
}

/** Each is tried until one holds a message. The first record may hold pasted images, or be the whole file. */
const START_BYTES = [4 << 10, 32 << 10, 256 << 10, 2 << 20, 16 << 20];
const END_BYTES = 128 << 10;

/** With `titled` it reads more, as a title is written some way into a log, or again near its end. */
export async function outlineOf(path: string, { titled = false, masked = false } = {}): Promise<SessionOutline> {
  const input = await openInput(path);
  const [{ source }, neighbours] = [input, neighboursOf(path)];
  try {
    refuseArchive(source);
    for (const length of START_BYTES.filter((bytes) => !titled || bytes > END_BYTES)) {
      let whole = length >= source.size;
      const start = whole ? source.read(0, source.size) : wholeLines(source.read(0, length));
      let transcript = await transcriptIn(start, neighbours);
      if (transcript && !whole && holdsMany(transcript.format))
        [transcript, whole] = [(await openIndexer(source, neighbours)).read(), true];
      if (!transcript?.threads.some(({ head }) => head.tip)) {
        if (whole) return { isSession: false };
        continue;
      }
      const withEnd =
        titled && !whole ? await transcriptIn(Buffer.concat([start, endOf(source, length)]), neighbours) : undefined;
      const { folder, formatLabel, parentSessionId } = transcript;
      const title = withEnd?.title ?? transcript.title;
      // The place that gives away a password in the title may lie in the part that was skipped, or in a subagent's file.
      const secrets = !masked
        ? undefined
        : title?.split(/\s/).some(looksRandom)
          ? await findSessionSecrets(path, whole ? transcript : (await openIndexer(source, neighbours)).read(), [])
          : await findSecrets(withEnd ?? transcript, []);
      const mask = <T>(value: T): T => secrets?.maskAll(value) ?? value;
      return {
        folder,
        title: mask(title),
        format: formatLabel,
        worthCuttingAt: titled ? findTimeToCut(withEnd ?? transcript) : undefined,
        isSession: parentSessionId === undefined,
        sessions: transcript.threads[0].session ? mask(listSessions(transcript)) : undefined,
      };
    }
    return { isSession: true };
  } catch (error) {
    throw nameFile(error, displayName(path));
  } finally {
    input.close();
  }
}

/** A compaction since the last request has made the session small again. */
function findTimeToCut({ format, threads: [thread] }: Transcript): number | undefined {
  const last = thread.requests.at(-1);
  const isLive = last && commonAncestor(last.tip, thread.head.tip) === last.tip;
  return isLive && resumerFor(format) && isLarge(last.usage.prompt) ? findExpiry(thread)?.at : undefined;
}

async function transcriptIn(bytes: Uint8Array, neighbours: Neighbours): Promise<Transcript | undefined> {
  try {
    return (await openIndexer(memorySource(bytes), neighbours)).read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function wholeLines(start: Uint8Array): Uint8Array {
  return start.subarray(0, start.lastIndexOf(LF) + 1);
}

/** The last whole lines that lie behind `after`. */
function endOf(source: ByteSource, after: number): Uint8Array {
  const from = Math.max(after, source.size - END_BYTES);
  const end = source.read(from, source.size - from);
  return end.subarray(end.indexOf(LF) + 1 || end.length);
}
