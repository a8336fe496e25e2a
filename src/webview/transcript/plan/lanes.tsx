import type { JSX } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import type { DraftStep } from '../../../core/plan/steps/draft';
import { formatCount, plural } from '../../../core/base/text/format';
import type { StepChange } from '../../../service/transcript/selection';
import type { Lane } from '../../../service/transcript/worker/plan/lanes';
import { type Ready, tell } from '../connection';
import { Navigation } from '../navigation';
import { IconButton } from '../parts/icon-button';
import { MessageLink } from '../parts/message-link';
import { useVisibleRange } from '../visible-range';
import { StepForm } from './step-form';

export function Lanes({
  state: { selection, view, arrivedAt },
  onLane,
}: {
  state: Ready;
  onLane: (lane: number | undefined) => void;
}): JSX.Element {
  const { draft } = selection;
  const list = useRef<HTMLOListElement>(null);
  const [editing, setEditing] = useState<number>();
  const [pointed, setPointed] = useState<number>();
  const [focused, setFocused] = useState<number>();
  /** A click leaves the focus behind, and that must not go on pointing once the mouse has left. */
  const clicked = useRef<EventTarget | null>(null);
  const { reveal } = useContext(Navigation);
  useEffect(() => onLane(pointed ?? focused), [pointed, focused]);
  useEffect(() => () => onLane(undefined), []);
  useEffect(() => setEditing(undefined), [arrivedAt]);
  // A lane that is removed sends no event as it goes.
  useEffect(() => {
    if (!list.current?.contains(document.activeElement)) setFocused(undefined);
    if (!list.current?.matches(':hover')) setPointed(undefined);
  }, [draft.length]);

  // The list scrolls, and a step is added at its end.
  const stepsBefore = useRef(draft.length);
  useEffect(() => {
    if (draft.length === stepsBefore.current + 1) list.current?.scrollTo({ top: list.current.scrollHeight });
    stepsBefore.current = draft.length;
  }, [draft.length]);

  const rearrange = (change: StepChange, focus: number): void => {
    setEditing(undefined);
    tell('edit', change);
    list.current?.querySelector<HTMLElement>(`[data-step="${focus}"]`)?.focus();
  };

  return (
    <ol
      class="lanes"
      ref={list}
      aria-label="Steps"
      onMouseLeave={() => {
        setPointed(undefined);
        setFocused(undefined);
        clicked.current = document.activeElement;
      }}
      onFocusOut={() => setFocused(undefined)}
    >
      {view.lanes.map((lane, at) => {
        const step = draft[at];
        if (!step) return null;
        const name = `step ${at + 1}`;
        const seen = { step, at, among: draft.length };
        const move = (moveBy: number): void => rearrange({ seen, moveBy }, at + moveBy);
        return (
          <li
            key={at}
            data-step={at}
            class={[step.off && 'off', at === (pointed ?? focused) && 'pointed'].filter(Boolean).join(' ')}
            tabIndex={0}
            onMouseEnter={() => setPointed(at)}
            onFocusIn={({ target }) => target !== clicked.current && setFocused(at)}
            onKeyUp={() => setFocused(at)}
            onClick={({ target }) => {
              const index = lane.effect?.breaksAt ?? null;
              if (index !== null && !(target as Element).closest('button, input, label')) reveal({ index });
            }}
          >
            <div class="lane-text">
              <input
                type="checkbox"
                aria-label={`Run ${name}`}
                title="Switch the step on or off"
                checked={!step.off}
                onChange={({ currentTarget }) => tell('edit', { seen, set: { off: !currentTarget.checked } })}
              />
              <span class="lane-name" title={describeStep(step)}>
                <span class="muted">{at + 1}.</span> {describeStep(step)}{' '}
                <span class="muted kind" title="The name of this step in a plan file">
                  ({step.kind})
                </span>
              </span>
              {at === (pointed ?? focused) && Boolean(lane.effect?.messages) && <OutOfSight step={step} />}
              <Effect lane={lane} step={step} />
              <span class="lane-tools">
                <IconButton
                  icon="edit"
                  label={`Edit ${name}`}
                  expanded={editing === at}
                  onClick={() => setEditing(editing === at ? undefined : at)}
                />
                <IconButton icon="up" label={`Move ${name} up`} disabled={at === 0} onClick={() => move(-1)} />
                <IconButton icon="down" label={`Move ${name} down`} disabled={at === draft.length - 1} onClick={() => move(1)} />
                <IconButton
                  icon="remove"
                  label={`Remove ${name}`}
                  onClick={() => rearrange({ seen, remove: true }, Math.min(at, draft.length - 2))}
                />
              </span>
            </div>
            <Track lane={lane} tokens={view.tokens} />
            {editing === at && (
              <StepForm step={step} messages={view.messages} onChange={(set, gesture) => tell('edit', { seen, set, gesture })} />
            )}
          </li>
        );
      })}
      {draft.length > view.lanes.length && (
        <li class="muted">and {plural(draft.length - view.lanes.length, 'more step')}, which the figures include</li>
      )}
    </ol>
  );
}

