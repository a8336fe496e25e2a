import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Lane } from '../../../service/transcript/lanes';
import type { Filter } from '../../../service/transcript/rows';
import { useSavedState } from '../../shared/host';
import type { Ready } from '../connection';
import { Filters } from './filters';
import { MessageList } from './message-list';
import { SearchBox } from './search-box';
import { useSelection } from './row-selection';
import { StepButtons, useSteps } from './step-buttons';

/** A transcript this short opens with its messages unfolded. */
const FEW_MESSAGES = 8;

interface Props {
  state: Ready;
  pointed: Lane | undefined;
}

export function MessagesTab({ state, pointed }: Props): JSX.Element {
  const [filter, setFilter] = useSavedState<Filter>('filter', {});
  const [query, setQuery] = useSavedState('query', '');
  const [raw, setRaw] = useSavedState('raw', false);
  const [unfolded, setUnfolded] = useSavedState('unfolded', state.view.messages <= FEW_MESSAGES);
  const [match, setMatch] = useState<number>();
  const selection = useSelection(state, filter);
  const steps = useSteps(state, selection);
  return (
    <section class="messages" aria-label="Messages">
      <div class="strip toolbar">
        <SearchBox state={state} query={query} onQuery={setQuery} filter={filter} onMatch={setMatch} />
        <Filters view={state.view} filter={filter} onChange={setFilter} />
        <button aria-pressed={unfolded} title="Show the body of every message" onClick={() => setUnfolded(!unfolded)}>
          Unfold
        </button>
        <button aria-pressed={raw} title="Show text as it is, without Markdown" onClick={() => setRaw(!raw)}>
          Raw
        </button>
      </div>
      <MessageList
        state={state}
        filter={filter}
        onClearFilter={() => setFilter({})}
        display={{ raw, unfolded, query, match }}
        editing={{ selection, steps }}
        pointed={pointed}
      />
      {selection.indices.size > 0 && <StepButtons selection={selection} steps={steps} />}
    </section>
  );
}
