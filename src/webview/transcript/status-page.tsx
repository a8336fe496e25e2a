import type { JSX } from 'preact';
import { formatBytes } from '../../core/text/format';
import type { State } from '../../service/transcript/protocol';
import { tell } from './connection';

/** In place of the editor, while the file is read or when it cannot be. */
export function StatusPage({ state: { name, status } }: { state: State }): JSX.Element {
  if (status.kind === 'failed') {
    return (
      <main class="status">
        <h1>This file cannot be shown</h1>
        <p role="alert">{status.message}</p>
        <div class="strip">
          <button class="primary" onClick={() => tell('act', 'openAsText')}>
            Open as text
          </button>
          <button onClick={() => tell('act', 'reload')}>Try again</button>
        </div>
      </main>
    );
  }
  const known = status.kind === 'loading' && status.total > 0 ? status : undefined;
  return (
    <main class="status loading">
      <h1>Reading {name}</h1>
      {known ? <progress aria-label="Read so far" value={known.done} max={known.total} /> : <progress aria-label="Reading" />}
      <div class="strip">
        <button onClick={() => tell('cancel', 'reading')}>Cancel</button>
        {known && (
          <span class="muted">
            {formatBytes(known.done)} of {formatBytes(known.total)}
          </span>
        )}
      </div>
    </main>
  );
}
