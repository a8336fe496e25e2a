// The agent took back its own edits.
import { shortPath } from '../../base/text/paths';
import { parseEdits } from '../../model/tools/edits';
import { textWithout } from '../../model/tools/file-edit';
import { GLANCE_CHARS, hasHint } from '../../model/transcript/hints';
import { isEdit, textAt } from '../findings/call-facts';
import type { PartAt, ToolUse } from '../findings/model';
import { type Exchange, loadCommand, quote, sentenceAt } from './exchanges';
import type { MomentMatch } from './model';

const TAKES_BACK = [
  /revert|undo|roll(?:ing)? back|back(?:ing)? out|restor(?:e|ing) the (?:original|previous|old)/,
  /(?:go|switch)(?:ing)? back to (?:the|my|our) (?:\w+ )?(?:approach|version|implementation|design)/,
  /(?:add|put)(?:d?ing|ting)? (?:\S+ ){1,3}back\b/,
]
  .map(({ source }) => source)
  .join('|');
const ANNOUNCES = new RegExp(
  String.raw`\b(?:let me|i['’]ll|i will|i need to|i should|i['’]m|i am) (?:just |first |now )?(?:${TAKES_BACK})|(?<=^|[.!:] )(?:now )?(?:reverting|need to revert|i(?:['’]ve| have)? reverted)\b`,
  'i',
);
/** To take a change out for a moment, as to see a test fail, is a method and no mistake. */
const ON_PURPOSE = /\b(?:temporar|debug|re-?(?:add|apply|implement)|failing test|imports?\b|to (?:verify|confirm|check))/i;
/** Imports and notes to a linter come and go with the code that needs them. */
const ROUTINE_LINE =
  /debug|\bTEMP\b|nolint|eslint-|noqa|^[-+]\s*(?:import\b|from \S+ import|use \S+;|(?:\w+ )?"[\w./-]+"(?:$| \/\/))/im;
/** An older edit is more likely to have been overtaken than to have been wrong. */
const RECENT_EDITS = 5;

export function findUndoing(exchanges: readonly Exchange[]): MomentMatch[] {
  const reversed = findReversals(exchanges.flatMap(({ uses }) => uses));
  let hasEdited = false;
  return exchanges.flatMap(({ start, uses, replies }): MomentMatch | [] => {
    hasEdited ||= uses.some(isEdit);
    const call = uses.find((use) => reversed.has(use.call))?.call;
    const original = call && reversed.get(call);
    const reversal = original && !isSetAside(uses, original, call) ? describeReversal(original, call, start) : undefined;
    const said = replies
      .filter(({ info }) => hasHint(info, 'admission'))
      .map((at) => ({ at, text: textAt(at).slice(0, GLANCE_CHARS) }));
    if (said.some(({ text }) => ON_PURPOSE.test(text))) return [];
    const announced = hasEdited ? said.find(({ text }) => ANNOUNCES.test(text)) : undefined;
    if (!announced) return reversal ?? [];
    const text = sentenceAt(announced.text, announced.text.search(ANNOUNCES));
    return {
      kind: 'undone',
      severity: 'undone',
      message: `The agent took back its own work: ${quote(text)}`,
      at: announced.at,
      from: start,
      evidence: [{ at: announced.at, label: 'The agent', text: announced.text }],
    };
  });
}

/** Each call that reverses an edit, with that edit. One that is itself reversed later was only a trial. */
function findReversals(uses: readonly ToolUse[]): Map<PartAt, PartAt> {
  const reversed = new Map<PartAt, PartAt>();
  // An edit and its reverse hold the same two texts, so only calls of equal length are loaded.
  const edits = uses.filter((use) => isEdit(use) && !use.failed && !use.stopped).map(({ call }) => call);
  edits.forEach((call, at) => {
    const { chars, file } = call.info;
    const original = edits
      .slice(Math.max(0, at - RECENT_EDITS), at)
      .findLast((earlier) => earlier.info.chars === chars && earlier.info.file === file && reverses(call, earlier));
    if (original && !reversed.delete(original)) reversed.set(call, original);
  });
  return reversed;
}

/** A change is taken out and put back, so that the rest can be committed alone. */
function isSetAside(uses: readonly ToolUse[], original: PartAt, reverse: PartAt): boolean {
  const [from = -1, to] = [original, reverse].map((at) => uses.findIndex(({ call }) => call === at));
  return from >= 0 && uses.slice(from + 1, to).some((use) => !isEdit(use) && /\bgit commit\b/.test(loadCommand(use) ?? ''));
}

function reverses(call: PartAt, earlier: PartAt): boolean {
  const [now, then] = [call, earlier].map((at) => parseEdits(at.info.name ?? '', textAt(at))[0]);
  if (now?.action !== 'change' || !then) return false;
  const changed = now.lines.filter((line) => /^[-+]/.test(line)).join('\n');
  return (
    // To remove what was added for a while is tidying up.
    /^\+/m.test(changed) &&
    !ROUTINE_LINE.test(changed) &&
    textWithout(now, '+') === textWithout(then, '-') &&
    textWithout(now, '-') === textWithout(then, '+')
  );
}

function describeReversal(original: PartAt, call: PartAt, from: PartAt): MomentMatch {
  const file = shortPath(call.info.file ?? '', 3);
  return {
    kind: 'undone',
    severity: 'undone',
    message: `The agent reversed its own edit of ${file}.`,
    at: call,
    from,
    evidence: [
      { at: original, label: 'The edit', text: file },
      { at: call, label: 'Its exact reverse', text: file },
    ],
  };
}
