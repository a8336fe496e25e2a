import type { JSX } from 'preact';
import { IS_CHECKPOINT } from '../../core/formats/refusal';
import { formatBytes } from '../../core/text/format';
import type { State } from '../../service/transcript/protocol';
import { tell } from './connection';

/** In place of the editor, while the file is read or when it cannot be. */
export function StatusPage({ state: { name, status } }: { state: State }): JSX.Element {
  if (status.kind === 'failed') return <Failure message={status.message} />;
  const known = status.kind === 'loading' && status.total > 0 ? status : undefined;
  return (
    <main class="status loading">
      <h1>Reading {name}</h1>
      <progress aria-label="Read so far" value={known?.done ?? 0} max={known?.total ?? 1} />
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

function Failure({ message }: { message: string }): JSX.Element {
  const checkpoint = message.endsWith(IS_CHECKPOINT);
  return (
    <main class="status">
      <h1>{checkpoint ? 'This is a checkpoint' : 'The transcript was not read'}</h1>
      <p role="alert">{checkpoint ? 'Open it as text, and its keys appear under Scope Keys in the Explorer.' : message}</p>
      <div class="strip">
        <button class={checkpoint ? 'primary' : undefined} onClick={() => tell('act', 'openAsText')}>
          Open as text
        </button>
        {!checkpoint && <button onClick={() => tell('act', 'reload')}>Try again</button>}
      </div>
    </main>
  );
}
