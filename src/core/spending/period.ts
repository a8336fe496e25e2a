// Days are those of the machine's own time zone.
const HOUR = 3_600_000;
const UNITS: Record<string, number> = { h: HOUR, d: 24 * HOUR, w: 7 * 24 * HOUR };

/** As `2026-12-25`. */
export function dayOf(time: number): string {
  const date = new Date(time);
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()].map((part) => String(part).padStart(2, '0')).join('-');
}

/**
 * Reads a time ago (`12h`, `7d`, `2w`), a day (`2026-12-01`, `20261201`) or a moment (`2026-12-01T09:30`). A day means its
 * `start` or its `end`. Nothing if the text is none of these.
 */
export function parseMoment(text: string, now: number, edge: 'start' | 'end'): number | undefined {
  const [, count, unit = ''] = /^(\d{1,5})([hdw])$/.exec(text) ?? [];
  if (count) return now - Number(count) * (UNITS[unit] ?? NaN);
  const [, year, month, day, clock] = /^(\d{4})-?(\d\d)-?(\d\d)([T ]\d.*)?$/.exec(text) ?? [];
  const named = `${year}-${month}-${day}`;
  const start = new Date(`${named}T00:00`);
  // The 31st of a short month would roll over.
  if (dayOf(start.getTime()) !== named) return undefined;
  const time = clock ? Date.parse(`${named}T${clock.slice(1)}`) : start.setDate(start.getDate() + (edge === 'end' ? 1 : 0));
  return Number.isNaN(time) ? undefined : time;
}
