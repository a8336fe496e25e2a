// Makes one diff of a file's edits. The log holds only the places that were edited, so those are followed from edit to edit.
import { describeLine } from '../../model/conversations/run';
import { compareLines } from '../../model/tools/edits';
import { type FileEdit, nearChanges } from '../../model/tools/file-edit';

/** Signed lines, as an edit has them, or why the log does not settle them. */
export type Combined = { lines: string[]; reason?: undefined } | { lines: null; reason: string };

type Edit = FileEdit & { subagentFile?: string; line: number; everywhere: boolean; overwrites?: boolean; isUnread?: boolean };

/** A stretch of the file, as it was before the run and as it is now. */
interface Stretch {
  before: string;
  after: string;
}

/** A shorter text, such as a closing brace, stands in many places of a file. */
const DISTINCT_CHARS = 24;

export function combineEdits(edits: readonly Edit[]): Combined {
  let stretches: Stretch[] = [];
  let isWhole = false;
  for (const edit of edits) {
    if (edit.isUnread)
      return { lines: null, reason: `What the call on ${describeLine(edit)} did to the file could not be read.` };
    if (edit.action !== 'change') {
      if (!isWhole && (stretches.length > 0 || edit.action === 'delete' || edit.overwrites))
        return {
          lines: null,
          reason: `The call on ${describeLine(edit)} ${edit.action === 'write' ? 'replaces' : 'deletes'} the file, and the log does not hold all that was in it.`,
        };
      [stretches, isWhole] = [[{ before: '', after: joinWithout(edit.lines, '-') ?? '' }], true];
      continue;
    }
    const earlier = stretches;
    for (const hunk of splitHunks(edit.lines)) {
      const next = !findsOldText(earlier, hunk) && applyHunk(stretches, hunk, { isWhole, everywhere: edit.everywhere });
      if (!next)
        return {
          lines: null,
          reason: `The edit on ${describeLine(edit)} does not fit the earlier ones in just one way. Something else may have changed the file.`,
        };
      stretches = next;
    }
  }
  const changed = stretches.filter(({ before, after }) => before !== after);
  const lines = nearChanges(changed.flatMap(({ before, after }) => ['@', ...compareLines(before, after)]));
  return { lines: lines.slice(1, lines.at(-1) === '@' ? -1 : undefined) };
}

function splitHunks(lines: readonly string[]): string[][] {
  const hunks: string[][] = [[]];
  for (const line of lines) {
    if (line.startsWith('@')) hunks.push([]);
    else hunks.at(-1)?.push(line);
  }
  return hunks.filter((hunk) => hunk.some((line) => !line.startsWith(' ')));
}

/** Nothing if no line is left. An edit may begin or end inside a line, so there is no break after the last. */
function joinWithout(lines: readonly string[], sign: '+' | '-'): string | undefined {
  const kept = lines.filter((line) => !line.startsWith(sign));
  return kept.length === 0 ? undefined : kept.map((line) => line.slice(1)).join('\n');
}

/** Whether it edits text that an earlier edit replaced. Then something has put that back, such as "git checkout". */
function findsOldText(stretches: readonly Stretch[], hunk: readonly string[]): boolean {
  const old = joinWithout(hunk, '+') ?? '';
  return (
    !stretches.some(({ after }) => after.includes(old)) &&
    stretches.some(
      ({ before, after }) =>
        before.trim().length >= DISTINCT_CHARS / 3 && old.includes(before) && !old.includes(after) && !after.includes(before),
    )
  );
}

