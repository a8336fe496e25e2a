// A search of many logs, for "search" and "sessions --changed".
import { plural } from '../core/base/text/format';
import { sessionFileAt } from '../io/session-files';
import { findSources } from '../io/spending/survey';
import type { SessionMatches, SessionQuery } from '../service/search-session';
import type { Invocation, Outcome } from './command';
import { thisMachine, withLogReader } from './log-reader';
import { lines } from './terminal';

const LISTED = 1000;
const LEAD = 40;

export function searchLogs(paths: string[], query: SessionQuery, options: Invocation['options']): Promise<Outcome> {
  return withLogReader({}, async (reader) => {
    const { named, found, problems } = findSources({ paths, usual: { machine: thisMachine() } });
    const [seen, isNamed] = [new Set<string>(), new Set(named)];
    const how = { query, listed: LISTED, lead: LEAD, masked: options['show-secrets'] !== true };
    const sessions: (SessionMatches & { file: string })[] = [];
    // The subagents that one round's named files started are searched in the next.
    for (let round = [...named, ...found.sort((a, b) => b.modified - a.modified)]; round.length > 0;) {
      const files = round.filter(({ realPath }) => seen.size < seen.add(realPath).size);
      const started: string[] = [];
      for await (const result of reader.each(files, (file) =>
        reader.call(file, 'search', { path: file.path, isNamed: isNamed.has(file), ...how }),
      )) {
        if (result.error && seen.size === 1 && named.length === 1) throw result.error;
        if (result.error) problems.push(result.error.message);
        if (result.error || !result.value) continue;
        const { subagents = [], ...matches } = result.value;
        if (matches.count > 0) sessions.push({ file: result.file.path, ...matches });
        started.push(...subagents);
      }
      round = started.map(sessionFileAt);
      for (const file of round) isNamed.add(file);
    }
    const unlisted = sessions.filter(({ count }) => count > LISTED);
    return {
      result: {
        searched: seen.size,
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
        ...(sessions.length === 0 ? [{ code: 'no-match', message: `nothing was found in ${plural(seen.size, 'file')}` }] : []),
      ],
      no: sessions.length === 0,
    };
  });
}
