import type { JSX } from 'preact';
import type { DraftStep } from '../../../core/compaction/draft';
import { formatCount } from '../../../core/text/format';
import { call, type Ready, tell } from '../connection';
import type { RowSelection } from './row-selection';

/** Each acts on the selection, or without one on the given message. */
export type Steps = Record<'excerpt' | 'snip' | 'drop' | 'pin', (index?: number) => void> & { allPinned: boolean };

export function useSteps({ selection: { draft, pins } }: Ready, selection: RowSelection): Steps {
  const acting =
    (act: (indices: number[]) => void) =>
    (index?: number): void => {
      const indices =
        selection.indices.size > 0
          ? [...selection.indices].sort((a, b) => a - b)
          : index !== undefined && index >= 0
            ? [index]
            : [];
      if (indices.length > 0) act(indices);
      selection.clear();
    };
  const add = (step: DraftStep): void => tell('edit', { draft: [...draft, step] });
  const pinned = new Set(pins);
  const arePinned = (indices: Iterable<number>): boolean => [...indices].every((index) => pinned.has(index));
  return {
    excerpt: acting((indices) => add({ kind: 'Excerpt', indices })),
    snip: acting((indices) => void call('snipLimit', indices).then((limit) => add({ kind: 'Snip', indices, limit }))),
    drop: acting((indices) => add({ kind: 'DropOldest', upTo: (indices.at(-1) ?? 0) + 1 })),
    pin: acting((indices) => {
      const chosen = new Set(indices);
      tell('edit', {
        pins: arePinned(indices) ? pins.filter((index) => !chosen.has(index)) : [...new Set([...pins, ...indices])],
      });
    }),
    allPinned: selection.indices.size > 0 && arePinned(selection.indices),
  };
}

export function StepButtons({ selection, steps }: { selection: RowSelection; steps: Steps }): JSX.Element {
  const { size } = selection.indices;
  const buttons = [
    [steps.excerpt, 'Excerpt', 'Shorten the tool results in the selected messages (E)'],
    [steps.snip, 'Snip', 'Cap the text of the selected messages (S)'],
    [steps.drop, 'Drop up to here', 'Drop the last selected message and all before it (D)'],
    [steps.pin, steps.allPinned ? 'Unpin' : 'Pin', 'The latest planner leaves pinned messages alone (P)'],
  ] as const;
  return (
    <span class="strip step-buttons" role="group" aria-label="Make a step of the selected messages">
      {size > 0 && (
        <button class="link" title="Clear the selection (Escape)" onClick={() => selection.clear()}>
          {formatCount(size)} selected ✕
        </button>
      )}
      {buttons.map(([act, text, title]) => (
        <button
          key={title}
          title={size === 0 ? `Select messages first. ${title}` : title}
          aria-disabled={size === 0}
          onClick={() => act()}
        >
          {text}
        </button>
      ))}
    </span>
  );
}
