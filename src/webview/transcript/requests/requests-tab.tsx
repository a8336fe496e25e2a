import './requests.css';
import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { formatCount } from '../../../core/text/format';
import { useAnswer } from '../../shared/use-answer';
import { call, type Ready, tell } from '../connection';
import { type Browsed, Navigation } from '../navigation';
import { Waiting } from '../parts/waiting';
import { Causes } from './causes';
import { ConversationChoice } from './conversations';
import { Costliest } from './costliest';
import { ExpiryCard } from './expiry-card';
import { Misses } from './misses';
import { RequestCard } from './request-card';
import { SentMessages } from './sent-messages';
import { SubagentList } from './subagents';
import { TimelineChart } from './timeline-chart';
import { ChangedPrompts } from './unmetered';

const BARS = 300;

export function RequestsTab({ state, browsed }: { state: Ready; browsed: Browsed | null }): JSX.Element {
  const { view, contentRevision } = state;
  const { browse } = useContext(Navigation);
  const at = browsed?.request;
  const [from, setFrom] = useState<number>();
  const { value: requests, error } = useAnswer(
    () => call('requests', { count: BARS, from, selected: at }),
    [contentRevision, from, at],
  );
  if (!requests) return <Waiting error={error} doing="Explaining the requests" />;

  const { selected, calls } = requests;
  const marked = browsed?.marked ?? selected?.miss?.divergesAt;
  const show = (next: Browsed): void => {
    // The chart stays where it is, unless the request lies outside it.
    const isLast = requests.from + calls.length >= requests.count;
    setFrom(!isLast && calls.some(({ number }) => number === next.request) ? requests.from : undefined);
    browse(next);
  };
  const select = (request: number): void => show({ request });
  return (
    <div class="sheet requests">
      <section class="wide">
        <div class="strip">
          <p class="summary-line">{(requests.summary.length > 0 ? requests.summary : requests.limits).join(' ')}</p>
          <button onClick={() => tell('act', 'createReport')}>Report…</button>
        </div>
        {requests.summary.length > 0 && requests.limits.length > 0 && <p class="muted">{requests.limits.join(' ')}</p>}
        <ConversationChoice view={view} />
        <SubagentList subagents={requests.subagents} />
        {calls.length > 0 && <TimelineChart calls={calls} selected={at} onSelect={select} />}
        {requests.count > BARS && (
          <label class="strip">
            {BARS} of {formatCount(requests.count)} requests
            <input
              type="range"
              class="pager"
              min={0}
              max={requests.count - BARS}
              value={from ?? requests.from}
              onInput={({ currentTarget }) => setFrom(currentTarget.valueAsNumber)}
            />
          </label>
        )}
      </section>
      <section>
        {selected && <RequestCard call={selected} state={state} logged={requests.logged} onClose={() => browse(null)} />}
        {calls.length > 0 && <Causes causes={requests.causes} onSelect={select} />}
        <Misses requests={requests} selected={at} onSelect={select} />
        <ChangedPrompts requests={requests} />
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
        {calls.length > 0 && (
          <Costliest revision={contentRevision} onSelect={({ request, index }) => show({ request, marked: index })} />
        )}
      </section>
    </div>
  );
}
