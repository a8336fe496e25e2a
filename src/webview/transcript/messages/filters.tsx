import type { JSX } from 'preact';
import { formatCount, oneLine } from '../../../core/text/format';
import type { Role } from '../../../core/transcript/message';
import type { Filter } from '../../../service/transcript/rows';
import type { View } from '../../../service/transcript/view';

const CHANGED = 'changed';

export function Filters({
  view,
  filter,
  onChange,
}: {
  view: View;
  filter: Filter;
  onChange: (filter: Filter) => void;
}): JSX.Element {
  const { roles, tools } = view.contents;
  const options = (counts: [string, number][], chosen: string | undefined): JSX.Element[] => {
    // A filter outlives the history that it was chosen in.
    const all = chosen === undefined || counts.some(([name]) => name === chosen) ? counts : [...counts, [chosen, 0] as const];
    return all.map(([name, count]) => (
      <option key={name} value={name}>
        {oneLine(name, 40)} ({formatCount(count)})
      </option>
    ));
  };
  const chooseRole = (value: string): void =>
    onChange({ tool: filter.tool, ...(value === CHANGED ? { changed: true } : value !== '' && { role: value as Role }) });
  return (
    <>
      <select
        aria-label="Filter by role"
        value={filter.changed ? CHANGED : (filter.role ?? '')}
        onChange={({ currentTarget }) => chooseRole(currentTarget.value)}
      >
        <option value="">All roles</option>
        {options(roles, filter.role)}
        <option value={CHANGED}>Changed by the plan</option>
      </select>
      {(tools.length > 0 || filter.tool) && (
        <select
          aria-label="Filter by tool"
          value={filter.tool ?? ''}
          onChange={({ currentTarget }) => onChange({ ...filter, tool: currentTarget.value || undefined })}
        >
          <option value="">All tools</option>
          {options(tools, filter.tool)}
        </select>
      )}
    </>
  );
}
