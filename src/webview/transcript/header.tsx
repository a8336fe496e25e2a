import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { formatCount, formatDuration, plural } from '../../core/base/text/format';
import type { Expiry } from '../../core/run/cost/expiry';
import { type Ready, tell } from './connection';

export function Header({ state: { name, view, status } }: { state: Ready }): JSX.Element {
  return (
    <div class="facts">
      <div class="title">
        <h1 title={view.title ?? name}>{view.title ?? name}</h1>
        {view.hasOtherHistories && (
          <button class="link" onClick={() => tell('act', 'chooseHistory')}>
            {view.sessions > 1
              ? `${formatCount(view.sessions)} sessions…`
              : view.conversations > 1
                ? `${formatCount(view.conversations)} conversations…`
                : 'Threads and branches…'}
          </button>
        )}
      </div>
      <p class="muted">
        {view.format} · {plural(view.messages, 'message')} ·{' '}
        <span title={view.totalBasis}>
          {formatCount(view.tokens)} tokens ({view.briefTotalBasis})
        </span>
        {view.expiry && <Warmth expiry={view.expiry} />}
        {status.kind === 'loading' && ' · reading the file again…'}
      </p>
    </div>
  );
}

function Warmth({ expiry }: { expiry: Expiry }): JSX.Element | null {
  const left = useSecondsUntil(expiry.at);
  if (left === 0 || left > expiry.lifetime) return null;
  return (
    <>
      {' · '}
      <span title={`Each request renews it for ${formatDuration(expiry.lifetime)}`}>
        Cache warm for {expiry.approximate && 'about '}
        {formatDuration(left)}
      </span>
    </>
  );
}

/** Counts down to 0. */
function useSecondsUntil(time: number): number {
  const [, setTick] = useState(0);
  const left = Math.max(0, (time - Date.now()) / 1000);
  useEffect(() => {
    const timer = left > 0 ? setTimeout(() => setTick(Date.now()), 1000) : undefined;
    return () => clearTimeout(timer);
  });
  return left;
}
