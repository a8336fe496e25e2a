import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { moveDrop } from '../../../core/compaction/draft';
import type { Fix } from '../../../core/analysis/preview';
import { formatCount } from '../../../core/text/format';
import type { Action } from '../../../service/transcript/protocol';
import { type Ready, tell } from '../connection';
import { Navigation } from '../navigation';
import { withLinks } from '../parts/message-link';
import { Assumptions } from './assumptions';
import { PayoffChart } from './payoff-chart';

const EXPORT_COMMANDS: [Action, string, string][] = [
  ['comparePlan', 'Diff', 'Open before and after in the diff editor'],
  ['savePlan', 'Save…', 'Save the plan as JSON'],
  ['copyPlanAsRust', 'Copy as Rust', 'Copy the plan as a Rust expression'],
  ['exportTranscript', 'Export…', 'Write the compacted transcript to a new file'],
];
const LISTED_PROBLEMS = 3;
const WASTED_SHARE = 0.1;

interface Props {
  state: Ready;
  /** Only the size and what is wrong are shown. */
  brief: boolean;
  onBrief: (brief: boolean) => void;
}

export function Verdict({ state, brief, onBrief }: Props): JSX.Element {
  const { view, selection } = state;
  const { verdict, preview } = view;
  const planned = selection.draft.some((step) => !step.off) && !view.planError;
  const caveat = planned && budgetCaveat(state);
  const toggle = (
    <button class="link more" aria-expanded={!brief} onClick={() => onBrief(!brief)}>
      {brief ? 'Price and more' : 'Less'}
    </button>
  );
  return (
    <div class="verdict">
      <div class="sentences">
        <div aria-live="polite">
          {caveat && <p class="caution">{caveat}</p>}
          {planned ? (
            <p>
              <strong>{verdict.size}</strong>{' '}
              <span class={preview.firstChange === null ? undefined : 'also-drawn detail'}>{verdict.cache}</span>{' '}
              {brief && <span class="muted">(estimated) </span>}
              {preview.valid && <span class="good valid">✓ Valid</span>} {toggle}
            </p>
          ) : (
            <p>
              {emptyText(state)} {toggle}
            </p>
          )}
          {(planned || preview.cost) && <p class="detail">{verdict.cost}</p>}
        </div>
        {planned && <MarkerAdvice state={state} />}
        {verdict.thinking && <p>{verdict.thinking}</p>}
        <Problems state={state} />
      </div>
      {planned && preview.cost && preview.firstChange !== null && (
        <PayoffChart cost={preview.cost} marked={preview.marker?.cost} />
      )}
      <div class="verdict-foot detail">
        <Assumptions state={state} />
        {planned && (
          <div class="strip takeaways">
            {EXPORT_COMMANDS.map(([action, text, title]) => (
              <button key={action} title={title} onClick={() => tell('act', action)}>
                {text}
              </button>
            ))}
          </div>
        )}
      </div>
    </div>
  );
}

function budgetCaveat({ origin, selection, view: { preview } }: Ready): string | undefined {
  if (!('tokens' in origin)) return undefined;
  if (origin.kind === 'cascade')
    return origin.meetsBudget ? undefined : 'The cascade does not reach its target of 65% of the window.';
  if (!origin.meetsBudget)
    return 'The budget is out of reach, since the preamble, pinned and recent messages stay. This is the smallest valid result.';
  if (preview.tokensAfter > origin.tokens) return 'The prompt has outgrown the budget since this plan was proposed.';
  const drops = selection.draft.some(({ kind }) => kind === 'DropOldest');
  return drops
    ? 'Rewrites alone cannot reach this budget, so the oldest messages are dropped. A drop never passes a pinned one.'
    : undefined;
}

/** What to do about a prefix that stays unchanged and still is not read. */
function MarkerAdvice({ state: { view, selection } }: { state: Ready }): JSX.Element | null {
  const { showTab } = useContext(Navigation);
  const { firstChange, prefixTokens, cachedTokens, tokensBefore } = view.preview;
  const { marker } = view.verdict;
  const wasted =
    !selection.cold && firstChange !== null && firstChange > 0 && prefixTokens - cachedTokens > tokensBefore * WASTED_SHARE;
  if (!marker && !wasted) return null;
  return (
    <p class="detail">
      {marker ? withLinks(marker) : 'No live cache entry ends near this break, so no marker would help.'}{' '}
      {marker && view.isSessionLog && `${view.format} itself cannot place one. `}
      {wasted && (!marker || view.isSessionLog) && (
        <button class="link" onClick={() => showTab('tradeoffs')}>
          Compare deeper cuts
        </button>
      )}
    </p>
  );
}

function emptyText({ origin, selection }: Ready): string {
  if (selection.draft.length > 0) return 'No step is running.';
  if (!('tokens' in origin))
    return 'No plan yet. Propose one for a budget, or select messages and choose a step, to see where it breaks the cache.';
  if (origin.kind === 'cascade') return `At a window of ${formatCount(origin.tokens)} tokens the cascade proposes nothing.`;
  return origin.meetsBudget
    ? 'The prompt is within the budget already.'
    : 'The budget is out of reach: nothing outside the preamble, pinned and recent messages can be freed.';
}

function Problems({ state: { view, selection } }: { state: Ready }): JSX.Element {
  const { problems, warnings } = view.preview;
  const mend = (fix: Fix): void =>
    fix.kind === 'moveDrop'
      ? tell('edit', { draft: moveDrop(selection.draft, fix.count) })
      : tell('assume', { keepThinking: false });
  return (
    <>
      {problems.slice(0, LISTED_PROBLEMS).map(({ message, fix }, at) => (
        <p key={at} class="strip" role="alert">
          <span class="bad">
            <strong>✕ The provider would refuse this:</strong> {withLinks(message)}.
          </span>
          {fix && at === 0 && (
            <button class="primary" onClick={() => mend(fix)}>
              {fix.kind === 'removeThinking'
                ? 'Remove later thinking'
                : fix.count === 0
                  ? 'Drop nothing'
                  : `Drop up to #${fix.count - 1} instead`}
            </button>
          )}
        </p>
      ))}
      {warnings.slice(0, LISTED_PROBLEMS).map(({ message }, at) => (
        <p key={at} class="caution">
          Note: {withLinks(message)}.
          {at === LISTED_PROBLEMS - 1 && warnings.length > LISTED_PROBLEMS && ` And ${warnings.length - LISTED_PROBLEMS} more.`}
        </p>
      ))}
    </>
  );
}
