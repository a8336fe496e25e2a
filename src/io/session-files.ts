// Lists the logs that agents keep on a machine, without reading any.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { normalize, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { messageOf } from '../core/base/common/errors';
import { FORMATS } from '../core/read/formats/list';
import type { Machine, Storage } from '../core/read/reader/storage';
import { fileError } from './file-errors';
import type { FileSession } from '../core/model/transcript/sessions';
import { logBeside } from './containers';

export interface SessionFile {
  path: string;
  /** The same for every link to it. */
  realPath: string;
  bytes: number;
  /** Milliseconds since 1970. */
  modified: number;
  created: number;
  /** Unlike `modified`, it cannot be set back. */
  changed: number;
  /** Its name or place shows that it is a subagent's. Some formats show that only in the content. */
  isSubagent: boolean;
  /** In a list of sessions: which one, if the file holds several. */
  session?: FileSession;
}

export interface Search {
  /** Searches the usual folders of every agent on it. */
  machine?: Machine;
  /** Folders that the user named, which may hold any agent's logs. */
  folders?: readonly string[];
  /** In those, also lists files that are transcripts less often, such as any JSON document. */
  thorough?: boolean;
}

type Patterns = Pick<Storage, 'sessions' | 'subagents'>;

const STORAGES = FORMATS.flatMap(({ storage }) => storage ?? []);
const anywhere = (pattern: string): string => (pattern.startsWith('**/') ? pattern : `**/${pattern}`);
// Each pattern takes time to compile, and the first covers most of the others.
const ANY_AGENT: Patterns = {
  sessions: [
    '**/*.jsonl{,.gz,.zst}',
    ...STORAGES.flatMap(({ sessions }) => sessions.filter((each) => !each.endsWith('.jsonl')).map(anywhere)),
  ],
  subagents: STORAGES.flatMap(({ subagents = [] }) => subagents.map(anywhere)),
};

const ANY_JSON = '**/*.{json,ndjson,har,db}{,.gz,.zst}';
const IN_ANY_JSON = /\.(?:json|db|\{json,jsonl\})$/;

/** Each file that is not empty, once however many links lead to it, and what could not be read. */
export function findSessionFiles({ machine, folders = [], thorough }: Search): { files: SessionFile[]; problems: string[] } {
  const named = folders.map((folder) => resolve(folder));
  const files = new Map<string, SessionFile>();
  const problems = new Set<string>();
  const report = (error: unknown, path: string): void => {
    const absent = ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');
    if (!absent || named.includes(path)) problems.add(messageOf(fileError(error, path)));
  };
  // The library passes over a folder that it cannot read, and says nothing.
  const reportingReaddir = ((...args: Parameters<typeof readdirSync>) => {
    try {
      return readdirSync(...args);
    } catch (error) {
      report(error, resolve(String(args[0])));
      return [];
    }
  }) as typeof readdirSync;

  const add = (path: string, isSubagent: boolean): void => {
    try {
      const file = { ...sessionFileAt(path), isSubagent };
      if (file.bytes > 0 && !files.has(file.realPath)) files.set(file.realPath, file);
    } catch (error) {
      report(error, path);
    }
  };
  const search = (cwd: string, { sessions, subagents = [] }: Patterns): void => {
    const options = {
      cwd,
      absolute: true,
      dot: true,
      caseSensitiveMatch: false,
      ignore: ['**/{node_modules,.git}/**'],
      expandDirectories: false,
      fs: { readdirSync: reportingReaddir },
    };
    const ofSubagents = new Set(globSync(subagents, options));
    for (const found of new Set([...globSync(sessions, options), ...ofSubagents])) add(normalize(found), ofSubagents.has(found));
  };
  if (machine)
    for (const storage of STORAGES) {
      for (const folder of storage.folders(machine)) search(folder, storage);
      for (const path of storage.files?.(machine) ?? []) add(normalize(path), false);
    }
  for (const folder of named)
    search(
      folder,
      thorough
        ? { ...ANY_AGENT, sessions: [...ANY_AGENT.sessions.filter((each) => !IN_ANY_JSON.test(each)), ANY_JSON] }
        : ANY_AGENT,
    );
  return { files: [...files.values()], problems: [...problems] };
}

export function sessionFileAt(path: string): SessionFile {
  const stats = statSync(path);
  const { size: bytes, ctimeMs, birthtimeMs } = stats;
  const log = /\.(?:db|sqlite3?)$/.test(path) ? statSync(logBeside(path), { throwIfNoEntry: false }) : undefined;
  const modified = Math.max(stats.mtimeMs, log?.mtimeMs ?? 0);
  // A pipe has no real path, and some file systems keep no time of birth.
  const realPath = stats.isFile() ? realpathSync.native(path) : path;
  const created = Math.min(birthtimeMs || modified, modified);
  return { path, realPath, bytes, modified, created, changed: Math.max(modified, ctimeMs), isSubagent: false };
}
