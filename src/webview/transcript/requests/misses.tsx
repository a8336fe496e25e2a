import type { JSX } from 'preact';
import { describeCause, formatPrice } from '../../../core/words/session';
import { formatCount } from '../../../core/text/format';
import type { NumberedCall, Requests } from '../../../service/transcript/requests';
import { useSavedState } from '../../shared/host';
import { Table } from '../parts/table';

const [REQUEST, COST] = [0, 3];

interface Props {
  requests: Requests;
  selected: number | undefined;
  onSelect: (request: number) => void;
}

export function Misses({ requests, selected, onSelect }: Props): JSX.Element {
  const [by, onSort] = useSavedState('misses sorted by', REQUEST);
  const notable = by === COST ? requests.notable.toSorted(byCost) : requests.notable;
  const rows = notable.map(({ number, miss, shrankBy }, at) => [
    <button class="link" aria-label={`Select request ${number}`} onClick={() => onSelect(number)}>
      {number}
    </button>,
    miss ? (
      [
        <strong>{describeCause(miss)}</strong>,
        miss.detail !== notable[at - 1]?.miss?.detail && <div class="muted plain">{miss.detail}</div>,
      ]
    ) : (
      <span class="muted">No miss: {shrankBy ? `the prompt shrank by ${formatCount(shrankBy)} tokens` : 'a compaction'}</span>
    ),
    miss && formatCount(miss.repaidTokens),
    miss && formatPrice(miss.cost),
  ]);
  return (
    <div class="block">
      <h2>Why requests missed the cache</h2>
      {rows.length === 0 ? (
        <p class="muted">None did: each request read about all that the one before it left cached.</p>
      ) : (
        <Table
          label="Misses"
          columns={['Request', 'Cause', 'Tokens paid again', 'Extra cost']}
          numbers={[2, 3]}
          sorting={{ columns: { [REQUEST]: 'ascending', [COST]: 'descending' }, by, onSort }}
          rows={rows}
          current={notable.findIndex(({ number }) => number === selected)}
        />
      )}
      {requests.moreNotable > 0 && (
        <p class="muted">These are the costliest misses; {formatCount(requests.moreNotable)} more are not listed.</p>
      )}
    </div>
  );
}

/** Without prices, the tokens decide. */
function byCost({ miss: a }: NumberedCall, { miss: b }: NumberedCall): number {
  return (b?.cost ?? 0) - (a?.cost ?? 0) || (b?.repaidTokens ?? 0) - (a?.repaidTokens ?? 0);
}
