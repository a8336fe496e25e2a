import type { JSX } from 'preact';
import { formatDollars } from '../../../core/base/text/format';
import { COMPARED_REQUESTS } from '../../../core/run/cost/next-step';
import { explainWays, nameWay, recommend } from '../../../core/words/next-step';
import type { View } from '../../../service/transcript/worker/view';
import { tell } from '../connection';
import { Table } from '../parts/table';

/** Whether to carry on, to compact or to resume a copy, in one line. */
export function Recommendation({ view: { nextStep, compactHint } }: { view: View }): JSX.Element | null {
  if (!nextStep) return null;
  const { best, others } = recommend(nextStep, compactHint !== undefined);
  return (
    <p class="recommendation" title={explainWays(nextStep)}>
      <strong>{best}</strong>
      {others}
    </p>
  );
}

export function WayPrices({ view: { nextStep, compactHint } }: { view: View }): JSX.Element | null {
  if (!nextStep) return null;
  const { ways, afterPause, recommended } = nextStep;
  const span = `${COMPARED_REQUESTS} requests`;
  return (
    <div class="ways">
      <Table
        label="The price of each way to go on"
        columns={['To go on', 'Next request', span, ...(afterPause ? [`${COMPARED_REQUESTS} after a pause`] : [])]}
        numbers={[1, 2, 3]}
        current={ways.findIndex(({ way }) => way === recommended)}
        rows={ways.map(({ way, next, total }, at) => [
          nameWay(way, nextStep, compactHint !== undefined),
          ...[next, total, afterPause?.ways[at]?.total].flatMap((price) => (price === undefined ? [] : [formatDollars(price)])),
        ])}
      />
      <p class="muted">{explainWays(nextStep)}</p>
    </div>
  );
}

/** What takes the plan out of the editor: a copy where the client resumes one, and else an export. */
export function MainAction({ view, planned }: { view: View; planned: boolean }): JSX.Element | null {
  const copy = `Write a copy of this session for ${view.format} to resume`;
  const isEarlier = view.history.at !== undefined || view.history.branch !== undefined;
  if (view.canResume && (planned || isEarlier))
    return (
      <button
        class={planned ? 'primary' : undefined}
        title={`${copy}. The original stays as it is.`}
        // A second click would write a second copy, or was meant for a step's button that has just made way for this one.
        onClick={({ detail }) => detail < 2 && tell('act', 'resumeWithPlan')}
      >
        {planned ? 'Resume with this plan' : 'Resume from here'}
      </button>
    );
  if (planned)
    return (
      <button title="Write the compacted transcript to a new file" onClick={() => tell('act', 'exportTranscript')}>
        Export…
      </button>
    );
  return view.smallerBudget === undefined ? null : (
    <button title="Propose a plan that cuts half of the messages' text" onClick={() => tell('act', 'resumeSmaller')}>
      Resume smaller…
    </button>
  );
}
