import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';

interface Props {
  label: string;
  columns: string[];
  /** The columns that hold numbers. */
  numbers?: number[];
  rows: ComponentChildren[][];
  /** The row to mark. */
  current?: number;
  onPoint?: (row: number | undefined) => void;
}

export function Table({ label, columns, numbers = [], rows, current, onPoint }: Props): JSX.Element {
  const kind = (column: number): string | undefined => (numbers.includes(column) ? 'number' : undefined);
  return (
    <div class="sideways" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column, at) => (
              <th key={at} scope="col" class={kind(at)}>
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody onMouseLeave={() => onPoint?.(undefined)}>
          {rows.map((cells, row) => (
            <tr key={row} aria-current={row === current || undefined} onMouseEnter={() => onPoint?.(row)}>
              {cells.map((cell, at) => (
                <td key={at} class={kind(at)}>
                  {cell}
                </td>
              ))}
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
