import { InputError, type Warning } from '../common/errors';
import { formatCount } from '../text/format';
import { type JsonValue, member, type ParsedObject, parseObjectAt, placeOf } from './json-tree';
import { CHECKPOINT_LIMITS, pastLimit, refuseFloods } from './limits';

const EXPECTED = 'expected a JSON object with "prompt_history", or with "phase" and the iteration counts';

/** A checkpoint has every sign of at least one row. Other files have a "phase" or a "total_iterations" too, but not these together. */
const SIGNS = [
  [/"(?:prompt_history|total_reviewer_passes|reviewer_pass|recovery_epoch)"\s*:/],
  [/"total_iterations"\s*:/, /"phase"\s*:\s*"/],
  [
    /"phase"\s*:\s*"(?:Planning|Development|Review|CommitMessage|FinalValidation|AwaitingDevFix|\w{0,4}Rebase)/,
    /"version"\s*:\s*\d/,
  ],
];

/** A cheap test for text that is worth reading: a checkpoint passes it, and hardly any other file. */
export function mayBeCheckpoint(text: string): boolean {
  return SIGNS.some((row) => row.every((sign) => sign.test(text)));
}

function isCheckpoint(root: JsonValue): boolean {
  const has = (name: string): boolean => root.children?.some((child) => child.name?.text === name) ?? false;
  if (member(root, 'prompt_history')?.type === 'object') return true;
  if (!has('phase')) return false;
  const counts = ['prompt_history', 'total_reviewer_passes', 'reviewer_pass', 'recovery_epoch'].some(has);
  return counts || (has('iteration') && (has('version') || has('total_iterations')));
}

/** Thrown for text that is clearly something else, as opposed to what may be a damaged checkpoint. */
export class NotACheckpoint extends InputError {}

/** Finds the checkpoint's object, past any title or log lines. Of several, the last is the newest. */
export function locateCheckpoint(text: string): { root: JsonValue; warnings: Warning[] } {
  refuseFloods(text);
  const promising = mayBeCheckpoint(text);
  let count = 0;
  let last: ParsedObject | undefined;
  let damaged: ParsedObject | undefined;
  for (const parsed of objectsIn(text)) {
    if (parsed.problem && isCheckpoint(parsed.root) && !last) throw syntaxError(text, parsed);
    if (parsed.problem) damaged ??= parsed;
    else if (isCheckpoint(parsed.root)) [last, count] = [parsed, count + 1];
    if (!promising) break;
  }
  if (last) return { root: last.root, warnings: skippedText(text, last, count) };
  if (damaged) throw syntaxError(text, damaged);
  if (!/\S/.test(text)) throw new InputError('the file is empty; it may be half written');
  throw new NotACheckpoint(`this is no checkpoint; ${EXPECTED}`);
}

function* objectsIn(text: string): Generator<ParsedObject> {
  // The brace that opens an object, or a line that is commented out.
  const opening = /\{\s*(?:["/}]|$)|(?:^|\n)[ \t]*(\/\/)[^\r\n]*/g;
  const budget = { values: CHECKPOINT_LIMITS['JSON values'] };
  for (let tried = 0, match; (match = opening.exec(text));) {
    if (match[1]) continue;
    if (++tried > CHECKPOINT_LIMITS['JSON objects']) throw pastLimit('JSON objects', placeOf(text, match.index));
    const parsed = parseObjectAt(text, match.index, budget);
    yield parsed;
    opening.lastIndex = parsed.next;
  }
}

function syntaxError(text: string, { problem = '', end }: ParsedObject): InputError {
  return new InputError(problem, placeOf(text, end));
}

function skippedText(text: string, { root, end }: ParsedObject, checkpoints: number): Warning[] {
  const { line } = placeOf(text, root.offset);
  const warnings: Warning[] = [];
  if (checkpoints > 1) {
    const message = `The file holds ${formatCount(checkpoints)} checkpoints; the last, at line ${line}, was read.`;
    warnings.push({ code: 'several-checkpoints', line, message });
  } else if (contentStart(text) !== root.offset) {
    warnings.push({
      code: 'text-skipped',
      line: 1,
      message: `Text before the checkpoint, which starts at line ${line}, was skipped.`,
    });
  }
  if (contentStart(text.slice(end)) !== undefined) {
    const last = placeOf(text, end).line;
    warnings.push({
      code: 'text-skipped',
      line: last,
      message: `Text after the checkpoint, which ends at line ${last}, was skipped.`,
    });
  }
  return warnings;
}

/** The offset of the first thing that is neither white space nor a whole comment. */
function contentStart(text: string): number | undefined {
  for (const { 1: closing, 2: other, index } of text.matchAll(/\/\/[^\r\n]*|\/\*[^]*?(\*\/|$)|(\S)/g)) {
    if (other !== undefined || closing === '') return index;
  }
  return undefined;
}
