import { stripComments } from 'jsonc-parser';
import { InputError, type Warning } from '../errors';
import { type JsonValue, member, type ParsedObject, parseObjectAt, placeOf } from './json-tree';

const EXPECTED = 'expected a JSON object with "prompt_history", or with "phase" and the iteration counts';

/** Objects tried before giving up, so that a huge file of other records is refused quickly. */
const MAX_OBJECTS = 1000;

/** A cheap test for text that is worth reading: every checkpoint passes it, and hardly any other file. */
export function mayBeCheckpoint(text: string): boolean {
  return /"(?:prompt_history|total_iterations|total_reviewer_passes|reviewer_pass|recovery_epoch)"\s*:/.test(text);
}

function isCheckpoint(root: JsonValue): boolean {
  const has = (name: string): boolean => root.children?.some((child) => child.name?.text === name) ?? false;
  if (has('prompt_history') && member(root, 'prompt_history')?.type !== 'array') return true;
  if (!has('phase')) return false;
  const counts = ['prompt_history', 'total_reviewer_passes', 'reviewer_pass', 'recovery_epoch'].some(has);
  return counts || (has('iteration') && (has('version') || has('total_iterations')));
}

/** Thrown for text that is clearly something else, as opposed to what may be a damaged checkpoint. */
export class NotACheckpoint extends InputError {}

/** Finds the checkpoint's object, past any title or log lines. Of several, the last is the newest. */
export function locateCheckpoint(text: string): { root: JsonValue; warnings: Warning[] } {
  const found: ParsedObject[] = [];
  let damaged: ParsedObject | undefined;
  for (const parsed of objectsIn(text)) {
    if (parsed.problem && isCheckpoint(parsed.root) && found.length === 0) throw syntaxError(text, parsed);
    if (parsed.problem) damaged ??= parsed;
    else if (isCheckpoint(parsed.root)) found.push(parsed);
  }
  const last = found.at(-1);
  if (last) return { root: last.root, warnings: skippedText(text, last, found.length) };
  if (damaged) throw syntaxError(text, damaged);
  if (!/\S/.test(text)) throw new InputError('the file is empty; it may be half written');
  throw new NotACheckpoint(`this is no checkpoint; ${EXPECTED}`);
}

function* objectsIn(text: string): Generator<ParsedObject> {
  const opening = /\{\s*["/}]|\{\s*$/g;
  for (let tried = 0; tried < MAX_OBJECTS; tried++) {
    const match = opening.exec(text);
    if (!match) return;
    const parsed = parseObjectAt(text, match.index);
    yield parsed;
    opening.lastIndex = Math.max(parsed.end, match.index + 1);
  }
}

function syntaxError(text: string, { problem = '', end }: ParsedObject): InputError {
  return new InputError(problem, placeOf(text, end));
}

function skippedText(text: string, { root, end }: ParsedObject, checkpoints: number): Warning[] {
  const { line } = placeOf(text, root.offset);
  if (checkpoints > 1) {
    return [{ code: 'several-checkpoints', line, message: `The file holds ${checkpoints} checkpoints; the last, at line ${line}, was read.` }];
  }
  const warnings: Warning[] = [];
  if (hasContent(text.slice(0, root.offset))) {
    warnings.push({ code: 'text-skipped', line: 1, message: `Text before the checkpoint, which starts at line ${line}, was skipped.` });
  }
  if (hasContent(text.slice(end))) {
    const last = placeOf(text, end).line;
    warnings.push({ code: 'text-skipped', line: last, message: `Text after the checkpoint, which ends at line ${last}, was skipped.` });
  }
  return warnings;
}

function hasContent(text: string): boolean {
  const trimmed = text.trim();
  return trimmed.startsWith('/') && trimmed.length < 100_000 ? stripComments(trimmed).trim() !== '' : trimmed !== '';
}
