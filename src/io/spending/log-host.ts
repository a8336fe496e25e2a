// What is done with one file of many. It runs on every core.
import { dirname, resolve } from 'node:path';
import { nameFile } from '../../core/base/common/errors';
import { openIndexer } from '../open-indexer';
import { isNoTranscript } from '../../core/read/formats/refusal';
import { loadPrices, type PriceList, type UserPrices } from '../../core/model/providers/prices';
import { findSecrets, type Quoted } from '../../core/model/secrets/find';
import type { Secrets } from '../../core/model/secrets/secrets';
import { findSessionSecrets } from '../subagent-files';
import type { Neighbours } from '../../core/read/reader/neighbours';
import { pack, type PackedSummary } from '../../core/spending/packed-summary';
import { replayChanges } from '../../core/spending/replay-changes';
import type { ReplayedFile } from '../../core/spending/savings';
import { summarize } from '../../core/spending/summarize';
import type { Transcript } from '../../core/model/transcript/transcript';
import { type SearchOptions, searchSession, type SessionMatches, type SessionQuery } from '../../service/search-session';
import { displayName } from '../file-errors';
import { openInput } from '../input';
import { neighboursOf } from '../neighbours';
import { FileWitness } from './file-witness';
import { type CacheSettings, SummaryCache } from './summary-cache';
import type { Host } from '../../core/read/reader/reader';

const NO_HINTS = { skipsHints: true };

interface SearchJob extends Omit<SearchOptions, 'findSecrets'> {
  path: string;
  query: SessionQuery;
  isNamed?: boolean;
  masked?: boolean;
}

export interface LogApi {
  /** It also stores the summary. A search of a folder finds subagents' files anyway, so only a named file looks for its own. */
  summarize(job: { path: string; prices: UserPrices; cache: CacheSettings; isNamed: boolean }): Promise<PackedSummary | null>;
  /** It stores its result too. */
  replay(job: { path: string; prices: UserPrices; cache: CacheSettings; sessions: readonly number[] }): Promise<ReplayedFile>;
  /** Of a named file it also gives the paths of its subagents' files. */
  search(job: SearchJob): Promise<(SessionMatches & { subagents?: string[] }) | null>;
}

export function createHost(): LogApi {
  let loaded: { key: string; list: Promise<PriceList> } | undefined;
  const pricesFor = (user: UserPrices): Promise<PriceList> => {
    const key = JSON.stringify(user);
    if (loaded?.key !== key) loaded = { key, list: loadPrices(user) };
    return loaded.list;
  };
  /** By a subagent's parent: the secrets of its whole session, so that its many subagents do not each read that again. */
  const sessionSecrets = new Map<string, Secrets>();
  const findInSession = async (path: string, transcript: Transcript, quoted: Iterable<Quoted>): Promise<Secrets> => {
    const parent = transcript.parentFile?.();
    const key = parent && resolve(dirname(path), parent);
    const known = key ? sessionSecrets.get(key) : undefined;
    if (known) return findSecrets(transcript, quoted, known);
    const secrets = await findSessionSecrets(path, transcript, quoted);
    if (key) sessionSecrets.set(key, secrets);
    return secrets;
  };
  return {
    async summarize({ path, prices, cache, isNamed }) {
      const witness = new FileWitness(path);
      const list = await pricesFor(prices);
      const summary = await withLog(path, witness.neighbours, NO_HINTS, (transcript) => {
        return { ...pack(summarize(transcript, list)), subagents: isNamed ? listSubagentPaths(path, transcript) : undefined };
      }).catch((error: unknown) => {
        // A file that was asked for by name is meant to be one.
        if (isNamed) throw error;
        return nullIfNoTranscript(error);
      });
      if (witness.isReliable && path !== '-')
        new SummaryCache(cache).set('summary', path, { states: witness.states, value: summary });
      return summary;
    },
    async replay({ path, prices, cache, sessions }) {
      const witness = new FileWitness(path);
      const list = await pricesFor(prices);
      const value = await withLog(path, witness.neighbours, NO_HINTS, (transcript) => replayChanges(transcript, list, sessions));
      if (witness.isReliable && path !== '-') new SummaryCache(cache).set('replay', path, { states: witness.states, value });
      return value;
    },
    search: ({ path, query, isNamed, masked, ...options }) =>
      withLog(path, neighboursOf(path), {}, async (transcript) => {
        const find = masked ? (quoted: Iterable<Quoted>) => findInSession(path, transcript, quoted) : undefined;
        const found = await searchSession(transcript, query, { ...options, findSecrets: find });
        return isNamed ? { ...found, subagents: listSubagentPaths(path, transcript) } : found;
      }).catch(isNamed ? undefined : nullIfNoTranscript),
  };
}

function listSubagentPaths(path: string, { subagentFiles }: Transcript): string[] {
  return (subagentFiles?.() ?? []).map((file) => resolve(dirname(path), file.path));
}

function nullIfNoTranscript(error: unknown): null {
  if (isNoTranscript(error)) return null;
  throw error;
}

async function withLog<T>(
  path: string,
  neighbours: Neighbours,
  options: Pick<Host, 'skipsHints'>,
  work: (transcript: Transcript) => T | Promise<T>,
): Promise<T> {
  const input = await openInput(path);
  try {
    return await work((await openIndexer(input.source, neighbours, options)).read());
  } catch (error) {
    throw nameFile(error, displayName(path));
  } finally {
    input.close();
  }
}
