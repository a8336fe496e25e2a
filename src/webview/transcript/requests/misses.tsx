import type { JSX } from 'preact';
import { describeCause, formatPrice } from '../../../core/words/session';
import { formatCount } from '../../../core/text/format';
import type { Requests } from '../../../service/transcript/requests';
import { Table } from '../parts/table';

interface Props {
  requests: Requests;
  selected: number | undefined;
  onSelect: (request: number) => void;
}

export function Misses({ requests: { notable, moreNotable }, selected, onSelect }: Props): JSX.Element {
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
    miss && formatCount(miss.lostTokens),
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
          columns={['Request', 'Cause', 'Tokens lost', 'Sent again', 'Extra cost']}
          numbers={[2, 3, 4]}
          rows={rows}
          current={notable.findIndex(({ number }) => number === selected)}
        />
      )}
      {moreNotable > 0 && <p class="muted">These lost most. The report lists the other {formatCount(moreNotable)} too.</p>}
    </div>
  );
}
