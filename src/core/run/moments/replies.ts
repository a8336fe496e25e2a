// How the agent took a prompt. People object in countless ways, but models answer an objection in few.
import { GLANCE_CHARS, hasHint } from '../../model/transcript/hints';
import { textAt } from '../findings/call-facts';
import { type Exchange, sentenceAt } from './exchanges';
import type { Evidence } from './model';

export interface Response extends Evidence {
  kind: 'admits' | 'reverts' | 'concedes' | 'diagnoses';
}

const OPENING_CHARS = GLANCE_CHARS / 2;
const ADMITS =
  /\bmy (?:mistake|bad|fault|error|apologies|oversight)\b|\bI(?: was (?:wrong|sloppy|mistaken)| mis(?:read|underst|took|sed|interpret)| forgot| should(?:n['’]t| not)? have| overlooked| apologi[sz]e| broke| introduced| (?:had|got) (?:it|that|this) (?:wrong|backwards)| (?:wrongly|incorrectly|mistakenly|accidentally))|^\W*sorry\b/i;
const REVERTS = /\b(?:let me|I['’](?:ll|m|ve)|I will|and) (?:revert|undo)|^\W*revert(?:ed|ing)\b/i;
const CONCEDES = /\byou(?:['’]re| are) (?:\w+ )?right\b(?! to )|^\W*(?:\w+\W+)?fair(?: point| enough|\W)/i;
const DIAGNOSES =
  /\b(?:the|that['’]s the|a real) (?:\w+ )?(?:issue|problem|bug|culprit|cause)(?: here)?(?: (?:is|was)\b|[.:!])|\b(?:see|found) the (?:issue|problem|bug)|\broot cause\b|\bsomething is wrong\b|\b(?:was|is) caused by\b|\b(?:is|was) (?:missing|failing|broken|wrong) because\b|\blet me (?:investigate|debug)\b|\bis still (?:\w+ing|wrong|broken)\b/i;
const KINDS = [
  ['admits', ADMITS, 'The agent admitted it'],
  ['reverts', REVERTS, 'The agent took it back'],
  ['concedes', CONCEDES, 'The agent agreed'],
  ['diagnoses', DIAGNOSES, 'The agent found a fault'],
] as const;

/** The strongest sign in how its first and its last reply begin. `onlyHinted` loads no reply that could only diagnose. */
export function readResponse({ replies }: Exchange, { onlyHinted }: { onlyHinted: boolean }): Response | undefined {
  const openings = [...new Set([replies[0], replies.at(-1)])].flatMap((at) =>
    at && (!onlyHinted || hasHint(at.info, 'admission')) ? { at, text: textAt(at).slice(0, OPENING_CHARS) } : [],
  );
  for (const [kind, pattern, label] of KINDS)
    for (const { at, text } of openings) {
      const found = text.search(pattern);
      if (found >= 0) return { kind, at, label, text: found === 0 ? text : sentenceAt(text, found) };
    }
  return undefined;
}
