import './plan.css';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { PlanOrigin } from '../../../service/transcript/stored-selection';
import { useSavedState } from '../../shared/host';
import { type Ready, tell } from '../connection';
import { IconButton } from '../parts/icon-button';
import { MissLink } from '../requests/miss-link';
import { type Budget, BudgetControls } from './budget';
import { ContextBar, Legend } from './context-bar';
import { Lanes } from './lanes';
import { Verdict } from './verdict';

interface Props {
  state: Ready;
  budget: Budget;
  /** Comparing plans needs the budget, so the strip folds only above the messages. */
  foldable: boolean;
  /** The step that is pointed at or focused. */
  lane: number | undefined;
  onLane: (lane: number | undefined) => void;
}

export function PlanPanel({ state, budget, foldable, lane, onLane }: Props): JSX.Element {
  const { view, selection } = state;
  const planned = selection.draft.length > 0;
  const [wantsFolded, setFolded] = useSavedState('folded', state.startsFolded && !planned);
  const folded = foldable && wantsFolded;
  // Whoever makes a step wants to see its effect.
  const wasPlanned = useRef(planned);
  useEffect(() => {
    if (planned && !wasPlanned.current) setFolded(false);
    wasPlanned.current = planned;
  }, [planned]);
  const fold = (): void => {
    setFolded(!folded);
    tell('fold', !folded);
  };
  return (
    <section class={folded ? 'plan folded' : 'plan'} aria-label="Compaction plan">
      <div class="plan-head">
        {folded ? <ContextBar view={view} lane={undefined} captioned={planned} /> : <Controls state={state} budget={budget} />}
        {folded && <MissLink state={state} />}
        {foldable && (
          <button
            class="link"
            aria-expanded={!folded}
            title={folded ? 'Show the budget, the steps and the verdict' : 'Fold the planning strip down to the bar, for reading'}
            onClick={fold}
          >
            {!folded ? 'Hide' : planned ? 'Show the plan' : 'Plan a cut'}
          </button>
        )}
      </div>
      {!folded && (
        <>
          <ContextBar view={view} lane={lane} captioned />
          {planned ? <Lanes state={state} onLane={onLane} /> : <Legend view={view} />}
          <Verdict state={state} />
        </>
      )}
    </section>
  );
}

function Controls({ state, budget }: Pick<Props, 'state' | 'budget'>): JSX.Element {
  const { view, selection, origin } = state;
  return (
    <div class="strip">
      <BudgetControls budget={budget} tokens={view.tokens} planned={selection.draft.length > 0} />
      <span class="plan-source">
        {selection.draft.length > 0 && (
          <span class="muted origin" title={describeOrigin(origin)}>
            {origin.kind === 'beside' ? 'From plan file' : describeOrigin(origin)}
          </span>
        )}
        <button title="Preview a plan from a file or the clipboard" onClick={() => tell('act', 'previewPlan')}>
          Load…
        </button>
        <button
          title="Remove every step"
          aria-disabled={selection.draft.length === 0}
          onClick={() => selection.draft.length > 0 && tell('edit', { clear: true })}
        >
          Clear
        </button>
        <span>
          <IconButton icon="undo" label="Undo" disabled={!state.canUndo} onClick={() => tell('move', 'undo')} />
          <IconButton icon="redo" label="Redo" disabled={!state.canRedo} onClick={() => tell('move', 'redo')} />
        </span>
      </span>
    </div>
  );
}

function describeOrigin(origin: PlanOrigin): string {
  if ('tokens' in origin) return 'Proposed';
  if ('name' in origin) return origin.kind === 'recorded' ? `The compaction before ${origin.name}` : `From ${origin.name}`;
  return origin.kind === 'adopted' ? 'From Compare plans' : 'Edited';
}
