import type { JSX } from 'preact';
import { plural } from '../../../core/text/format';
import { causeLabel } from '../../../core/words/causes';
import { describeExtra } from '../../../core/words/session';
import type { CauseTotal } from '../../../service/transcript/requests';

/** The misses by cause, the costliest first, each with its remedy. */
export function Causes({ causes, onSelect }: { causes: CauseTotal[]; onSelect: (request: number) => void }): JSX.Element {
  return (
    <div class="block">
      <h2>Why requests missed the cache</h2>
      {causes.length === 0 && <p class="muted">None did: each request read about all that the one before it left cached.</p>}
      {causes.map(({ cause, misses, repaidTokens, cost, costliest, advice }) => (
        <div key={cause} class="why">
          <p>
            <strong>{causeLabel(cause)}:</strong>{' '}
            <button class="link" title="Select the costliest" onClick={() => onSelect(costliest)}>
              {plural(misses, 'miss', 'misses')}
            </button>
            , {describeExtra(repaidTokens, cost)}.
          </p>
          <p class="muted">{advice}</p>
        </div>
      ))}
    </div>
  );
}
