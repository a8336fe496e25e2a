// How the agent took a prompt. People object in countless ways, but models answer an objection in few.
import { GLANCE_CHARS, hasHint } from '../../model/transcript/hints';
import { textAt } from '../findings/call-facts';
import { type Exchange, hasEdit, sentenceAt } from './exchanges';
import type { Evidence } from './model';

export interface Response extends Evidence {
  kind: 'admits' | 'reverts' | 'concedes' | 'diagnoses' | 'mends';
}

const OPENING_CHARS = GLANCE_CHARS / 2;
const ADMITS =
  /\bmy (?:mistake|bad|fault|error|apologies|oversight)\b|\bI(?: was (?:wrong|sloppy|mistaken)| mis(?:read|underst|took|sed|interpret)| forgot| should(?:n['’]t| not)? have| overlooked| apologi[sz]e| broke| introduced| (?:had|got) (?:it|that|this) (?:wrong|backwards)| (?:wrongly|incorrectly|mistakenly|accidentally)| made (?:a mistake|an error))|^\W*(?:sorry|apologies)\b|\bthanks? (?:you )?for (?:catching|pointing|the correction)/i;
const REVERTS = /\b(?:let me|I['’](?:ll|m|ve)|I will|and) (?:revert|undo)|^\W*revert(?:ed|ing)\b/i;
const CONCEDES = /\byou(?:['’]re| are) (?:\w+ )?right\b(?! to )|^\W*(?:\w+\W+)?fair(?: point| enough|\W)/i;
const DIAGNOSES =
  /\b(?:the|that['’]s the|a real) (?:\w+ )?(?:issue|problem|bug|culprit|cause)(?: here)?(?: (?:is|was)\b|[.:!])|\b(?:see|found) the (?:issue|problem|bug)|\broot cause\b|\bsomething is wrong\b|\b(?:was|is) caused by\b|\b(?:is|was) (?:missing|failing|broken|wrong) because\b|\blet me (?:investigate|debug)\b|\bis still (?:\w+ing|wrong|broken)\b/i;
/** Weaker: it also begins so on a repair that it was asked for. */
const MENDS =
  /^\W*(?:fixed|good catch|found it|ah\b)|\b(?:let me|let['’]s|I['’]ll|I will|I need to) (?:fix|correct|(?:check|see|find out|trace) (?:why|what['’]s (?:wrong|happening|going on|causing)))|\bI(?:['’]m| am) fixing\b|\b(?:the|this|that) error (?:is|was|means|occurs|happens|comes|indicates|shows|suggests)\b|\b(?:is|are) (?:failing|crashing)\b/i;
const REPORTS_CHANGE =
  /^\W*(?:done|made|built|(?!agreed|need|understood|noted|confirmed|checked|verified|reviewed|based|recommended|suggested|proposed)[a-z]+ed)\b|\bI(?:['’]ve| have)? (?:\w+ly |now )?(?:added|updated|changed|created|fixed|implemented|made|moved|removed|replaced|rewrote)\b|\bshould now\b|\bnow (?:works|shows|uses)\b/i;
const KINDS = [
  ['admits', ADMITS, 'The agent admitted it'],
  ['reverts', REVERTS, 'The agent took it back'],
  ['concedes', CONCEDES, 'The agent agreed'],
  ['diagnoses', DIAGNOSES, 'The agent found a fault'],
  ['mends', MENDS, 'The agent took it for a fault'],
] as const;

/** The strongest sign in how its first and its last reply begin. `onlyHinted` loads no reply that could only diagnose. */
export function readResponse({ replies }: Exchange, { onlyHinted }: { onlyHinted: boolean }): Response | undefined {
  const openings = [...new Set([replies[0], replies.at(-1)])].flatMap((at) =>
    at && (!onlyHinted || hasHint(at.info, 'admission')) ? { at, text: textAt(at).slice(0, OPENING_CHARS) } : [],
  );
  for (const [kind, pattern, label] of KINDS)
    for (const { at, text } of openings) {
      const found = kind === 'mends' && at !== replies[0] ? -1 : text.search(pattern);
      if (found >= 0) return { kind, at, label, text: found === 0 ? text : sentenceAt(text, found) };
    }
  return undefined;
}

/** An agent also changes files by the shell, and then only its words tell. */
export function hasChanged(work: Exchange): boolean {
  return hasEdit(work) || REPORTS_CHANGE.test(loadClosing(work));
}

/** Whether the user was given something to try: a change, or code in the reply. */
export function hasDelivered(work: Exchange): boolean {
  return hasChanged(work) || loadClosing(work).includes('```');
}

function loadClosing({ replies }: Exchange): string {
  const last = replies.at(-1);
  return last ? textAt(last).slice(0, 2 * GLANCE_CHARS) : '';
}
