import { InputError } from '../../core/base/common/errors';
import { plural } from '../../core/base/text/format';
import { resolvePath } from '../../core/base/text/paths';
import { describeLine, selectSession } from '../../core/model/conversations/run';
import { threadOf } from '../../core/model/conversations/select';
import { describeChanges, type FileChanges, findChangedFiles } from '../../core/run/changes/changes';
import { describeUnseenChanges, NO_EDITS } from '../../core/run/changes/words';
import { formatChange, formatDiff, NO_NET_CHANGE } from '../../core/share/words';
import type { Command } from '../command';
import { masked, SHOW_SECRETS } from '../masking';
import { listUnread, withTranscript } from '../open-transcript';
import { count } from '../options';
import { lines, paragraphs, table } from '../terminal';

export const changes: Command = {
  summary: 'List the files that a run edited, or show the edits of one and their combined diff.',
  operands: ['FILE', '[PATH]'],
  options: {
    diff: { help: "print each file's edits and combined diff" },
    thread: { value: 'N', help: 'in a file of several sessions: only the one with this thread' },
    ...SHOW_SECRETS,
  },
  run: ({ operands: [path = '-', wanted], options }) =>
    withTranscript(path, async (transcript, opened) => {
      const [whole, thread] = [await opened.readRun(), count(options, 'thread')];
      const run = thread === undefined ? whole : selectSession(whole, threadOf(transcript, thread));
      const { folder } = run.joined;
      const isWanted = (file: string): boolean =>
        wanted === undefined || `/${resolvePath(file, folder)}`.endsWith(`/${resolvePath(wanted)}`);
      const all = findChangedFiles(run);
      const found = all.files.filter((file) => isWanted(file.path));
      if (wanted !== undefined && found.length === 0)
        throw new InputError(`the run did not edit "${wanted}"; leave it out to list the files`);
      const quoted = found.flatMap(({ edits }) => edits.map(({ at }) => at.message));
      const { files, warnings } = await masked(
        { files: found.map(describeChanges), warnings: [...transcript.warnings, ...listUnread(run)] },
        options,
        opened,
        quoted,
      );
      const rows = files.map((file) => [
        formatChange(file),
        plural(file.edits.length, 'edit'),
        `${file.path}${file.edits.at(-1)?.action === 'delete' ? ' (deleted)' : ''}`,
      ]);
      const inFull = wanted !== undefined || options.diff === true;
      return {
        result: { files },
        text: () =>
          paragraphs([
            ...(files.length === 0 ? [NO_EDITS] : inFull ? files.map(print) : [table(rows, [0, 1])]),
            describeUnseenChanges(run, all),
          ]),
        warnings,
      };
    }),
};

function print({ path, edits, combined }: FileChanges): string {
  const describe = (edit: FileChanges['edits'][number]): string =>
    lines([
      `  ${describeLine(edit)}${edit.thread > 0 ? `, thread ${edit.thread}` : ''}: ${edit.tool} ${edit.action === 'delete' ? 'deletes it' : formatChange(edit)}`,
    ]);
  const body = combined.lines
    ? [...edits.map(describe), formatDiff(combined.lines) || NO_NET_CHANGE]
    : [`There is no combined diff. ${combined.reason}`, ...edits.flatMap((edit) => [describe(edit), formatDiff(edit.lines)])];
  return [lines([`=== ${path}`]), ...body].join('\n');
}
