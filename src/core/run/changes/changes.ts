// The files that a run edited. What a shell command does to a file is not in the log, and so not here.
import { sumBy } from '../../base/common/numbers';
import { resolvePath, withoutFolder } from '../../base/text/paths';
import type { Run } from '../../model/conversations/run';
import { listMessages } from '../../model/transcript/transcript';
import { parseEdits } from '../../model/tools/edits';
import { countSigned, type FileEdit } from '../../model/tools/file-edit';
import { changesFiles } from '../../model/transcript/call-file';
import { findBranches } from '../findings/branches';
import { findLine, textAt } from '../findings/call-facts';
import type { PartAt, ToolUse } from '../findings/model';
import { type Combined, combineEdits } from './combine';

export interface LoggedEdit extends FileEdit {
  at: PartAt;
  /** Of a subagent's own file, whose line and thread these are. */
  subagentFile?: string;
  line: number;
  thread: number;
  tool: string;
  added: number;
  removed: number;
  /** It replaces every place that holds its old text. */
  everywhere: boolean;
  /** Its result says that the file which it wrote was there before. */
  overwrites?: boolean;
  /** The call is in a form that is not known, so `lines` is empty. */
  isUnread?: boolean;
}

export interface ChangedFile {
  /** From the folder in which the agent worked, if it lies there. */
  path: string;
  /** In their order. Calls that failed or were refused changed nothing, and are left out. */
  edits: LoggedEdit[];
  /** Over all of its edits. */
  added: number;
  removed: number;
}

export interface Changes {
  /** In the order of their first edit. */
  files: ChangedFile[];
  /** Calls that seem to change a file, in a form that is not known. */
  unknownCalls: number;
}

const OVERWROTE = /^(?:The file .+ has been (?:updated|overwritten)|Successfully overwrote)/;

export function findChangedFiles(run: Run, counts: (edit: LoggedEdit) => boolean = () => true): Changes {
  const { folder } = run.joined;
  const { edits, unknownCalls } = listEdits(run);
  const byPath = new Map<string, LoggedEdit[]>();
  const folders = new Map(run.threads.map(({ file, transcript }) => [file, (file && transcript.folder) ?? folder]));
  for (const edit of edits.filter(counts)) {
    const from = folders.get(edit.subagentFile);
    const path = resolvePath(edit.path, from);
    const earlier = byPath.get(path) ?? [];
    if (edit.isUnread && earlier.length === 0) continue;
    earlier.push(edit);
    if (edit.movedTo !== undefined) byPath.delete(path);
    byPath.set(resolvePath(edit.movedTo ?? edit.path, from), earlier);
  }
  const files = [...byPath].map(([path, own]) => ({
    path: withoutFolder(path, folder && resolvePath(folder)),
    edits: own,
    added: sumBy(own, ({ added }) => added),
    removed: sumBy(own, ({ removed }) => removed),
  }));
  return { files, unknownCalls };
}

/** In their order: within a file by line, and between files by time, or else by the line of the call that started the subagent. */
function listEdits({ transcript, subagents, joined, threads }: Run): { edits: LoggedEdit[]; unknownCalls: number } {
  let unknownCalls = 0;
  const byFile = new Map<string | undefined, LoggedEdit[]>();
  joined.threads.forEach((own, at) => {
    const { file, number: thread = at, copiedUpTo = 0 } = threads[at] ?? {};
    const edits = byFile.get(file) ?? [];
    byFile.set(file, edits);
    for (const { uses } of findBranches(own))
      for (const use of uses) {
        const { call } = use;
        const { kind, name: tool = '' } = call.info;
        if (use.failed || use.stopped || kind !== 'call' || !(changesFiles(tool) || isPatchCommand(use))) continue;
        const [input, line] = [textAt(call), findLine(call)];
        const everywhere = /"replace_?all": ?true/i.test(input);
        if (line <= copiedUpTo) continue;
        const parsed = parseEdits(tool, input);
        const place = { at: call, subagentFile: file, line, thread, tool, everywhere };
        if (parsed.length === 0 && seemsToEdit(use, input)) {
          unknownCalls++;
          const path = call.info.file;
          if (path) edits.push({ ...place, path, action: 'change', lines: [], added: 0, removed: 0, isUnread: true });
        }
        for (const edit of parsed) {
          const size = { added: countSigned(edit, '+'), removed: countSigned(edit, '-') };
          const overwrites = edit.action === 'write' && use.result && OVERWROTE.test(textAt(use.result));
          edits.push({ ...edit, ...size, ...place, overwrites });
        }
      }
  });
  const lists = [...byFile.values()].map((edits) => edits.sort((a, b) => a.line - b.line));
  if (subagents.length === 0) return { edits: lists.flat(), unknownCalls };

  const getTime = ({ at }: LoggedEdit): number => at.info.time ?? at.message.time ?? NaN;
  const callLines = new Map<string | undefined, number>();
  for (const message of listMessages(transcript.threads[0]))
    message.parts.forEach(
      (info, position) => info.kind === 'call' && callLines.set(info.id, findLine({ message, position, info })),
    );
  const starts = new Map(subagents.map(({ path, callId }) => [path, (callId && callLines.get(callId)) || Number.MAX_VALUE]));
  const getLine = ({ subagentFile, line }: LoggedEdit): number => starts.get(subagentFile ?? '') ?? line;
  const getKey = lists.flat().every((edit) => getTime(edit) >= 0) ? getTime : getLine;
  const keyed = lists.flatMap((edits) => {
    // A clock that ran backwards must not reorder one file's edits.
    let key = 0;
    return edits.map((edit) => ({ edit, key: (key = Math.max(key, getKey(edit))) }));
  });
  return { edits: keyed.sort((a, b) => a.key - b.key).map(({ edit }) => edit), unknownCalls };
}

/** Some editing tools also show a file, and others edit whichever file the agent has open. */
function seemsToEdit({ call: { info } }: ToolUse, input: string): boolean {
  const { file, name = '' } = info;
  return file === undefined
    ? /^(?:edit|insert)$/.test(name)
    : changesFiles(name) && !/"command": ?"view"/.test(input) && !/dir/i.test(name);
}

/** A patch may be piped into a shell. The index then names its first file. */
function isPatchCommand({ call }: ToolUse): boolean {
  return call.info.file !== undefined && /shell|exec|bash/i.test(call.info.name ?? '');
}

/** A changed file as plain data, with its edits as one diff. */
export interface FileChanges extends Omit<ChangedFile, 'edits'> {
  edits: Pick<LoggedEdit, 'subagentFile' | 'line' | 'thread' | 'tool' | 'action' | 'added' | 'removed' | 'lines'>[];
  combined: Combined;
}

export function describeChanges(changed: ChangedFile): FileChanges {
  return {
    ...changed,
    edits: changed.edits.map(({ subagentFile, line, thread, tool, action, added, removed, lines }) => ({
      ...(subagentFile && { subagentFile }),
      line,
      thread,
      tool,
      action,
      added,
      removed,
      lines,
    })),
    combined: combineEdits(changed.edits),
  };
}
