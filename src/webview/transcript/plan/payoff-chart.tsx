import type { JSX } from 'preact';
import type { Cost } from '../../../core/cache/break-even';
import { formatCompact, formatDollars } from '../../../core/text/format';
import { Chart, pathOf } from '../parts/chart';

/** What the plan has cost, or saved, in all after each request. */
export function PayoffChart({ cost, marked }: { cost: Cost; marked?: Cost | null }): JSX.Element {
  const last = Math.max(10, Math.ceil((cost.breakEvenRequests ?? 0) * 1.3));
  const extra = ({ nextRequest, nextRequestWithoutPlan, savingPerRequest }: Cost, requests: number): number =>
    nextRequest - nextRequestWithoutPlan - (requests - 1) * savingPerRequest;
  const lines = marked ? [cost, marked] : [cost];
  const ends = lines.flatMap((line) => [extra(line, 1), extra(line, last)]);
  const label = `Extra cost of the plan in all: ${formatDollars(extra(cost, 1))} after one request, ${formatDollars(extra(cost, last))} after ${last}.`;
  return (
    <figure class="payoff" title={label}>
      <Chart
        label={label}
        height={66}
        x={{ from: 1, to: last, format: formatCompact, whole: true }}
        y={{
          from: Math.min(0, ...ends),
          to: Math.max(0, ...ends),
          format: (amount) => (amount === 0 ? '$0' : formatDollars(amount)),
        }}
      >
        {({ x, y }) =>
          lines.map((line, at) => (
            <g key={at} class={at === 0 ? 'unmarked' : 'marked'}>
              <path class="line" d={pathOf([1, last].map((requests) => [x(requests), y(extra(line, requests))]))} />
              {line.breakEvenRequests !== null && line.breakEvenRequests <= last && (
                <circle class="filled" r={3} cx={x(line.breakEvenRequests)} cy={y(extra(line, line.breakEvenRequests))} />
              )}
            </g>
          ))
        }
      </Chart>
      <figcaption class="muted">Extra cost by request{marked && '; dashed with the marker'}</figcaption>
    </figure>
  );
}
