import type { JSX } from 'preact';

/** In place of an answer that has failed or has not come yet. */
export function Waiting({ error, doing }: { error: string | undefined; doing: string }): JSX.Element {
  return (
    <p class={`sheet ${error ? 'bad' : 'muted'}`} role="status">
      {error ?? `${doing}…`}
    </p>
  );
}
