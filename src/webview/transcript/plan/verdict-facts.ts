// The verdict's one line. Each fact is a few words; its reasons belong in the details.
import type { Cost, Preview } from '../../../core/analysis/preview';
import { formatDollars, plural } from '../../../core/text/format';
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

function size({ preview: { tokensBefore, tokensAfter }, verdict, sizesBasis }: View): Fact[] {
  const freed = tokensBefore - tokensAfter;
  const text = `${freed < 0 ? 'Adds' : 'Frees'} ${freed === 0 ? '' : 'about '}${plural(Math.abs(freed), 'token')}`;
  return [{ text, tone: 'lead', title: `${verdict.size} Message sizes are ${sizesBasis}.` }];
}

function price({ preview: { cost, firstChange }, verdict }: View): Fact[] {
  if (firstChange === null) return [{ text: 'no message changes' }];
  const texts = cost ? [`next request ${extraCost(cost)}`, payoff(cost)] : ['no price'];
  return texts.map((text) => ({ text, title: verdict.cost }));
}

function extraCost({ nextRequest, nextRequestWithoutPlan }: Cost): string {
  const extra = nextRequest - nextRequestWithoutPlan;
  return `${extra < 0 ? '' : '+'}${formatDollars(extra)}`;
}

function payoff({ breakEvenRequests: requests }: Cost): string {
  if (requests === null) return 'never pays off';
  return requests === 1 ? 'pays off at once' : `pays off after ${plural(requests, 'request')}`;
}

/** A refusal gets a line of its own, with its fix. */
function validity({ preview, verdict }: View): Fact[] {
  const facts: Record<Preview['validity'], Fact[]> = {
    accepted: [{ text: '✓ the API would accept this', tone: 'good' }],
    refused: [],
    'already-refused': [{ text: '✕ the API would refuse this, with or without the plan', tone: 'bad', title: verdict.validity }],
    'not-checked': [{ text: '? not checked whether the API would accept this', tone: 'caution', title: verdict.validity }],
  };
  return facts[preview.validity];
}

function notes({ preview: { warnings } }: View): Fact[] {
  const title = warnings.map(({ message }) => message).join('\n');
  return warnings.length > 0 ? [{ text: plural(warnings.length, 'note'), tone: 'caution', title }] : [];
}
