import type { JSX } from 'preact';
import { parseMoment } from '../../core/spending/period';
import type { SpendingScope } from '../../core/spending/report';

/** Each end is as `cost --since` takes it, or empty. */
export interface Period {
  since: string;
  until: string;
  custom?: boolean;
}

export const ALL_TIME: Period = { since: '', until: '' };
const RECENT = { '24h': 'Last 24 hours', '7d': 'Last 7 days', '30d': 'Last 30 days', '': 'All time' };
const CUSTOM = 'custom';

export function boundsOf({ since, until }: Period): SpendingScope {
  return { since: parseMoment(since, Date.now(), 'start'), until: parseMoment(until, Date.now(), 'end') };
}

export function PeriodPicker({ period, onChange }: { period: Period; onChange: (period: Period) => void }): JSX.Element {
  const day = (end: 'since' | 'until', label: string): JSX.Element => (
    <label>
      {label}{' '}
      <input
        type="date"
        value={period[end]}
        onChange={({ currentTarget }) => onChange({ ...period, [end]: currentTarget.value })}
      />
    </label>
  );
  return (
    <>
      <select
        aria-label="Period"
        value={period.custom ? CUSTOM : period.since}
        onChange={({ currentTarget: { value } }) =>
          onChange(value === CUSTOM ? { ...ALL_TIME, custom: true } : { since: value, until: '' })
        }
      >
        {Object.entries(RECENT).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
        <option value={CUSTOM}>Between two days</option>
      </select>
      {period.custom && day('since', 'From')}
      {period.custom && day('until', 'to')}
    </>
  );
}