function applyHunk(
  stretches: readonly Stretch[],
  hunk: readonly string[],
  { isWhole, everywhere }: { isWhole: boolean; everywhere: boolean },
): Stretch[] | undefined {
  const [old = '', replacement] = [joinWithout(hunk, '+'), joinWithout(hunk, '-')];
  const replaceIn = ({ before, after }: Stretch): Stretch => ({
    before,
    after: replacement === undefined ? remove(after, old) : after.split(old).join(replacement),
  });
  const places = old === '' ? 0 : stretches.reduce((sum, { after }) => sum + after.split(old).length - 1, 0);
  if (places > 0 && everywhere)
    return [...stretches.map(replaceIn), ...(isWhole ? [] : [replaceIn({ before: old, after: old })])];
  const replaceOnce = (all: readonly Stretch[], own: Stretch): Stretch[] | undefined => {
    const edited = replaceIn(own);
    const isInDoubt = all.some((other) => other !== own && mayRemoveAdded(edited, old, other));
    return isInDoubt ? undefined : all.map((each) => (each === own ? edited : each));
  };
  const holder = stretches.find(({ after }) => after.includes(old));
  if (places > 0) return places === 1 && holder ? replaceOnce(stretches, holder) : undefined;
  if (isWhole) return undefined;

  // The edit reaches into text that no earlier one showed. It takes in the stretches that it covers or overlaps.
  let joined: Stretch = { before: old, after: old };
  const apart: Stretch[] = [];
  for (const stretch of stretches) {
    const wider = joinStretches(joined, stretch);
    if (wider) joined = wider;
    else if (touchesChange(old, stretch)) return undefined;
    else apart.push(stretch);
  }
  return old === '' ? [...apart, { before: '', after: replacement ?? '' }] : replaceOnce([...apart, joined], joined);
}

/** Whole lines take their line break with them. */
function remove(text: string, old: string): string {
  return `\n${text}\n`.split(`\n${old}\n`).join('\n').slice(1, -1).split(old).join('');
}

/** `own.before` still holds the text that it shares with `other` as that is now. */
function joinStretches(own: Stretch, other: Stretch): Stretch | undefined {
  const { before, after } = other;
  if (after.trim().length >= DISTINCT_CHARS / 3 && own.before.split(after).length === 2)
    return { before: own.before.split(after).join(before), after: own.after };
  const head = overlap(after, own.before);
  if (head > 0) return { before: before + own.before.slice(head), after: after + own.after.slice(head) };
  const tail = overlap(own.before, after);
  return tail > 0 ? { before: own.before.slice(0, -tail) + before, after: own.after.slice(0, -tail) + after } : undefined;
}

/** The length of the longest end of `first` with which `second` begins, if that is long enough to be one place. */
function overlap(first: string, second: string): number {
  const start = second.slice(0, DISTINCT_CHARS);
  for (let at = first.indexOf(start); at >= 0 && start.length === DISTINCT_CHARS; at = first.indexOf(start, at + 1))
    if (second.startsWith(first.slice(at))) return first.length - at;
  return 0;
}

/** Whether an edit of `old` removed a line that `other` added, where the two could overlap, but by too little text to be sure. */
function mayRemoveAdded(edited: Stretch, old: string, other: Stretch): boolean {
  const isAdded = (line: string): boolean => other.after.includes(line) && !other.before.includes(line);
  const doubted = old.split('\n').filter((line) => /\w/.test(line) && isAdded(line) && !edited.after.includes(line));
  if (doubted.length === 0) return false;
  const [own, theirs] = [edited.before.split('\n'), other.after.split('\n')];
  const agreeAt = (shift: number): boolean => own.every((line, at) => (theirs[at + shift] ?? line) === line);
  return own.some((line, at) => doubted.includes(line) && theirs.some((each, place) => each === line && agreeAt(place - at)));
}

/** Whether the text holds most of the lines that a stretch has added, so that it seems to be the same place, since changed. */
function touchesChange(text: string, { before, after }: Stretch): boolean {
  const added = after
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line.length >= DISTINCT_CHARS && !before.includes(line));
  const lines = text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line.length >= DISTINCT_CHARS);
  const shared = lines.filter((line) => added.includes(line)).length;
  return shared > 0 && 2 * shared >= Math.min(added.length, lines.length);
}
