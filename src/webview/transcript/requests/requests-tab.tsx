import './requests.css';
import type { JSX } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { formatCount } from '../../../core/text/format';
import { useAnswer } from '../../shared/use-answer';
import { call, type Ready, tell } from '../connection';
import { type Browsed, Navigation } from '../navigation';
import { Waiting } from '../parts/waiting';
import { Costliest } from './costliest';
import { ExpiryCard } from './expiry-card';
import { Misses } from './misses';
import { RequestCard } from './request-card';
import { SentMessages } from './sent-messages';
import { SubagentList } from './subagents';
import { TimelineChart } from './timeline-chart';

const BARS = 300;

export function RequestsTab({ state, browsed }: { state: Ready; browsed: Browsed | null }): JSX.Element {
  const { view, contentRevision } = state;
  const { thread } = view.history;
  const { browse } = useContext(Navigation);
  const at = browsed?.request;
  const [from, setFrom] = useState<number>();
  const { value: requests, error } = useAnswer(() => call('requests', { count: BARS, from }), [contentRevision, from]);
  const selected = requests?.calls.find(({ number }) => number === at);
  useEffect(() => {
    if (at !== undefined && requests && !selected) setFrom(Math.max(0, at - BARS / 2));
  }, [at, requests === undefined]);
  if (!requests) return <Waiting error={error} doing="Explaining the requests" />;

  const first = requests.calls[0]?.number ?? 0;
  const marked = browsed?.marked ?? selected?.miss?.divergesAt;
  const select = (request: number): void => browse({ request });
  return (
    <div class="sheet requests">
      <section class="wide">
        <div class="strip">
          <p class="summary-line">
            {requests.summary.slice(0, -1).join(' ')} <strong class="own-line">{requests.summary.at(-1)}</strong>
          </p>
          <button onClick={() => tell('act', 'createReport')}>Report…</button>
        </div>
        <SubagentList subagents={requests.subagents} />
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
        {selected && <RequestCard call={selected} thread={thread} logged={requests.logged} onClose={() => browse(null)} />}
        <Misses requests={requests} selected={at} onSelect={select} />
      </section>
      <section>
        {selected && (
          <SentMessages
            query={{ request: selected.number, around: browsed?.around ?? marked }}
            marked={marked}
            revision={contentRevision}
            onMove={(around) => browse({ ...browsed, request: selected.number, around })}
          />
        )}
        {view.expiry && <ExpiryCard expiry={view.expiry} />}
        <Costliest revision={contentRevision} onSelect={({ request, index }) => browse({ request, marked: index })} />
      </section>
    </div>
  );
}
