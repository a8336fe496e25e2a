import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';

interface Props {
  label: string;
  columns: string[];
  /** The columns that hold numbers. */
  numbers?: number[];
  /** A text is a heading for the rows below it. */
  rows: (ComponentChildren[] | string)[];
  /** The row to mark. */
  current?: number;
  onPoint?: (row: number | undefined) => void;
  /** The columns that the rows can be sorted by, each with its direction, and the one in use. */
  sorting?: { columns: Record<number, 'ascending' | 'descending'>; by: number; onSort: (column: number) => void };
}

export function Table({ label, columns, numbers = [], rows, current, onPoint, sorting }: Props): JSX.Element {
  const kind = (column: number): string | undefined => (numbers.includes(column) ? 'number' : undefined);
  return (
    <div class="sideways" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column, at) => (
              <th key={at} scope="col" class={kind(at)} aria-sort={sorting?.by === at ? sorting.columns[at] : undefined}>
                {sorting?.columns[at] ? (
                  <button class="link" title="Sort by this column" onClick={() => sorting.onSort(at)}>
                    {column}
                    {sorting.by === at && (
                      <span aria-hidden="true">{sorting.columns[at] === 'ascending' ? '\u00a0↑' : '\u00a0↓'}</span>
                    )}
                  </button>
                ) : (
                  column
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody onMouseLeave={() => onPoint?.(undefined)}>
          {rows.map((cells, row) => (
            <tr key={row} aria-current={row === current || undefined} onMouseEnter={() => onPoint?.(row)}>
              {typeof cells === 'string' ? (
                <th scope="colgroup" colSpan={columns.length}>
                  {cells}
                </th>
              ) : (
                cells.map((cell, at) => (
                  <td key={at} class={kind(at)}>
                    {cell}
                  </td>
                ))
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A chart's text equivalent. Its rows are only made once it is opened. */
export function ChartTable({ rows, ...table }: Omit<Props, 'rows'> & { rows: () => Props['rows'] }): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{table.label} as a table</summary>
      {open && <Table {...table} rows={rows()} />}
    </details>
  );
}
