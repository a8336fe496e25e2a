// The verdict's one line. Each fact is a few words; its reasons belong in the details.
import type { Preview } from '../../../core/analysis/preview';
import { plural } from '../../../core/text/format';
import { VALIDITY_LABELS } from '../../../core/words/validity';
import type { View } from '../../../service/transcript/view';

export interface Fact {
  text: string;
  tone?: 'lead' | 'good' | 'caution' | 'bad';
  /** Shown on pointing at it. */
  title?: string;
}

export function verdictFacts(view: View): Fact[] {
  return [size, price, validity, notes].flatMap((facts) => facts(view));
}

function size({ verdict, sizesBasis }: View): Fact[] {
  return [{ text: verdict.brief.size, tone: 'lead', title: `${verdict.size} Message sizes are ${sizesBasis}.` }];
}

function price({ verdict, cold }: View): Fact[] {
  const facts = verdict.brief.price.map((text): Fact => ({ text, title: verdict.cost }));
  return cold ? [{ text: 'cache expired', title: 'So a break costs nothing extra. Details has the switch.' }, ...facts] : facts;
}

/** A refusal gets a line of its own, with its fix. */
const SIGNS: Record<Preview['validity'], [string, Fact['tone']] | undefined> = {
  accepted: ['✓', 'good'],
  refused: undefined,
  'already-refused': ['✕', 'bad'],
  'not-checked': ['?', 'caution'],
};

function validity({ preview, verdict }: View): Fact[] {
  const [sign, tone] = SIGNS[preview.validity] ?? [];
  return sign ? [{ text: `${sign} ${VALIDITY_LABELS[preview.validity]}`, tone, title: verdict.validity }] : [];
}

function notes({ preview: { warnings } }: View): Fact[] {
  const title = warnings.map(({ message }) => message).join('\n');
  return warnings.length > 0 ? [{ text: plural(warnings.length, 'note'), tone: 'caution', title }] : [];
}
