// The files that a run edited, for the list beside its messages.
import { InputError } from '../../../../core/base/common/errors';
import { textWithout } from '../../../../core/model/tools/file-edit';
import type { Run } from '../../../../core/model/conversations/run';
import {
  type ChangedFile,
  type Changes,
  describeChanges,
  type FileChanges,
  findChangedFiles,
  type LoggedEdit,
} from '../../../../core/run/changes/changes';
import { combineEdits } from '../../../../core/run/changes/combine';
import { describeUnseenChanges } from '../../../../core/run/changes/words';
import { checkSize, compareTexts, type TextComparison } from '../texts';

export interface ListedFile extends Omit<ChangedFile, 'edits'> {
  edits: Omit<FileChanges['edits'][number], 'lines'>[];
  /** Why there is no combined diff. */
  reason?: string;
}

export interface ListedFiles {
  files: ListedFile[];
  /** What the list cannot hold. */
  unseen: string;
}

const known = new WeakMap<Run, Changes>();

function getChanges(run: Run): Changes {
  const changes = known.get(run) ?? findChangedFiles(run);
  known.set(run, changes);
  return changes;
}

export function listChangedFiles(run: Run): ListedFiles {
  const files = getChanges(run)
    .files.map(describeChanges)
    .map(({ edits, combined, ...file }) => ({
      ...file,
      edits: edits.map(({ lines, ...edit }) => edit),
      reason: combined.reason,
    }));
  return { files, unseen: describeUnseenChanges(run, getChanges(run)) };
}

export function getEdits(run: Run, path: string): LoggedEdit[] {
  const file = getChanges(run).files.find((each) => each.path === path);
  if (!file) throw new InputError('the run did not edit that file');
  return file.edits;
}

export function compareChanges(run: Run, path: string): TextComparison {
  const { lines, reason } = combineEdits(getEdits(run, path));
  if (!lines) throw new InputError(reason);
  const [before, after] = [textWithout({ lines }, '+'), textWithout({ lines }, '-')];
  checkSize(before.length + after.length);
  return compareTexts(before, after);
}
