// The logs that some paths stand for, with the subagents of each file that is named.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileError } from '../file-errors';
import { findSessionFiles, type Search, type SessionFile, sessionFileAt } from '../session-files';
import type { FileResult, LogReader } from './log-reader';

export interface Sources {
  /** Files and folders. `-` is standard input. */
  paths: readonly string[];
  /** Where to look if there are none. */
  usual: Search;
}

interface SourceFiles {
  named: SessionFile[];
  found: SessionFile[];
}

export type Order = (a: SessionFile, b: SessionFile) => number;

export function findSources({ paths, usual }: Sources): SourceFiles & { problems: string[] } {
  const all = paths.map(namedFile);
  const folders = all.map(({ path }) => path).filter((path) => path !== '-' && statSync(path).isDirectory());
  const { files, problems } = findSessionFiles(paths.length > 0 ? { folders, thorough: true } : usual);
  return { named: all.filter(({ path }) => !folders.includes(path)), found: files, problems };
}

/** Reads each file once. For a named file, `work` lists its subagents, which are read in the next round. */
export async function* readWithSubagents<T extends { subagents?: string[] }>(
  reader: LogReader,
  { named, found }: SourceFiles,
  work: (file: SessionFile, isNamed: boolean) => Promise<T | null | undefined>,
  order: Order = () => 0,
): AsyncGenerator<FileResult<T | null | undefined>> {
  const [seen, isNamed] = [new Set<string>(), new Set(named)];
  for (let round = [...named, ...found]; round.length > 0;) {
    const fresh = round.filter(({ realPath }) => seen.size < seen.add(realPath).size).sort(order);
    round = [];
    for await (const result of reader.each(fresh, (file) => work(file, isNamed.has(file)))) {
      yield result;
      if (!result.error && isNamed.has(result.file)) round.push(...(result.value?.subagents ?? []).map(namedFile));
    }
    for (const file of round) isNamed.add(file);
  }
}

function namedFile(path: string): SessionFile {
  const now = Date.now();
  try {
    if (path === '-') return { path, realPath: path, bytes: 0, modified: now, created: now, changed: now, isSubagent: false };
    return sessionFileAt(resolve(path));
  } catch (error) {
    throw fileError(error, path);
  }
}
