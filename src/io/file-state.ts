import { type BigIntStats, statSync } from 'node:fs';

/** It differs whenever the file has changed. The time of the last change of status cannot be set back, as that of a write can. */
export function readFileState(path: string): { state: string; stats?: BigIntStats } {
  try {
    const stats = statSync(path, { bigint: true });
    return { state: `${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}`, stats };
  } catch {
    return { state: 'absent' };
  }
}
