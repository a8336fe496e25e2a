// One file may hold many sessions, such as an evaluation's samples or an agent's database. Each is read alone, and joined here.
import { sumBy } from '../../../base/common/numbers';
import type { JsonRecord } from '../../../base/json/records';
import type { JsonObject } from '../../../base/json/value';
import { findRoot } from '../../../model/transcript/sessions';
import type { SessionInfo, Thread } from '../../../model/transcript/transcript';
import type { RecordFormat } from '../../reader/format';
import type { IndexedFile, ReaderContext } from '../../reader/reader';
import { WholeFileReader } from './whole-file';

/** `startedSessions`: by a subagent's session id, the call that started it. */
export type IndexedSession = IndexedFile & { startedSessions?: ReadonlyMap<string, string> };

/** Each session's thread is followed by those of its subagents, and they all name it as their `session`. */
export function joinSessions(files: readonly [IndexedSession, ...IndexedSession[]]): IndexedFile {
  const [first] = files;
  if (files.length === 1) return first;
  const byId = new Map(files.map((file) => [file.sessionId ?? null, file]));
  const starters = new Map(files.flatMap(({ startedSessions = [] }) => [...startedSessions]));
  const families = new Map<IndexedFile, IndexedFile[]>();
  for (const file of files) {
    const root = findRoot(file, ({ parentSessionId = '' }) => byId.get(parentSessionId));
    const family = families.get(root) ?? [];
    families.set(root, family);
    family[file === root ? 'unshift' : 'push'](file);
  }
  const parts = [...families].flatMap(([root, family], at) => {
    const session = families.size > 1 ? describe(root, at) : undefined;
    return family.map((file) => {
      const [own] = file.threads;
      if (file !== root) Object.assign(own, { label: file.title ?? 'Subagent', startedBy: starters.get(file.sessionId ?? '') });
      else if (session) own.label = session.title ?? `Session ${session.id}`;
      for (const each of session ? [...file.threads, ...(file.summedCalls ?? [])] : []) each.session = session;
      return file;
    });
  });
  const [main = first] = parts;
  const folders = new Set(files.map(({ folder }) => folder));
  return {
    ...(families.size === 1 && { title: main.title, sessionId: main.sessionId }),
    format: first.format,
    lacks: first.lacks && [...new Set(files.flatMap(({ lacks = [] }) => lacks))],
    window: files.every(({ window }) => window === first.window) ? first.window : undefined,
    folder: folders.size === 1 ? first.folder : undefined,
    threads: parts.flatMap(({ threads }) => threads) as [Thread, ...Thread[]],
    summedCalls: parts.flatMap(({ summedCalls = [] }) => summedCalls),
    toolCalls: sumBy(files, ({ toolCalls }) => toolCalls),
    preserved: [],
  };
}

function describe({ sessionId, title, folder, threads }: IndexedFile, at: number): SessionInfo {
  const [{ head, requests }] = threads;
  return { id: sessionId ?? String(at), title, folder, time: head.tip?.message?.time ?? requests.at(-1)?.time };
}

/** The two functions of a format whose file is one or more documents, each with one or more sessions. */
export function sessionDocuments(
  recognises: (value: JsonObject) => boolean,
  read: (document: JsonRecord, context: ReaderContext) => IndexedFile[],
): Pick<RecordFormat, 'recognises' | 'create'> {
  class DocumentsReader extends WholeFileReader {
    private readonly sessions: IndexedFile[] = [];
    private failure: unknown;

    constructor(private readonly context: ReaderContext) {
      super();
    }

    protected read(record: JsonRecord): void {
      if (!recognises(record.value))
        return this.context.warnings.add('not-a-message', 'skipped an object that is no session', record.line);
      try {
        for (const session of read(record, this.context)) this.sessions.push(session);
      } catch (error) {
        this.failure ??= error;
        throw error;
      }
    }

    protected finish(): IndexedFile {
      const [first, ...rest] = this.sessions;
      if (!first) throw this.failure;
      return joinSessions([first, ...rest]);
    }
  }
  return { recognises, create: (context) => new DocumentsReader(context) };
}
