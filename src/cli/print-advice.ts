import type { PolicyInfo } from '../core/backtest/result';
import { describeOffer, describePlace, describeSettingNote } from '../core/backtest/words';
import { formatCount } from '../core/base/text/format';
import { formatPrice } from '../core/words/session';
import { lines, table } from './terminal';

const LISTED_OFFERS = 10;

/** How to apply a policy. `all` lists every unused offer. */
export function printAdvice(policy: PolicyInfo, title: string, all: boolean): string {
  const { kind, description, setting, unused = [] } = policy;
  if (kind === 'recorded') return '';
  const listed = all ? unused : unused.slice(0, LISTED_OFFERS);
  const rows = listed.map((offer) => [
    `  ${formatPrice(offer.cost)}`,
    `${formatCount(offer.tokens)} tokens`,
    describeOffer(offer),
  ]);
  const more = unused.length - listed.length;
  return [
    lines([`${title}. ${description}`]),
    table([...rows, ...(more > 0 ? [['', '', `and ${formatCount(more)} more; --json lists all`]] : [])], [0, 1]),
    setting?.text && lines([describePlace(setting)]),
    setting?.text.replace(/^(?=.)/gm, '  '),
    lines([describeSettingNote(policy)]),
  ]
    .filter(Boolean)
    .join('\n');
}
