// The verdict's one line. Each fact is a few words; its reasons belong in the details.
import type { Preview } from '../../../core/analysis/preview';
import { formatCompact, plural } from '../../../core/text/format';
import { briefLaterUse, describeLaterUse, NO_HINDSIGHT, STRANDED_MEANING } from '../../../core/words/harm';
import { VALIDITY_LABELS } from '../../../core/words/validity';
import type { View } from '../../../service/transcript/view';
import type { Harm } from '../harm/use-harm';

export interface VerdictFact {
  text: string;
  /** For where the line would wrap. */
  short?: string;
  tone?: 'lead' | 'good' | 'caution' | 'bad';
  /** Shown on pointing at it. */
  title?: string;
}

export function verdictFacts(view: View, harm: Harm): VerdictFact[] {
  return [...size(view), ...price(view), ...laterUse(harm), ...validity(view), ...notes(view)];
}

/** Never `good`: a call can need text that it does not quote. */
function laterUse({ laterUse: use }: Harm): VerdictFact[] {
  if (use === undefined) return [];
  const title = use ? `${describeLaterUse(use)} ${STRANDED_MEANING}` : NO_HINDSIGHT;
  return [{ text: briefLaterUse(use), tone: use?.stranded.length ? 'caution' : undefined, title }];
}

function size({ verdict, sizesBasis, preview: { tokensBefore, tokensAfter } }: View): VerdictFact[] {
  const short = tokensAfter < tokensBefore ? `Frees ≈${formatCompact(tokensBefore - tokensAfter)} tokens` : undefined;
  return [{ text: verdict.brief.size, short, tone: 'lead', title: `${verdict.size} Message sizes are ${sizesBasis}.` }];
}

function price({ verdict, cold }: View): VerdictFact[] {
  const facts = verdict.brief.price.map((text): VerdictFact => ({
    text,
    short: text.replace(/ requests$/, ''),
    title: verdict.cost,
  }));
  return cold ? [{ text: 'cache expired', title: 'So a break costs nothing extra. Details has the switch.' }, ...facts] : facts;
}

/** A refusal gets a line of its own, with its fix. */
const SIGNS: Record<Preview['validity'], [sign: string, short: string, VerdictFact['tone']] | undefined> = {
  accepted: ['✓', 'API accepts', 'good'],
  refused: undefined,
  'already-refused': ['✕', 'API refuses anyway', 'bad'],
  'not-checked': ['?', 'validity not checked', 'caution'],
};

function validity({ preview, verdict }: View): VerdictFact[] {
  const [sign, short, tone] = SIGNS[preview.validity] ?? [];
  return sign
    ? [{ text: `${sign} ${VALIDITY_LABELS[preview.validity]}`, short: `${sign} ${short}`, tone, title: verdict.validity }]
    : [];
}

function notes({ preview: { warnings } }: View): VerdictFact[] {
  const title = warnings.map(({ message }) => message).join('\n');
  return warnings.length > 0 ? [{ text: plural(warnings.length, 'note'), tone: 'caution', title }] : [];
}
