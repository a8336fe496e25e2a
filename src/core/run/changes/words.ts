import { plural } from '../../base/text/format';
import type { Run } from '../../model/conversations/run';

export const NO_EDITS = 'No tool call edited a file.';

export function describeUnseenChanges({ unread }: Run): string {
  const subagents = unread.length > 0 ? ` The files of ${plural(unread.length, 'subagent')} could not be read.` : '';
  return `What shell commands did to files is not in the log.${subagents}`;
}
