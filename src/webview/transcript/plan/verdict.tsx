import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { Fix } from '../../../core/plan/steps/preview';
import { plannerOf } from '../../../core/plan/planners/list';
import { describeEmptyPlan, describeShortfall, type Proposed } from '../../../core/words/budget';
import { describePinConflicts } from '../../../core/words/pins';
import { VALIDITY_LABELS } from '../../../core/plan/steps/validity-words';
import { verdictFacts } from '../../../core/words/verdict-line';
import type { View } from '../../../service/transcript/worker/view';
import { useSavedState } from '../../shared/host';
import { type Ready, tell } from '../connection';
import { HarmContext } from '../harm/use-harm';
import { withLinks } from '../parts/message-link';
import { MissLink } from '../requests/miss-link';
import { FactLine } from './fact-line';
import { VerdictDetails } from './verdict-details';
import { MainAction, Recommendation } from './next-step';

const LISTED_PROBLEMS = 3;

/** The answer in one line, and whatever stands in the plan's way. The rest opens on demand. */
export function Verdict({ state }: { state: Ready }): JSX.Element {
  const { view, selection } = state;
  const [open, setOpen] = useSavedState('details', false);
  const harm = useContext(HarmContext);
  const planned = selection.draft.some((step) => !step.off) && !view.planError;
  const proposed = proposedIn(state);
  const caveat = planned && proposed && describeShortfall(proposed, view.remainder);
  const adviceLeads = view.nextStep !== undefined && selection.draft.length === 0 && !proposed;
  return (
    <div class="verdict">
      <div class="verdict-line">
        {adviceLeads ? (
          <Recommendation view={view} />
        ) : (
          <p aria-live="polite">{planned ? <FactLine facts={verdictFacts(view, harm.laterUse)} /> : emptyText(state)}</p>
        )}
        <span class="strip">
          {selection.draft.length === 0 && <MissLink state={state} />}
          <button class="link" aria-expanded={open} onClick={() => setOpen(!open)}>
            {open ? 'Hide details' : 'Details'}
          </button>
          <MainAction view={view} planned={planned} />
        </span>
      </div>
      {!adviceLeads && <Recommendation view={view} />}
      {caveat && <p class="caution">{withLinks(caveat)}</p>}
      <Problems state={state} />
      <PinConflicts state={state} />
      {planned && !open && <FirstNote view={view} />}
      {open && <VerdictDetails state={state} planned={planned} />}
    </div>
  );
}

/** The details have every note in full. */
function FirstNote({ view: { wordWarnings, preview } }: { view: View }): JSX.Element | null {
  const [first, ...others] = [...wordWarnings, ...preview.warnings];
  return first ? (
    <p class="first-note" title={first.message}>
      <span class="caution">{others.length > 0 ? `Note 1 of ${others.length + 1}` : 'Note'}:</span>{' '}
      <span class="muted">{first.message}.</span>
    </p>
  ) : null;
}

function proposedIn({ origin }: Ready): Proposed | undefined {
  return 'tokens' in origin ? { ...origin, planner: plannerOf(origin.kind) } : undefined;
}

function emptyText(state: Ready): string {
  if (state.view.planError) return 'No step has run.';
  if (state.selection.draft.length > 0) return 'Every step is switched off.';
  const proposed = proposedIn(state);
  return proposed
    ? describeEmptyPlan(proposed, state.view.remainder)
    : 'No plan yet. Propose one, or tick messages to shorten, and see where the cache breaks.';
}

function PinConflicts({ state: { view } }: { state: Ready }): JSX.Element | null {
  const text = describePinConflicts(view.pinConflicts);
  if (!text) return null;
  // No step names the thinking that an edit voids.
  const named = view.pinConflicts.filter(({ change }) => change !== 'thinking-removed').map(({ index }) => index);
  return (
    <p class="strip" role="alert">
      <span class="caution">{withLinks(text)}</span>
      {named.length > 0 && <button onClick={() => tell('edit', { spare: named })}>Keep pinned messages</button>}
    </p>
  );
}

function Problems({ state: { view } }: { state: Ready }): JSX.Element {
  const mend = (fix: Fix): void =>
    fix.kind === 'moveDrop' ? tell('edit', { dropUpTo: fix.count }) : tell('assume', { keepThinking: false });
  return (
    <>
      {view.preview.problems.slice(0, LISTED_PROBLEMS).map(({ message, fix }, at) => (
        <p key={at} class="strip" role="alert">
          <span class="bad">
            <strong>✕ {VALIDITY_LABELS.refused}:</strong> {withLinks(message)}.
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
