import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../../core/base/common/errors';
import { formatBytes, formatDuration, oneLine, plural } from '../../core/base/text/format';
import { nameFolders } from '../../core/base/text/paths';
import { describeCost } from '../../core/spending/words';
import { outlineOf, type SessionOutline } from '../../io/session-outline';
import { SessionList } from '../../io/sessions';
import { findSources } from '../../io/spending/sources';
import { survey } from '../../io/spending/survey';
import type { Command } from '../command';
import { thisMachine, withLogReader } from '../log-reader';
import { SHOW_SECRETS } from '../masking';
import { count, text } from '../options';
import { PRICES, userPrices } from '../prices';
import { searchLogs } from '../search-logs';
import { table } from '../terminal';
import { nameSession } from '../../core/model/transcript/sessions';

const TITLE_CHARS = 50;

export const sessions: Command = {
  summary: "List the sessions in some folders, or else all local agents' sessions, newest first.",
  operands: ['[FOLDER...]'],
  options: {
    changed: { value: 'PATH', help: 'list the calls that edited this file, in any session' },
    limit: { value: 'N', help: 'only the newest N' },
    ...SHOW_SECRETS,
    ...PRICES,
  },
  async run({ operands: folders, options }) {
    const [changed, limit] = [text(options, 'changed'), count(options, 'limit', 1)];
    if (changed !== undefined)
      return searchLogs(folders, { file: resolve(changed), root: findCheckout(resolve(changed)) }, options);
    const sources = { paths: folders, usual: { machine: thisMachine() } };
    const [file] = folders.length > 0 ? findSources(sources).named : [];
    if (file) throw new InputError('this is no folder; to read one session, use "show" or "inspect"', { file: file.path });
    const { projects, problems } = await new SessionList().find(folders.length > 0 ? { folders } : sources.usual);
    const names = nameFolders(projects.map(({ folder }) => folder));
    const newest = projects
      .flatMap(({ folder, sessions: files }, at) =>
        files.map((each) => ({ ...each, project: folder, name: names[at] ?? folder })),
      )
      .sort((a, b) => b.modified - a.modified)
      .slice(0, limit);
    const { report } = await withLogReader((await userPrices(options)) ?? {}, (reader) => survey(reader, sources, {}));
    const totals = new Map(report.bySession.map((session) => [session.name, session]));
    const listed = [];
    const outlines = new Map<string, SessionOutline | undefined>();
    const masked = options['show-secrets'] !== true;
    for (const { path, project, name, modified, bytes, session: part } of newest) {
      if (!outlines.has(path)) outlines.set(path, await outlineOf(path, { titled: true, masked }).catch(() => undefined));
      const outline = outlines.get(path);
      const own = totals.get(nameSession(path, part));
      const session = {
        file: path,
        thread: part?.thread,
        title: (part ? outline?.sessions?.find(({ thread }) => thread === part.thread) : outline)?.title ?? null,
        project,
        format: outline?.format ?? null,
        modified: new Date(modified).toISOString(),
        bytes,
      };
      const cells = [
        `${formatDuration(Math.max(0, Date.now() - modified) / 1000)} ago`,
        own ? describeCost(own) : 'no usage',
        formatBytes(bytes),
      ];
      listed.push({
        session: { ...session, requests: own?.requests ?? 0, cost: own?.cost ?? null, unloggedOutput: own?.unloggedOutput },
        row: [
          ...cells,
          session.format ?? '',
          oneLine(name, TITLE_CHARS),
          oneLine(session.title ?? '', TITLE_CHARS),
          part ? `${path} --thread ${part.thread}` : path,
        ],
      });
    }
    const rows = listed.map(({ row }) => row);
    const nowhere =
      folders.length > 0
        ? `No session in ${plural(folders.length, 'folder')}.`
        : "No session in the local agents' folders. Name any other folder after sessions.";
    return {
      result: { sessions: listed.map(({ session }) => session) },
      text: () =>
        rows.length === 0
          ? nowhere
          : table([['Written', 'Cost', 'Size', 'Agent', 'Project', 'Title', 'File'], ...rows], [0, 1, 2]),
      warnings: problems.map((message) => ({ code: 'unread', message })),
    };
  },
};

/** The repository that holds the file, so that sessions in another checkout of it are found too. */
function findCheckout(path: string): string | undefined {
  const folder = dirname(path);
  return existsSync(join(folder, '.git')) ? folder : folder === path ? undefined : findCheckout(folder);
}
