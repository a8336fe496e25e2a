import './backtest.css';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { PolicyResult } from '../../../core/backtest/backtest';
import { formatPrice, REPLAY_CAVEAT } from '../../../core/report/session';
import { formatCompact, formatCount, formatDollars, formatPercent } from '../../../core/text/format';
import type { ReplayQuery, Replays } from '../../../service/transcript/replays';
import { useSavedState } from '../../shared/host';
import { type Ready, useJob } from '../connection';
import { AmountField } from '../parts/field';
import { Table } from '../parts/table';
import { Waiting } from '../parts/waiting';
import { ClearingForm } from './clearing-form';
import { PolicyChart, PolicySwatch } from './policy-chart';

export function BacktestTab({ state }: { state: Ready }): JSX.Element {
  const [query, setQuery] = useSavedState<ReplayQuery>('backtest', {});
  const [pointed, setPointed] = useState<number>();
  const { value: replays, error, waiting } = useJob('replays', query, state.contentRevision);
  if (!replays) return <Waiting error={error} doing="Replaying the session under each policy" />;
  const { policies, window } = replays;
  return (
    <div class={`sheet ${waiting ? 'outdated' : ''}`} aria-busy={waiting}>
      <section class="wide">
        <div class="strip">
          <AmountField
            label="Context window"
            value={query.window ?? window}
            least={1}
            onChange={(next) => setQuery({ ...query, window: next })}
          />
          <span class="muted">{REPLAY_CAVEAT} All costs are estimates for the prompts alone.</span>
        </div>
        <Table
          label="Policies"
          columns={['Policy', 'Cost', 'Against what happened', 'Compactions', 'Hit rate', 'Peak tokens', 'Fits the window']}
          numbers={[1, 2, 3, 4, 5]}
          rows={policies.map((policy, at) => rowOf(policy, at, replays))}
          onPoint={setPointed}
        />
        <Fidelity replays={replays} />
      </section>
      {policies[0]?.cost !== null && (
        <section>
          <h2>Cost so far</h2>
          <PolicyChart
            name="Cost so far"
            replays={replays}
            series={({ costs }) => costs}
            format={formatDollars}
            pointed={pointed}
          />
        </section>
      )}
      <section>
        <h2>Context size, in tokens</h2>
        <PolicyChart
          name="Context size"
          replays={replays}
          series={({ tokens }) => tokens}
          format={formatCompact}
          limit={window}
          pointed={pointed}
        />
      </section>
      <section class="wide">
        <ClearingForm clearing={query.clearing ?? replays.clearing} onChange={(clearing) => setQuery({ ...query, clearing })} />
      </section>
    </div>
  );
}

function rowOf(
  { label, cost, compactions, hitRate, peakTokens, overflowsAt }: PolicyResult,
  at: number,
  { policies }: Replays,
): (string | JSX.Element)[] {
  const recorded = policies[0]?.cost;
  const change = at > 0 && recorded && cost !== null ? cost / recorded - 1 : undefined;
  return [
    <span class="policy-name">
      <PolicySwatch position={at} /> {label}
    </span>,
    formatPrice(cost),
    change === undefined ? '' : signed(change),
    formatCount(compactions),
    formatPercent(hitRate),
    formatCount(peakTokens),
    overflowsAt === null ? 'yes' : <span class="bad">overflows at request {overflowsAt}</span>,
  ];
}

function signed(share: number): string {
  const percent = Math.abs(share * 100).toFixed(1);
  return `${percent === '0.0' ? '' : share < 0 ? '−' : '+'}${percent}%`;
}

/** How far the cache model can be trusted on this file. */
function Fidelity({ replays: { policies, recordedInputCost } }: { replays: Replays }): JSX.Element | null {
  const replayed = policies[0]?.cost;
  if (!replayed || !recordedInputCost) return null;
  const error = replayed / recordedInputCost - 1;
  return (
    <p class={Math.abs(error) > 0.05 ? 'caution' : 'muted'}>
      The recorded usage cost {formatDollars(recordedInputCost)}. Replaying what happened, with predicted cache reads, is off by{' '}
      {signed(error)}.
    </p>
  );
}
