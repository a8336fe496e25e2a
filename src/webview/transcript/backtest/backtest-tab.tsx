import './backtest.css';
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { mayGainUnit, parseAmount } from '../../../core/base/text/amount';
import { formatCompact, formatCount, formatDollars } from '../../../core/base/text/format';
import { describeBacktest, describeOtherPrices, REREAD_MEANING, TOTAL_MEANING } from '../../../core/backtest/words';
import { Advice } from '../../shared/advice';
import { REPLAY_CAVEAT } from '../../../core/words/session';
import type { ReplayQuery } from '../../../service/transcript/selection';
import { useSavedState } from '../../shared/host';
import { call, type Ready, useJob } from '../connection';
import { AmountField, Field } from '../parts/field';
import { Waiting } from '../parts/waiting';
import { ConversationChoice } from '../requests/conversations';
import { ClearingForm } from './clearing-form';
import { MOST_LINES, PolicyChart } from './policy-chart';
import { PolicyTable } from './policy-table';

export function BacktestTab({ state: { view, selection, contentRevision } }: { state: Ready }): JSX.Element {
  const query = selection.backtest ?? {};
  // The next field can change before the host has sent the last change back.
  const unanswered = useRef<ReplayQuery>(undefined);
  const latest = (): ReplayQuery => unanswered.current ?? query;
  const change = (fields: ReplayQuery): void => {
    const backtest = (unanswered.current = { ...latest(), ...fields });
    const settle = (): void => {
      if (unanswered.current === backtest) unanswered.current = undefined;
    };
    call('assume', { backtest }).then(settle, settle);
  };
  const [pointed, setPointed] = useState<string>();
  const [ticked, setTicked] = useSavedState<string[] | null>('policies drawn', null);
  const { value: replays, error, waiting } = useJob('replays', query, contentRevision);
  if (!replays) return <Waiting error={error} doing="Replaying the session under each policy. Leaving this tab stops it" />;

  const { policies, window, windowSource, best, bestSetting } = replays;
  const names = ticked ?? [...new Set([policies[0]?.name, best, bestSetting].flatMap((name) => name ?? []))];
  const drawn = names.flatMap((name) => policies.find((policy) => policy.name === name) ?? []);
  const toggle = (name: string): void =>
    setTicked(names.includes(name) ? names.filter((other) => other !== name) : [...names.slice(1 - MOST_LINES), name]);
  const explained = drawn
    .filter(({ kind }) => kind !== 'recorded')
    .sort((a, b) => Number(a.kind === 'harness') - Number(b.kind === 'harness'));
  const chart = { policies: drawn, requests: replays.requests, pointed };
  return (
    <div class={`sheet ${waiting ? 'outdated' : ''}`} aria-busy={waiting}>
      <section class="wide">
        <div aria-live="polite">
          {describeBacktest(replays).map((sentence) => (
            <p key={sentence}>
              <strong>{sentence}</strong>
            </p>
          ))}
        </div>
        <ConversationChoice view={view} />
        {selection.model !== undefined && <p class="caution">{describeOtherPrices(selection.model)}</p>}
        <div class="strip">
          <AmountField
            label="Context window"
            value={query.window ?? window}
            least={1}
            onChange={(window) => change({ window })}
          />
          {windowSource !== 'given' && (
            <span class="muted">
              {windowSource === 'log'
                ? 'As the log states.'
                : "Assumed, so that this session just fills it. Enter your model's window."}
            </span>
          )}
        </div>
        <PolicyTable replays={replays} drawn={drawn} onToggle={toggle} onPoint={setPointed} />
        {explained.map((policy) => (
          <div key={policy.name} class="explained">
            <p>
              <strong>{policy.label}.</strong> {policy.description}
            </p>
            <Advice policy={policy} />
          </div>
        ))}
        <p class="muted">
          {TOTAL_MEANING} {REREAD_MEANING} {REPLAY_CAVEAT}
        </p>
        <details>
          <summary>What each policy does</summary>
          <ul>
            {policies.map(({ name, label, description }) => (
              <li key={name}>
                <strong>{label}.</strong> {description}
              </li>
            ))}
          </ul>
        </details>
      </section>
      {drawn.length > 0 && policies[0]?.cost !== null && (
        <section>
          <h2>Cost of the prompts so far</h2>
          <PolicyChart {...chart} name="Cost so far" series={({ costs }) => costs} format={formatDollars} />
        </section>
      )}
      {drawn.length > 0 && (
        <section>
          <h2>Prompt size, in tokens</h2>
          <PolicyChart {...chart} name="Prompt size" series={({ tokens }) => tokens} format={formatCompact} limit={window} />
        </section>
      )}
      <section class="wide">
        <h2>Try other settings</h2>
        <div class="strip clearing">
          <AmountField label="Compact at" value={replays.compactAt} least={1} onChange={(compactAt) => change({ compactAt })} />
          <Field
            label="Take from the system prompt and tools"
            isUnfinished={mayGainUnit}
            size={8}
            hint="Tokens, such as 5k. Without a number, what was never used."
            text={query.preambleCut === undefined ? '' : formatCount(query.preambleCut)}
            parse={(text) => (text.trim() === '' ? null : parseAmount(text))}
            onChange={(tokens) => change({ preambleCut: tokens ?? undefined })}
          />
        </div>
        <ClearingForm
          clearing={query.clearing ?? replays.clearing}
          best={replays.bestClearing}
          onChange={(fields) => change({ clearing: { ...(latest().clearing ?? replays.clearing), ...fields } })}
        />
      </section>
    </div>
  );
}
