import './messages.css';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Lane } from '../../../service/transcript/lanes';
import type { Filter } from '../../../service/transcript/rows';
import { useSavedState } from '../../shared/host';
import type { Ready } from '../connection';
import { MessageBody } from './message-body';
import { MessageRow } from './message-row';
import { RuleLine } from './rule-line';
import type { Selection } from './selection';
import type { Steps } from './step-buttons';
import { ROW_HEIGHT, useRows } from './use-rows';
import { useScrolling } from './use-scrolling';

export interface Display {
  raw: boolean;
  unfolded: boolean;
  query: string;
  /** The search's current message. */
  match?: number;
}

interface Props {
  state: Ready;
  filter: Filter;
  onClearFilter: () => void;
  display: Display;
  /** Absent where the list is only for reading. */
  editing?: { selection: Selection; steps: Steps };
  pointed?: Lane;
  onSight?: (sight: [number, number] | undefined) => void;
}

export function MessageList({ state, filter, onClearFilter, display, editing, pointed, onSight }: Props): JSX.Element {
  const { view } = state;
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useRows(scroller, state, filter, String(display.unfolded));
  const { list, total } = rows;

  // The rows that are folded otherwise than the rest.
  const scope = JSON.stringify([view.history, display.unfolded]);
  const [saved, save] = useSavedState<{ scope?: string; indices: number[] }>('folds', { indices: [] });
  const exceptions = saved.scope === scope ? saved.indices : [];
  const [closedMatch, setClosedMatch] = useState<number>();
  const opensByItself = (index: number): boolean => display.unfolded && index >= 0;
  const isOpen = (index: number): boolean =>
    (index === display.match && index !== closedMatch) || exceptions.includes(index) !== opensByItself(index);
  const setOpen = (index: number, open: boolean): void => {
    if (index === display.match) setClosedMatch(open ? undefined : index);
    save({
      scope,
      indices: [...exceptions.filter((other) => other !== index), ...(open === opensByItself(index) ? [] : [index])],
    });
  };

  const [cursor, setCursor] = useState<number>();
  const wantsFocus = useRef(false);
  useScrolling({
    state,
    rows,
    filter,
    onClearFilter,
    onArrive({ index, expand, focus }, position) {
      if (expand) setOpen(index, true);
      wantsFocus.current = focus === true;
      setCursor(position);
    },
  });
  useEffect(() => {
    const head = wantsFocus.current && scroller.current?.querySelector<HTMLElement>(`[data-position="${cursor}"] .head`);
    if (!head) return;
    wantsFocus.current = false;
    head.focus({ preventScroll: true });
  });

  const { startIndex = 0, endIndex = 0 } = list.range ?? {};
  const [first, last] = [rows.at(startIndex), rows.at(endIndex)];
  useEffect(() => onSight?.(first && last && [first.start, last.start + last.tokens]), [first?.start, last?.start]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const row = rows.at(cursor ?? -1);
    const inHead = event.target instanceof Element && event.target.closest('.row-line');
    if (cursor === undefined || !inHead || event.ctrlKey || event.metaKey || event.altKey) return;
    const page = Math.max(1, endIndex - startIndex - 1);
    const moves: Record<string, number> = {
      ArrowUp: cursor - 1,
      ArrowDown: cursor + 1,
      PageUp: cursor - page,
      PageDown: cursor + page,
      Home: 0,
      End: total,
    };
    const to = moves[event.key];
    const act = row && actionFor(event.key, row.index);
    if (to !== undefined) moveTo(Math.max(0, Math.min(total - 1, to)), event.shiftKey ? row?.index : undefined);
    else if (act) act();
    else return;
    event.preventDefault();
  };
  const moveTo = (position: number, selectFrom?: number): void => {
    const index = rows.at(position)?.index;
    if (selectFrom !== undefined && index !== undefined) editing?.selection.extendTo(index, selectFrom);
    wantsFocus.current = true;
    setCursor(position);
    list.scrollToIndex(position);
  };
  const actionFor = (key: string, index: number): (() => void) | undefined => {
    if (key === 'ArrowRight' || key === 'ArrowLeft') return () => setOpen(index, key === 'ArrowRight');
    if (!editing) return undefined;
    const { selection, steps } = editing;
    if (key === 'Escape') return () => selection.clear();
    if (key === ' ' && index >= 0 && document.activeElement?.matches('.head')) return () => selection.toggle(index);
    const step = { e: steps.excerpt, s: steps.snip, d: steps.drop, p: steps.pin }[key.toLowerCase()];
    return step && (() => step(index));
  };

  const items = list.getVirtualItems();
  const tabStop = items.some(({ index }) => index === cursor) ? cursor : startIndex;
  const brokenFrom = pointed?.effect && (pointed.effect.breaksAt ?? Infinity);
  const planned = state.scene.draft.length > 0;
  return (
    <div class={`list ${pointed?.effect ? 'pointing' : ''} ${planned ? 'planned' : ''}`} ref={scroller} onKeyDown={onKeyDown}>
      {(rows.error ?? (rows.settled && total === 0)) && (
        <p class="sheet muted" role="status">
          {rows.error ?? (view.messages === 0 ? 'This history holds no message.' : 'No message matches the filter.')}
        </p>
      )}
      <div style={{ height: `${list.getTotalSize()}px` }}>
        <div role={items.length > 0 ? 'list' : undefined} style={{ transform: `translateY(${items[0]?.start ?? 0}px)` }}>
          {items.map(({ index: position, size }) => {
            const row = rows.at(position);
            if (!row)
              return (
                <div
                  key={`blank ${position}`}
                  role="listitem"
                  aria-label="Loading"
                  class="blank"
                  style={{ height: `${size}px` }}
                />
              );
            const { index } = row;
            const open = row.line !== undefined && isOpen(index);
            return (
              <div
                key={position}
                role="listitem"
                aria-posinset={position + 1}
                aria-setsize={total}
                data-position={position}
                ref={list.measureElement}
              >
                {row.above.map((rule) => (
                  <RuleLine key={rule} rule={rule} view={view} />
                ))}
                <MessageRow
                  row={row}
                  open={open}
                  onToggle={() => setOpen(index, !open)}
                  selection={editing?.selection}
                  broken={brokenFrom === undefined ? undefined : index >= brokenFrom}
                  current={position === cursor}
                  tabStop={position === tabStop}
                  onFocus={() => setCursor(position)}
                  query={display.query}
                >
                  {open && (
                    <MessageBody
                      key={index}
                      index={index}
                      revision={state.revision}
                      display={display}
                      reserve={size - ROW_HEIGHT}
                    />
                  )}
                </MessageRow>
                {row.below.map((rule) => (
                  <RuleLine key={rule} rule={rule} view={view} />
                ))}
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}
