// Adds up what was spent in some files and folders.
import type { InputError, Warning } from '../../core/base/common/errors';
import { type PackedSummary, unpack } from '../../core/spending/packed-summary';
import type { SpendingScope, SpendingReport } from '../../core/spending/report';
import { Spending } from '../../core/spending/spending';
import { spendingWarnings } from '../../core/spending/words';
import type { SessionFile } from '../session-files';
import type { LogReader } from './log-reader';
import { findSources, type Order, readWithSubagents, type Sources } from './sources';
import type { Habits } from '../../core/spending/summary';

export interface Survey {
  report: SpendingReport;
  warnings: Warning[];
  /** Why each file that is not counted could not be read. */
  unread: string[];
  /** By path: the file, and the share of each of its threads' cost that is in the report. */
  counted: Map<string, { file: SessionFile; shares: number[]; habits: Habits }>;
}

export async function survey(reader: LogReader, sources: Sources, scope: SpendingScope): Promise<Survey> {
  const { named, found, problems } = findSources(sources);
  const spending = new Spending(scope);
  const counted: Survey['counted'] = new Map();
  const errors: InputError[] = [];
  const recent = found.filter(({ changed }) => changed >= (scope.since ?? 0));
  const oldestFirst: Order = (a, b) => a.created - b.created || (a.path < b.path ? -1 : 1);
  const work = (file: SessionFile, isNamed: boolean): Promise<PackedSummary | null> => reader.summaryOf(file, isNamed);
  for await (const result of readWithSubagents(reader, { named, found: recent }, work, oldestFirst)) {
    if (result.error) errors.push(result.error);
    if (result.error || !result.value) continue;
    const { file, value: summary } = result;
    counted.set(file.path, {
      file,
      habits: summary.habits,
      shares: spending.add({ path: file.path, modified: file.modified, summary: unpack(summary) }),
    });
  }
  if (errors[0] && counted.size === 0 && named.length > 0) throw errors[0];
  const report = spending.report();
  const unread = [...problems, ...errors.map(({ message }) => message)];
  return { report, warnings: spendingWarnings(report, unread), unread, counted };
}
