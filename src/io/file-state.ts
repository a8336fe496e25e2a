import { type BigIntStats, statSync } from 'node:fs';

export interface FileState {
  /** It differs after a write. It leaves out the time of the last change of status, which merely opening a database can move. */
  state: string;
  stats?: BigIntStats;
}

export function readFileState(path: string): FileState {
  try {
    const stats = statSync(path, { bigint: true });
    return { state: `${stats.ino} ${stats.size} ${stats.mtimeNs}`, stats };
  } catch {
    return { state: 'absent' };
  }
}
