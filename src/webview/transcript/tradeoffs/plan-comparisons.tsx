import type { ComponentChildren, JSX } from 'preact';
import type { Cost } from '../../../core/analysis/preview';
import { type PlannerId, plannerOf } from '../../../core/planners';
import { formatCount, formatDollars, plural } from '../../../core/text/format';
import { describePayoff } from '../../../core/words/verdict';
import type { PlanComparison, Tradeoffs } from '../../../service/transcript/tradeoffs';
import { tell } from '../connection';
import { MessageLink } from '../parts/message-link';
import { Table } from '../parts/table';

export function PlanComparisons({ tradeoffs: { comparisons: all, budget } }: { tradeoffs: Tradeoffs }): JSX.Element {
  const figures = (comparison?: PlanComparison): string => JSON.stringify({ ...comparison, name: undefined });
  const isCurrent = (comparison: PlanComparison): boolean => figures(comparison) === figures(all[0]);
  // The current plan needs no column if it is empty, or one of the others.
  const comparisons = all[0]?.preview.firstChange === null || all.slice(1).some(isCurrent) ? all.slice(1) : all;
  const row = (title: string, cell: (comparison: PlanComparison) => ComponentChildren): ComponentChildren[] => [
    <span class="muted">{title}</span>,
    ...comparisons.map(cell),
  ];
  const adopt = (planner: PlannerId): void =>
    tell('propose', { planner, tokens: budget, asBudget: plannerOf(planner).byWindow !== undefined });
  const hasMarker = comparisons.some(({ preview }) => preview.marker);
  const rows = [
    row('Plan', (comparison) => {
      const { name } = comparison;
      return name === 'current' || isCurrent(comparison) ? 'in use' : <button onClick={() => adopt(name)}>Use {name}</button>;
    }),
    row('Tokens after', ({ preview: { tokensAfter } }) => [
      formatCount(tokensAfter),
      tokensAfter > budget && <span class="caution"> (over budget)</span>,
    ]),
    row('Breaks at', ({ preview: { firstChange } }) => (firstChange === null ? 'nowhere' : <MessageLink index={firstChange} />)),
    row('Unchanged prefix', ({ preview }) => formatCount(preview.prefixTokens)),
    row('Read from cache', ({ preview }) => formatCount(preview.cachedTokens)),
    row('Next request', ({ preview }) => describePrice(preview.cost, preview.firstChange !== null)),
    ...(hasMarker
      ? [row('With a marker', ({ preview: { marker } }) => (marker ? describePrice(marker.cost) : 'none would help'))]
      : []),
    row('Valid', ({ problem }) => (problem ? <span class="bad">no: {problem}</span> : 'yes')),
    row(
      'Changes',
      ({ rewritten, dropped }) =>
        [rewritten > 0 && `${formatCount(rewritten)} rewritten`, dropped > 0 && `${formatCount(dropped)} dropped`]
          .filter(Boolean)
          .join(', ') || 'none',
    ),
    row('Newest rewrites', ({ newest }) => (
      <ul class="removals">
        {newest.map(({ index, age, what, changes, tokensFreed }) => (
          <li key={index} title={`${changes}, with ${plural(age, 'message')} after it; frees ${plural(tokensFreed, 'token')}`}>
            <MessageLink index={index} expand /> {what} <span class="muted">{formatCount(age)} back</span>
          </li>
        ))}
      </ul>
    )),
  ];
  return (
    <>
      <Table
        label="The planners side by side"
        columns={['Figure', ...comparisons.map(({ name }) => (name === 'current' ? 'Yours' : plannerOf(name).label))]}
        rows={rows}
      />
      <p class="muted">
        A late break shortens recent results, which the agent may still need; pin those to keep them. Here the cascade runs with
        all its stages allowed, as under full pressure.
      </p>
    </>
  );
}

function describePrice(cost: Cost | null, changes = true): ComponentChildren {
  if (!cost) return 'no price';
  if (!changes) return formatDollars(cost.nextRequest);
  return [formatDollars(cost.nextRequest), <div class="muted">{describePayoff(cost.breakEvenRequests)}</div>];
}
