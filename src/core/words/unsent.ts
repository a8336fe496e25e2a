import type { Shrink } from '../analysis/unsent';
import type { Warning } from '../common/errors';
import { sumBy } from '../common/numbers';
import { listSome, plural } from '../text/format';

export function shrinkWarnings(shrinks: readonly Shrink[]): Warning[] {
  const [first] = shrinks;
  if (!first) return [];
  const where = `${shrinks.length > 1 ? 'lines' : 'line'} ${listSome(shrinks, 3, ({ line }) => String(line))}`;
  const size = plural(
    sumBy(shrinks, ({ tokens }) => tokens),
    'token',
  );
  const message = `the history holds text that was no longer sent: the recorded prompt shrank by ${size} at ${where}, with no logged cause. Earlier messages' sizes are scaled down to fit, so an export can be larger than its preview`;
  return [{ code: 'unsent-text', message, line: first.line }];
}
