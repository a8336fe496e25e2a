import type { JSX } from 'preact';
import { moveDrop } from '../../../core/compaction/draft';
import type { Fix } from '../../../core/analysis/preview';
import { plannerOf } from '../../../core/planners';
import { formatCount } from '../../../core/text/format';
import { useSavedState } from '../../shared/host';
import { type Ready, tell } from '../connection';
import { withLinks } from '../parts/message-link';
import { VerdictDetails } from './verdict-details';
import { verdictFacts } from './verdict-facts';

const LISTED_PROBLEMS = 3;

/** The answer in one line, and whatever stands in the plan's way. The rest opens on demand. */
export function Verdict({ state }: { state: Ready }): JSX.Element {
  const { view, selection } = state;
  const [open, setOpen] = useSavedState('details', false);
  const planned = selection.draft.some((step) => !step.off) && !view.planError;
  const caveat = planned && budgetCaveat(state);
  return (
    <div class="verdict">
      <div class="verdict-line">
        <p aria-live="polite">
          {planned
            ? verdictFacts(view).map(({ text, tone = '', title }, at) => (
                <>
                  {at > 0 && <span class="muted">{'\u00a0· '}</span>}
                  <span class={`fact ${tone}`} title={title}>
                    {text}
                  </span>
                </>
              ))
            : emptyText(state)}
        </p>
        <span class="strip">
          <button class="link" aria-expanded={open} onClick={() => setOpen(!open)}>
            {open ? 'Hide details' : 'Details'}
          </button>
          {planned && (
            <button title="Write the compacted transcript to a new file" onClick={() => tell('act', 'exportTranscript')}>
              Export…
            </button>
          )}
        </span>
      </div>
      {caveat && <p class="caution">{caveat}</p>}
      <Problems state={state} />
      {open && <VerdictDetails state={state} planned={planned} />}
    </div>
  );
}

function budgetCaveat({ origin, view: { preview } }: Ready): string | undefined {
  if (!('tokens' in origin)) return undefined;
  const { byWindow } = plannerOf(origin.kind);
  if (byWindow)
    return origin.meetsBudget
      ? undefined
      : `This planner does not reach its target of ${formatCount(byWindow.budgetFor(origin.tokens))} tokens.`;
  if (!origin.meetsBudget)
    return 'The budget is out of reach, since the system prompt, tools, pinned and recent messages stay. This is the smallest valid result.';
  return preview.tokensAfter > origin.tokens ? 'The prompt has outgrown the budget since this plan was proposed.' : undefined;
}

function emptyText({ origin, selection }: Ready): string {
  if (selection.draft.length > 0) return 'No step is running.';
  if (!('tokens' in origin))
    return 'No plan yet. Propose one for a budget, or select messages and choose a step, to see where it breaks the cache.';
  if (plannerOf(origin.kind).byWindow)
    return `With a context window of ${formatCount(origin.tokens)} tokens, this planner cuts nothing.`;
  return origin.meetsBudget
    ? 'The prompt is within the budget already.'
    : 'The budget is out of reach: only the system prompt, tools, pinned and recent messages are left to cut.';
}

function Problems({ state: { view, selection } }: { state: Ready }): JSX.Element {
  const mend = (fix: Fix): void =>
    fix.kind === 'moveDrop'
      ? tell('edit', { draft: moveDrop(selection.draft, fix.count) })
      : tell('assume', { keepThinking: false });
  return (
    <>
      {view.preview.problems.slice(0, LISTED_PROBLEMS).map(({ message, fix }, at) => (
        <p key={at} class="strip" role="alert">
          <span class="bad">
            <strong>✕ The API would refuse this:</strong> {withLinks(message)}.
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
    </>
  );
}
