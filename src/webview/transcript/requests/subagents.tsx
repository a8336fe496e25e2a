import type { JSX } from 'preact';
import { formatCount, plural } from '../../../core/base/text/format';
import { formatPrice } from '../../../core/words/session';
import type { Subagents } from '../../../service/transcript/worker/subagents';
import { tell } from '../connection';
import { Table } from '../parts/table';
import { shortPath } from '../../../core/base/text/paths';

export function SubagentList({ subagents: { threads, files } }: { subagents: Subagents }): JSX.Element | null {
  const count = threads.length + files.length;
  if (count === 0) return null;
  const rows = [
    ...threads.map(({ thread, label, requests, cost }) => [
      <button class="link" onClick={() => tell('showHistory', { thread })}>
        {label}
      </button>,
      formatCount(requests),
      formatPrice(cost),
    ]),
    ...files.map((path, position) => [
      <button class="link" onClick={() => tell('openSubagentFile', position)}>
        {shortPath(path, 1)}
      </button>,
      '',
      <span class="muted">in its own file</span>,
    ]),
  ];
  return (
    <details class="subagents">
      <summary>These totals leave out {plural(count, 'subagent')}.</summary>
      <Table label="Subagents" columns={['Subagent', 'Requests', 'Cost']} numbers={[1, 2]} rows={rows} />
    </details>
  );
}
