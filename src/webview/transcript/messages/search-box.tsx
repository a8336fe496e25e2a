import type { JSX } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { formatCount } from '../../../core/text/format';
import type { Filter } from '../../../service/transcript/rows';
import { type Ready, tell, useJob } from '../connection';
import { Navigation } from '../navigation';
import { IconButton } from '../parts/icon-button';

const LISTED_PLACES = 3;

interface Props {
  state: Ready;
  query: string;
  onQuery: (query: string) => void;
  filter: Filter;
  onMatch: (index: number | undefined) => void;
}

export function SearchBox({ state, query, onQuery, filter, onMatch }: Props): JSX.Element {
  const { reveal } = useContext(Navigation);
  const input = useRef<HTMLInputElement>(null);
  const [position, setPosition] = useState(0);
  /** The first match of the next answer is to be shown. A restored query, or a file that grows, moves nothing. */
  const eager = useRef(false);
  const history = JSON.stringify(state.view.history);
  const asked = query === '' ? undefined : { query, filter, history };
  const { value: found, error, waiting } = useJob('search', asked, filter.changed ? state.revision : state.contentRevision);
  const indices = (asked && found?.indices) || [];

  const go = (to: number): void => {
    const next = (to + indices.length) % Math.max(1, indices.length);
    const index = indices[next];
    setPosition(next);
    onMatch(index);
    if (index !== undefined) reveal({ index });
  };
  useEffect(() => {
    if (waiting || !eager.current) return;
    eager.current = false;
    go(0);
  }, [found, waiting]);
  useEffect(() => {
    const find = (event: KeyboardEvent): unknown =>
      (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === 'f' && input.current?.select();
    window.addEventListener('keydown', find);
    return () => window.removeEventListener('keydown', find);
  }, []);

  const count =
    indices.length === 0
      ? 'No match'
      : `${Math.min(position + 1, indices.length)} of ${formatCount(indices.length)}${found?.capped ? '+' : ''}`;
  return (
    <>
      <input
        ref={input}
        type="search"
        aria-label="Search the transcript"
        placeholder="Search"
        maxLength={1000}
        value={query}
        onInput={({ currentTarget }) => {
          eager.current = true;
          onQuery(currentTarget.value);
        }}
        onKeyDown={({ key, shiftKey }) => key === 'Enter' && go(position + (shiftKey ? -1 : 1))}
      />
      {asked && (
        <span class="strip matches">
          <span role="status" class={error ? 'bad' : 'muted'}>
            {error ?? (waiting ? 'Searching…' : count)}
          </span>
          <IconButton icon="up" label="Previous match" disabled={indices.length === 0} onClick={() => go(position - 1)} />
          <IconButton icon="down" label="Next match" disabled={indices.length === 0} onClick={() => go(position + 1)} />
        </span>
      )}
      {asked && found && found.elsewhere.length > 0 && (
        <p class="strip elsewhere muted">
          Also in:
          {found.elsewhere.slice(0, LISTED_PLACES).map(({ ref, label, matches }) => (
            <button
              key={JSON.stringify(ref)}
              class="link"
              onClick={() => {
                eager.current = true;
                tell('showHistory', ref);
              }}
            >
              {label} ({formatCount(matches)})
            </button>
          ))}
          {found.elsewhere.length > LISTED_PLACES && 'and more'}
        </p>
      )}
    </>
  );
}
