// Answers the editor's questions about many sessions. It hands the files to threads of its own, which end with it.
import { InputError } from '../../core/base/common/errors';
import type { SpendingScope, Totals } from '../../core/spending/report';
import type { Savings } from '../../core/spending/savings';
import type { SessionMatches, SessionQuery } from '../../service/search-session';
import type { SpendingProgress, SpendingView } from '../../service/spending/protocol';
import { findSessionFiles } from '../session-files';
import { outlineOf } from '../session-outline';
import { LogReader, type ReaderSettings } from './log-reader';
import { findSavings } from './savings';
import type { Sources } from './sources';
import { type Survey, survey } from './survey';
import { nameSession } from '../../core/model/transcript/sessions';

/** Titles are text of the sessions, so they are not in the cache, and each costs a read. */
const TITLED = 40;
const PROGRESS_MS = 100;

export interface LogsQuestion {
  settings: ReaderSettings;
  sources: Sources;
}

export interface FoundSession extends SessionMatches {
  path: string;
}

/** A search sends each session that matches as soon as it is found. */
export type SpendingEvent = SpendingProgress & { found?: FoundSession };

export interface SpendingApi {
  spending(question: LogsQuestion & { scope: SpendingScope }): Promise<SpendingView>;
  /** For what `spending` last added up. */
  savings(): Promise<Savings>;
  /** By the path of each session's own file. */
  sessionCosts(question: LogsQuestion): Promise<Record<string, Totals>>;
  /** Newest first. Returns why each file that was not searched could not be read. */
  search(question: LogsQuestion & { query: SessionQuery }): Promise<string[]>;
}

export function createHost(emit: (event: SpendingEvent) => void): SpendingApi {
  let last: { settings: ReaderSettings; found: Survey } | undefined;
  let progress = { done: 0, total: 0 };
  let sentAt = 0;
  const onProgress = (next: SpendingProgress): void => {
    progress = next;
    if (Date.now() - sentAt < PROGRESS_MS) return;
    sentAt = Date.now();
    emit(next);
  };
  const reading = async <T>(settings: ReaderSettings, work: (reader: LogReader) => Promise<T>): Promise<T> => {
    const reader = new LogReader(settings, onProgress);
    return work(reader).finally(() => reader.dispose());
  };
  const known = new Map<string, string | undefined>();
  const titlesOf = async (paths: Iterable<string>): Promise<Record<string, string | undefined>> => {
    for (const path of paths) {
      if (known.has(path)) continue;
      const outline = await outlineOf(path, { titled: true }).catch(() => undefined);
      known.set(path, outline?.title);
      for (const session of outline?.sessions ?? []) known.set(nameSession(path, session), session.title);
    }
    return Object.fromEntries(known);
  };

  return {
    async spending({ settings, sources, scope }) {
      const found = await reading(settings, (reader) => survey(reader, sources, scope));
      last = { settings, found };
      const { report, warnings } = found;
      const places = [...report.byPart, ...report.byFile.slice(0, TITLED)].flatMap((part) => part.places.map(({ file }) => file));
      return {
        report,
        warnings,
        titles: await titlesOf([...report.bySession.slice(0, TITLED).flatMap(({ files }) => files.slice(0, 1)), ...places]),
      };
    },
    async savings() {
      if (!last) throw new InputError('the work was cancelled');
      const { settings, found } = last;
      return reading(settings, (reader) => findSavings(reader, found));
    },
    async sessionCosts({ settings, sources }) {
      const { report } = await reading(settings, (reader) => survey(reader, sources, {}));
      return Object.fromEntries(report.bySession.map((session) => [session.name, session]));
    },
    search: ({ settings, sources, query }) =>
      reading(settings, async (reader) => {
        const { files, problems } = findSessionFiles(sources.usual);
        files.sort((a, b) => b.modified - a.modified);
        for await (const result of reader.each(files, (file) => reader.call(file, 'search', { path: file.path, query }))) {
          if (result.error) problems.push(result.error.message);
          else if (result.value?.count) emit({ ...progress, found: { ...result.value, path: result.file.path } });
        }
        return problems;
      }),
  };
}
