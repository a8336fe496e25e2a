import './requests.css';
import type { JSX } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { formatCount } from '../../../core/text/format';
import { useAnswer } from '../../shared/use-answer';
import { call, type Ready, tell } from '../connection';
import { MessageList } from '../messages/message-list';
import { Navigation } from '../navigation';
import { Waiting } from '../parts/waiting';
import { Costliest } from './costliest';
import { ExpiryCard } from './expiry-card';
import { Misses } from './misses';
import { RequestCard } from './request-card';
import { TimelineChart } from './timeline-chart';

const BARS = 300;
const NO_FILTER = {};
const DISPLAY = { raw: false, unfolded: false, query: '' };

export function RequestsTab({ state }: { state: Ready }): JSX.Element {
  const { reveal } = useContext(Navigation);
  const { view, contentRevision } = state;
  const { thread, at } = view.history;
  const around = (request: number): number => Math.max(0, request - BARS / 2);
  const [from, setFrom] = useState(at === undefined ? undefined : around(at));
  const { value: requests, error } = useAnswer(() => call('requests', { count: BARS, from }), [contentRevision, from]);
  const selected = requests?.calls.find(({ number }) => number === at);
  const first = requests?.calls[0]?.number ?? 0;
  useEffect(() => {
    if (at !== undefined && requests && !selected) setFrom(around(at));
  }, [at]);
  useEffect(() => {
    const index = selected?.miss?.divergesAt;
    if (index !== undefined && index < view.messages) reveal({ index });
  }, [selected?.number]);
  if (!requests) return <Waiting error={error} doing="Explaining the requests" />;

  const select = (request: number): void => tell('showHistory', { thread, at: request });
  return (
    <div class="sheet requests">
      <section class="wide">
        <div class="strip">
          <p class="summary-line">
            {requests.summary.slice(0, -1).join(' ')} <strong class="own-line">{requests.summary.at(-1)}</strong>
          </p>
          <button onClick={() => tell('act', 'createReport')}>Report…</button>
        </div>
        <TimelineChart calls={requests.calls} selected={at} onSelect={select} />
        {requests.count > BARS && (
          <label class="strip">
            Requests {formatCount(first)} to {formatCount(first + BARS - 1)} of {formatCount(requests.count)}
            <input
              type="range"
              class="pager"
              min={0}
              max={requests.count - BARS}
              value={from ?? first}
              onInput={({ currentTarget }) => setFrom(currentTarget.valueAsNumber)}
            />
          </label>
        )}
      </section>
      <section>
        {selected && <RequestCard call={selected} logged={requests.logged} />}
        <Misses requests={requests} selected={at} onSelect={select} />
        {selected && <Costs state={state} />}
      </section>
      <section>
        {selected ? (
          <>
            <div class="strip">
              <h2 class="summary-line">The history as it was sent with request {at}</h2>
              <button class="link" onClick={() => tell('showHistory', { thread })}>
                Close
              </button>
            </div>
            <div class="sent">
              <MessageList state={state} filter={NO_FILTER} onClearFilter={() => undefined} display={DISPLAY} />
            </div>
          </>
        ) : (
          <Costs state={state} />
        )}
      </section>
    </div>
  );
}

function Costs({ state }: { state: Ready }): JSX.Element {
  return (
    <>
      {state.view.expiry && <ExpiryCard expiry={state.view.expiry} />}
      <Costliest state={state} />
    </>
  );
}
