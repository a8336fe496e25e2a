// A backtest's conclusion in plain sentences.
import type { Backtest, PolicyInfo, PolicyResult, UnusedOffer } from './result';
import type { Setting } from '../read/reader/settings';
import { formatCount, formatDollars, formatPercent, oneLine, plural } from '../base/text/format';

type Summary = Pick<Backtest, 'best' | 'bestSetting' | 'window'> & {
  policies: readonly PolicyResult[];
};

export const TOTAL_MEANING =
  'A total is the recorded bill for the prompts, without the replies, and an estimate of the difference that the policy makes.';
export const REREAD_MEANING =
  'A call is stranded if it quotes text that the policy had removed. Its request is charged a re-read: one more request, which brings that text back.';

/** The best policy first, then the best setting if one saves anything. */
export function describeBacktest({ best, bestSetting, window, policies }: Summary): string[] {
  const [happened] = policies;
  const total = happened?.total;
  if (!happened || typeof total !== 'number')
    return ['No price is known for this model, so the policies cannot be ranked by cost.'];
  const [policy, setting] = [best, bestSetting].map((name) => policies.find((each) => each.name === name));
  const outcome = ({ saving, strandedCalls, cutsAt }: Summary['policies'][number]): string => {
    const amount = `${formatDollars(Math.abs(saving ?? 0))} (${formatPercent(Math.abs(saving ?? 0) / (total || 1))})`;
    const stranded = cutsAt.length > 0 ? `, with ${plural(strandedCalls, 'stranded call')}` : '';
    return `${(saving ?? 0) >= 0 ? `saved about ${amount} of` : `cost about ${amount} more than`} ${formatDollars(total)}${stranded}`;
  };
  const first = !policy
    ? `No policy keeps this session within ${formatCount(window)} tokens.`
    : policy === happened
      ? `No compaction policy for a harness would have beaten what happened (${formatDollars(total)}).`
      : `Best compaction policy for this session: "${policy.label}". It would have ${outcome(policy)}.`;
  return setting ? [first, `Best setting: "${setting.label}". It would have ${outcome(setting)}.`] : [first];
}

export function describeWindow({ window, windowSource }: Pick<Backtest, 'window' | 'windowSource'>): string {
  const source = { given: '', log: ', as the log states', assumed: ', assumed so that this session just fills it' }[windowSource];
  return `The context window is ${plural(window, 'token')}${source}.`;
}

/** What stands above a setting's text. */
export function describePlace({ file }: Setting): string {
  return `Add to ${file}:`;
}

/** What follows a setting's text, or stands in its place. Resuming needs no setting. */
export function describeSettingNote({ kind, name, setting }: PolicyInfo): string | undefined {
  const isMissing = kind === 'setting' && !setting && name !== 'resume-smaller';
  return isMissing ? 'No line to copy is known for this agent; see its own documentation.' : setting?.note;
}

export function describeOffer({ kind, name, title = name }: UnusedOffer): string {
  return `${{ tool: 'Tool', server: 'Server', skill: 'Skill' }[kind]} ${oneLine(title, 80)}`;
}

export function describeSaving({ kind, saving, total }: Pick<PolicyResult, 'kind' | 'saving' | 'total'>): string {
  // Only what is nothing beside the total, too, is rounded away.
  const least = Math.min(5e-4, (total ?? Infinity) / 1000);
  return kind === 'recorded' || saving === null ? '' : formatDollars(Math.abs(saving) < least ? 0 : saving);
}

export function describeOtherPrices(model: string): string {
  return `All rows are at the prices of ${oneLine(model, 50)}, so "What happened" is not what was billed.`;
}
