// Tells whether the files that a result was made from have changed since.
import { dirname, resolve } from 'node:path';
import type { Neighbours } from '../../core/read/reader/neighbours';
import { neighboursOf } from '../neighbours';
import { type FileState, readFileState } from '../file-state';
import { logBeside } from '../containers';

/** A file that changes again within one tick of its clock keeps its times. Some file systems count whole seconds. */
const TICK_MS = { fine: 20, coarse: 2000 };

/** By path. */
export type FileStates = Record<string, string>;

export function areCurrent(states: FileStates): boolean {
  return Object.entries(states).every(([path, state]) => stateOf(readFileState(path)) === state);
}

/** Notes the state of a file, and of each neighbour that its reader looks at, before it is read. */
export class FileWitness {
  readonly states: FileStates = {};
  /** Whether every later change will show in the states. */
  isReliable = true;
  readonly neighbours: Neighbours;

  constructor(file: string) {
    const real = neighboursOf(file);
    const note = (neighbour: string): void => this.note(resolve(dirname(file), neighbour));
    this.note(file);
    if (file.endsWith('.db')) this.note(logBeside(file));
    this.neighbours = {
      path: real.path,
      list: (folder) => (note(folder), real.list(folder)),
      read: (neighbour, length) => (note(neighbour), real.read(neighbour, length)),
    };
  }

  private note(path: string): void {
    if (path in this.states) return;
    const found = readFileState(path);
    this.states[path] = stateOf(found);
    const { stats } = found;
    if (!stats) return;
    const tick = stats.ctimeNs % 1_000_000_000n === 0n ? TICK_MS.coarse : TICK_MS.fine;
    this.isReliable &&= (stats.isFile() || stats.isDirectory()) && Date.now() - Number(stats.ctimeMs) >= tick;
  }
}

/** The time of the last change of status cannot be set back, as that of the last write can. */
function stateOf({ state, stats }: FileState): string {
  return `${state} ${stats?.ctimeNs}`;
}
