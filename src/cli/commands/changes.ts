import { InputError } from '../../core/base/common/errors';
import { plural } from '../../core/base/text/format';
import { resolvePath } from '../../core/base/text/paths';
import { describeLine } from '../../core/model/conversations/run';
import { describeChanges, type FileChanges, findChangedFiles } from '../../core/run/changes/changes';
import { describeUnseenChanges, NO_EDITS } from '../../core/run/changes/words';
import { formatChange, formatDiff, NO_NET_CHANGE } from '../../core/share/words';
import type { Command } from '../command';
import { masked, SHOW_SECRETS } from '../masking';
import { listUnread, withTranscript } from '../open-transcript';
import { lines, paragraphs, table } from '../terminal';

export const changes: Command = {
  summary: 'List the files that a run edited, or show the edits of one and their combined diff.',
  operands: ['FILE', '[PATH]'],
  options: { diff: { help: "print each file's edits and combined diff" }, ...SHOW_SECRETS },
  run: ({ operands: [path = '-', wanted], options }) =>
    withTranscript(path, async (transcript, opened) => {
      const run = await opened.readRun();
      const { folder } = transcript;
      const isWanted = (file: string): boolean =>
        wanted === undefined || `/${resolvePath(file, folder)}`.endsWith(`/${resolvePath(wanted)}`);
      const found = findChangedFiles(run).filter((file) => isWanted(file.path));
      if (wanted !== undefined && found.length === 0)
        throw new InputError(`the run did not edit "${wanted}"; leave it out to list the files`);
      const quoted = found.flatMap(({ edits }) => edits.map(({ at }) => at.message));
      const { files, warnings } = await masked(
        { files: found.map(describeChanges), warnings: [...transcript.warnings, ...listUnread(run)] },
        options,
        opened,
        quoted,
      );
      const rows = files.map((file) => [formatChange(file), plural(file.edits.length, 'edit'), file.path]);
      const inFull = wanted !== undefined || options.diff === true;
      return {
        result: { files },
        text: () =>
          paragraphs([
            ...(files.length === 0 ? [NO_EDITS] : inFull ? files.map(print) : [table(rows, [0, 1])]),
            describeUnseenChanges(run),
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
