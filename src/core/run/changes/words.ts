import { plural } from '../../base/text/format';
import type { Run } from '../../model/conversations/run';
import type { Changes } from './changes';

export const NO_EDITS = 'No edit of a file was found.';

export function describeUnseenChanges({ unread }: Run, { unknownCalls }: Changes): string {
  return [
    'What shell commands did to files is not in the log.',
    unknownCalls > 0 && `${plural(unknownCalls, 'call')} may have changed a file in a way that could not be read.`,
    unread.length > 0 && `The files of ${plural(unread.length, 'subagent')} could not be read.`,
  ]
    .filter(Boolean)
    .join(' ');
}
