import type { JSX } from 'preact';
import { describeCause, formatPrice } from '../../../core/report/session';
import { formatCount } from '../../../core/text/format';
import type { Requests } from '../../../service/transcript/requests';
import { Table } from '../parts/table';

interface Props {
  requests: Requests;
  selected: number | undefined;
  onSelect: (request: number) => void;
}

export function Misses({ requests: { notable, moreNotable }, selected, onSelect }: Props): JSX.Element {
  const rows = notable.map(({ number, miss }) => [
    <button class="link" aria-label={`Select request ${number}`} onClick={() => onSelect(number)}>
      {number}
    </button>,
    miss
      ? [<strong>{describeCause(miss)}</strong>, <div class="muted plain">{miss.detail}</div>]
      : 'a compaction, without a miss',
    miss && formatCount(miss.lostTokens),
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
          columns={['Request', 'Cause', 'Tokens lost', 'Extra cost']}
          numbers={[2, 3]}
          rows={rows}
          current={notable.findIndex(({ number }) => number === selected)}
        />
      )}
      {moreNotable > 0 && <p class="muted">These lost most. The report lists the other {formatCount(moreNotable)} too.</p>}
    </div>
  );
}
