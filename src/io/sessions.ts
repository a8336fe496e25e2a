// Finds the sessions that Claude Code and Codex keep on this machine. It reads only the ends of a file.
import { closeSync, type Dirent, openSync, readdirSync, readSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, normalize } from 'node:path';
import { LF, memorySource } from '../core/source/bytes';
import { messageOf } from '../core/common/errors';
import { readTranscript } from '../core/formats/read';
import { asText, tryParse } from '../core/json/value';
import { fileError } from './file-errors';

const DEEPEST = 5;
const END_BYTES = 128 << 10;
const WORKING_FOLDER = /"cwd"\s*:\s*("(?:[^"\\]|\\.)*")/;

export interface SessionFile {
  path: string;
  bytes: number;
  /** Milliseconds since 1970. */
  modified: number;
}

export interface Project {
  /** The folder in which the agent worked. */
  folder: string;
  sessions: SessionFile[];
}

export interface Places {
  home: string;
  env: Record<string, string | undefined>;
  /** More folders to search. */
  folders: string[];
}

/** The tools' own folders, which need not exist, and the user's, which should. */
function rootsOf({ home, env, folders }: Places): Record<'usual' | 'named', string[]> {
  const expand = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => home);
  const claude = env.CLAUDE_CONFIG_DIR ? expand(env.CLAUDE_CONFIG_DIR) : join(home, '.claude');
  const codex = env.CODEX_HOME ? expand(env.CODEX_HOME) : join(home, '.codex');
  const usual = [join(claude, 'projects'), join(codex, 'sessions'), join(codex, 'archived_sessions')];
  return { usual, named: folders.map((folder) => normalize(expand(folder))) };
}

/** Projects and their sessions, newest first, and what could not be read. */
export function findSessions(places: Places): { projects: Project[]; problems: string[] } {
  const { usual, named } = rootsOf(places);
  const problems: string[] = [];
  const projects = new Map<string, SessionFile[]>();
  const visited = new Set<string>();
  const attempt = <T>(path: string, work: () => T): T | undefined => {
    try {
      return work();
    } catch (error) {
      const expected = (error as NodeJS.ErrnoException).code === 'ENOENT' && !named.includes(path);
      if (!expected) problems.push(messageOf(fileError(error, path)));
      return undefined;
    }
  };
  const add = (path: string): void => {
    const { size, mtimeMs } = statSync(path);
    const folder = size > 0 ? (workingFolderOf(path) ?? basename(dirname(path))) : undefined;
    if (folder === undefined) return;
    if (!projects.has(folder)) projects.set(folder, []);
    projects.get(folder)?.push({ path, bytes: size, modified: mtimeMs });
  };
  const entriesOf = (folder: string): Dirent[] => {
    const real = realpathSync(folder);
    return visited.size === visited.add(real).size ? [] : readdirSync(folder, { withFileTypes: true });
  };
  const walk = (folder: string, depth: number): void => {
    for (const entry of attempt(folder, () => entriesOf(folder)) ?? []) {
      const path = join(folder, entry.name);
      const kind = entry.isSymbolicLink() ? attempt(path, () => statSync(path)) : entry;
      // A subagent's file is reached from its session.
      if (kind?.isDirectory() && depth < DEEPEST && entry.name !== 'subagents') walk(path, depth + 1);
      else if (kind?.isFile() && entry.name.endsWith('.jsonl')) attempt(path, () => add(path));
    }
  };
  for (const root of [...usual, ...named]) walk(root, 0);

  const newestFirst = (a?: SessionFile, b?: SessionFile): number => (b?.modified ?? 0) - (a?.modified ?? 0);
  const sorted = [...projects].map(([folder, sessions]) => ({ folder, sessions: sessions.sort(newestFirst) }));
  return { projects: sorted.sort((a, b) => newestFirst(a.sessions[0], b.sessions[0])), problems };
}

/** Titles are written near the start, or again near the end. Nothing is known of a file that these do not explain. */
export function describeSession({ path, bytes }: SessionFile): { title?: string; format?: string } {
  try {
    const head = readAt(path, 0, END_BYTES);
    const tail = bytes > END_BYTES ? readAt(path, Math.max(END_BYTES, bytes - END_BYTES), END_BYTES) : Buffer.alloc(0);
    const wholeLines =
      tail.length > 0 ? [head.subarray(0, head.lastIndexOf(LF) + 1), tail.subarray(tail.indexOf(LF) + 1)] : [head];
    const { title, formatLabel } = readTranscript(memorySource(Buffer.concat(wholeLines)));
    return { title, format: formatLabel };
  } catch {
    return {};
  }
}

function workingFolderOf(path: string): string | undefined {
  for (const length of [4096, END_BYTES]) {
    const quoted = WORKING_FOLDER.exec(readAt(path, 0, length).toString())?.[1];
    if (quoted) return asText(tryParse(quoted));
  }
  return undefined;
}

function readAt(path: string, offset: number, length: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
  } finally {
    closeSync(descriptor);
  }
}
