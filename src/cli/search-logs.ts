// A search of many logs, for "search" and "sessions --changed".
import type { InputError } from '../core/base/common/errors';
import { plural } from '../core/base/text/format';
import { findSources, readWithSubagents } from '../io/spending/sources';
import type { SessionMatches, SessionQuery } from '../service/search-session';
import type { Invocation, Outcome } from './command';
import { thisMachine, withLogReader } from './log-reader';
import { lines } from './terminal';

const LISTED = 1000;
const LEAD = 40;

export function searchLogs(paths: string[], query: SessionQuery, options: Invocation['options']): Promise<Outcome> {
  return withLogReader({}, async (reader) => {
    const { named, found, problems } = findSources({ paths, usual: { machine: thisMachine() } });
    const how = { query, listed: LISTED, lead: LEAD, masked: options['show-secrets'] !== true };
    const sessions: (SessionMatches & { file: string })[] = [];
    const files = { named, found: found.sort((a, b) => b.modified - a.modified) };
    const errors: InputError[] = [];
    let searched = 0;
    for await (const result of readWithSubagents(reader, files, (file, isNamed) =>
      reader.call(file, 'search', { path: file.path, isNamed, ...how }),
    )) {
      searched++;
      if (result.error) errors.push(result.error);
      if (result.error || !result.value) continue;
      const { subagents, ...matches } = result.value;
      if (matches.count > 0) sessions.push({ file: result.file.path, ...matches });
    }
    if (errors[0] && searched === 1 && named.length === 1) throw errors[0];
    problems.push(...errors.map(({ message }) => message));
    const unlisted = sessions.filter(({ count }) => count > LISTED);
    return {
      result: {
        searched,
        sessions: sessions.map(({ matches, ...session }) => ({
          ...session,
          matches: matches.map(({ place, ...match }) => ({ ...match, thread: place.thread })),
        })),
      },
      text: () =>
        lines(
          sessions.flatMap(({ file, matches }) => matches.map(({ line, role, quote }) => `${file}:${line}: ${role}: ${quote}`)),
        ),
      warnings: [
        ...problems.map((message) => ({ code: 'unread', message })),
        ...unlisted.map(({ file, count }) => ({
          code: 'unlisted',
          message: `${file}: ${plural(count - LISTED, 'more match', 'more matches')} not listed`,
        })),
        ...(sessions.length === 0 ? [{ code: 'no-match', message: `nothing was found in ${plural(searched, 'file')}` }] : []),
      ],
      no: sessions.length === 0,
    };
  });
}
