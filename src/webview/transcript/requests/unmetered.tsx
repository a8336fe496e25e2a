import type { JSX } from 'preact';
import { formatCount } from '../../../core/text/format';
import type { Requests } from '../../../service/transcript/requests';
import { tell } from '../connection';
import { Explained } from './explanation';

/** Calls without usage show nothing of the cache, but a changed prompt cannot have been read from it. */
export function ChangedPrompts({ requests: { changed, moreChanged } }: { requests: Requests }): JSX.Element | null {
  if (changed.length === 0) return null;
  return (
    <div class="block">
      <h2>Calls without usage that changed an earlier prompt</h2>
      {changed.map(({ position, line, previousLine, change }) => (
        <div key={position} class="card">
          <Explained explanation={change} />
          <div class="strip">
            <button onClick={() => tell('compareRequests', { unmetered: position })}>
              Diff with the call on line {previousLine}
            </button>
            <button onClick={() => tell('openSource', { line })}>Go to line {line}</button>
          </div>
        </div>
      ))}
      {moreChanged > 0 && <p class="muted">{formatCount(moreChanged)} more are not listed.</p>}
    </div>
  );
}
