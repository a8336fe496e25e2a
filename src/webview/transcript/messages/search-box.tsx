import type { JSX } from 'preact';
import { useContext, useEffect, useRef } from 'preact/hooks';
import { sum } from '../../../core/base/common/numbers';
import { formatCount, plural } from '../../../core/base/text/format';
import type { Filter } from '../../../service/transcript/worker/messages/rows';
import { type Ready, tell, useJob } from '../connection';
import { Navigation } from '../navigation';
import { IconButton } from '../parts/icon-button';

const LISTED_PLACES = 3;

/** A message, and which of its matches, from 0. */
export interface Match {
  index: number;
  match: number;
}

interface Props {
  state: Ready;
  query: string;
  onQuery: (query: string) => void;
  filter: Filter;
  onClearFilter: () => void;
  current: Match | undefined;
  onMatch: (match: Match | undefined) => void;
}

export function SearchBox({ state, query, onQuery, filter, onClearFilter, current, onMatch }: Props): JSX.Element {
  const { target, reveal } = useContext(Navigation);
  const input = useRef<HTMLInputElement>(null);
  /** The next answer's first match is to be shown, or the current one again. A file that grows moves nothing. */
  const eager = useRef<'first' | 'same'>(undefined);
  const history = JSON.stringify(state.view.history);
  const asked = query === '' ? undefined : { query, filter, history };
  const { value: found, error, waiting } = useJob('search', asked, filter.changed ? state.revision : state.contentRevision);
  const { indices = [], counts = [], hidden = 0, elsewhere = [], capped } = (asked && found) || {};
  const total = sum(counts);
  const message = Math.max(
    0,
    indices.findIndex((index) => index >= (current?.index ?? -Infinity)),
  );
  const within = current && indices[message] === current.index ? Math.min(current.match, (counts[message] ?? 1) - 1) : 0;
  const position = sum(counts.slice(0, message)) + within;

  const go = (to: number): void => {
    let [at, match] = [0, (to + total) % Math.max(1, total)];
    while (match >= (counts[at] ?? Infinity)) match -= counts[at++] ?? 0;
    const index = indices[at];
    onMatch(index === undefined ? undefined : { index, match });
    if (index !== undefined) reveal({ index, match });
  };
  const filterKey = JSON.stringify(filter);
  const shownFilter = useRef(filterKey);
  useEffect(() => {
    // A filter that gives way to a jump elsewhere must not send the list back to the match.
    if (asked && shownFilter.current !== filterKey && !target) eager.current ??= 'same';
    shownFilter.current = filterKey;
  }, [filterKey]);
  useEffect(() => {
    // An effect runs late, so this answer may be older than what has been typed.
    if (waiting || !eager.current || input.current?.value !== query) return;
    const to = eager.current === 'same' ? position : 0;
    eager.current = undefined;
    go(to);
  }, [found, waiting]);
  useEffect(() => {
    const find = (event: KeyboardEvent): unknown =>
      (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === 'f' && input.current?.select();
    window.addEventListener('keydown', find);
    return () => window.removeEventListener('keydown', find);
  }, []);

  const count = total === 0 ? 'No match' : `${formatCount(position + 1)} of ${formatCount(total)}${capped ? '+' : ''}`;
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
          eager.current = 'first';
          onQuery(currentTarget.value);
        }}
        onKeyDown={({ key, shiftKey }) => key === 'Enter' && go(position + (shiftKey ? -1 : 1))}
      />
      {asked && (
        <span class="strip matches">
          <span role="status" class={error ? 'bad' : 'muted'} title={`In ${plural(indices.length, 'message')}`}>
            {error ?? (waiting ? 'Searching…' : count)}
          </span>
          <IconButton icon="up" label="Previous match" disabled={indices.length === 0} onClick={() => go(position - 1)} />
          <IconButton icon="down" label="Next match" disabled={indices.length === 0} onClick={() => go(position + 1)} />
        </span>
      )}
      {(hidden > 0 || elsewhere.length > 0) && (
        <p class="strip elsewhere muted">
          {hidden > 0 && (
            <>
              <span class="caution">The filter hides {plural(hidden, 'match', 'matches')}.</span>
              <button class="link" onClick={onClearFilter}>
                Clear the filter
              </button>
            </>
          )}
          {elsewhere.length > 0 && 'Also in:'}
          {elsewhere.slice(0, LISTED_PLACES).map(({ ref, label, matches }) => (
            <button
              key={JSON.stringify(ref)}
              class="link"
              onClick={() => {
                eager.current = 'first';
                tell('showHistory', ref);
              }}
            >
              {label} ({formatCount(matches)})
            </button>
          ))}
          {elsewhere.length > LISTED_PLACES && 'and more'}
        </p>
      )}
    </>
  );
}
