import { nameFile } from '../core/common/errors';
import { openIndexer } from '../core/formats/read';
import { formatBytes } from '../core/text/format';
import type { Transcript } from '../core/transcript/transcript';
import { displayName } from '../io/file-errors';
import { openInput } from '../io/input';
import { neighboursOf } from '../io/neighbours';

const REDRAW_MS = 200;

/** Indexes a file and works on it. Errors that name no file get this one's name. */
export async function withTranscript<T>(path: string, work: (transcript: Transcript) => T | Promise<T>): Promise<T> {
  const input = await openInput(path);
  const progress = process.stderr.isTTY ? progressLine(input.source.size) : undefined;
  try {
    const indexer = await openIndexer(input.source, neighboursOf(path));
    const transcript = indexer.read({ onProgress: progress?.draw });
    progress?.clear();
    return await work(transcript);
  } catch (error) {
    progress?.clear();
    throw nameFile(error, displayName(path));
  } finally {
    input.close();
  }
}

/** Draws nothing for a file that is read before the first redraw. */
function progressLine(size: number): { draw: (done: number) => void; clear: () => void } {
  let drawnAt = Date.now();
  let showing = false;
  return {
    draw(done) {
      if (Date.now() - drawnAt < REDRAW_MS) return;
      [drawnAt, showing] = [Date.now(), true];
      process.stderr.write(`\r\x1b[KReading ${formatBytes(size)}: ${Math.floor((100 * done) / size)}%`);
    },
    clear() {
      if (showing) process.stderr.write('\r\x1b[K');
      showing = false;
    },
  };
}