function describeStep(step: DraftStep): string {
  if (step.kind === 'DropOldest') return step.upTo === 0 ? 'Drop nothing' : `Drop the history up to #${step.upTo - 1}`;
  const indices = [...new Set(step.indices)].sort((a, b) => a - b);
  const which =
    indices.length === 0
      ? 'no message'
      : indices.length <= 3
        ? indices.map((index) => `#${index}`).join(', ')
        : plural(indices.length, 'message');
  return step.kind === 'Snip'
    ? `Shorten the text of ${which} to ${plural(step.limit, 'token')}`
    : `Shorten the tool results in ${which}`;
}

/** Says where a step's messages are, while the list shows none of them. */
function OutOfSight({ step }: { step: DraftStep }): JSX.Element | null {
  const range = useVisibleRange();
  if (!range) return null;
  const named = step.kind === 'DropOldest' ? [...Array(step.upTo).keys()] : [...new Set(step.indices)];
  const above = named.filter((index) => index < range.first).length;
  const below = named.filter((index) => index > range.last).length;
  if (above + below < named.length) return null;
  const places = [above > 0 && `↑ ${plural(above, 'row')} above`, below > 0 && `↓ ${plural(below, 'row')} below`];
  return <span class="out-of-sight">{places.filter(Boolean).join(', ')}: click to go there</span>;
}

function Effect({ lane: { effect, inVain }, step }: { lane: Lane; step: DraftStep }): JSX.Element {
  if (!effect) return <span class="lane-effect muted">cannot run</span>;
  const { breaksAt, invalidatesPrefixAt, tokensFreed } = effect;
  const declared =
    invalidatesPrefixAt !== null && invalidatesPrefixAt !== breaksAt
      ? `The first message that really changes. The step's own invalidatesPrefixAt is ${invalidatesPrefixAt}: that counts from after any earlier drop, and includes messages that stay as they are.`
      : undefined;
  return (
    <span class="lane-effect">
      <span class="lane-break" title={declared}>
        {step.off && 'off · '}
        {breaksAt === null ? (
          <span
            class={inVain ? 'caution' : 'good'}
            title={
              inVain ? 'Its messages are short enough, or already dropped' : 'It touches no message, so the cache stays whole'
            }
          >
            {inVain ? 'changes nothing' : 'prefix-safe'}
          </span>
        ) : (
          <MessageLink index={breaksAt}>breaks at #{breaksAt}</MessageLink>
        )}
      </span>
      <span class="number lane-freed" title="Tokens, estimated">
        {tokensFreed < 0 ? 'adds' : 'frees'} {formatCount(Math.abs(tokensFreed))}
      </span>
    </span>
  );
}

/** On the bar's scale: the prefix that the step keeps, its break, and the messages that it touches. */
function Track({ lane: { breakTokens, touched, effect }, tokens }: { lane: Lane; tokens: number }): JSX.Element {
  const percent = (part: number): string => `${(100 * part) / Math.max(1, tokens)}%`;
  return (
    <div class="track" aria-hidden="true">
      {effect && <span class="kept" style={{ width: percent(breakTokens) }} />}
      {effect && effect.breaksAt !== null && <span class="broken" style={{ left: percent(breakTokens) }} />}
      {touched.map(([start, end]) => (
        <span key={start} class="touched" style={{ left: percent(start), width: percent(end - start) }} />
      ))}
    </div>
  );
}
