import './backtest.css';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { PolicyResult } from '../../../core/backtest/backtest';
import { formatPrice, REPLAY_CAVEAT } from '../../../core/words/session';
import { formatCompact, formatCount, formatDollars, formatPercent } from '../../../core/text/format';
import type { Replays } from '../../../service/transcript/replays';
import type { ReplayQuery } from '../../../service/transcript/selection';
import { type Ready, tell, useJob } from '../connection';
import { AmountField } from '../parts/field';
import { Table } from '../parts/table';
import { Waiting } from '../parts/waiting';
import { ClearingForm } from './clearing-form';
import { PolicyChart, PolicySwatch } from './policy-chart';

export function BacktestTab({ state }: { state: Ready }): JSX.Element {
  const query = state.selection.backtest ?? {};
  const setQuery = (backtest: ReplayQuery): void => tell('assume', { backtest });
  const [pointed, setPointed] = useState<number>();
  const { value: replays, error, waiting } = useJob('replays', query, state.contentRevision);
  if (!replays) return <Waiting error={error} doing="Replaying the session under each policy. Leaving this tab stops it" />;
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
          {query.window === undefined && <span class="muted">chosen so that this session fills it; enter your model's</span>}
        </div>
        <p class="muted">{REPLAY_CAVEAT} All costs are estimates for the prompts alone.</p>
        <Fidelity replays={replays} />
        {state.view.warnings.some(({ code }) => code === 'history-incomplete') && (
          <p class="caution">
            Part of the history is not in this file. No policy can free it, so they may compact more often than they really would.
          </p>
        )}
        <Table
          label="Policies"
          columns={['Policy', 'Cost', 'Difference', 'Compactions', 'Hit rate', 'Peak tokens', 'Fits the window']}
          numbers={[1, 2, 3, 4, 5]}
          rows={policies.map((policy, at) => rowOf(policy, at, replays))}
          onPoint={setPointed}
        />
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
  const poor = Math.abs(error) > 0.05;
  return (
    <p class={poor ? 'caution' : 'muted'}>
      {poor && <strong>Trust these figures little. </strong>}
      The recorded usage cost {formatDollars(recordedInputCost)}; its replay, with predicted cache reads, is off by{' '}
      {signed(error)}.
    </p>
  );
}
