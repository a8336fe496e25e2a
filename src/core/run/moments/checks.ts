// The agent switched a check off, in answer to its failure.
import { shortPath } from '../../base/text/paths';
import { parseEdits } from '../../model/tools/edits';
import { GLANCE_CHARS, hasHint, SKIPS_CHECK } from '../../model/transcript/hints';
import { isEdit, textAt } from '../findings/call-facts';
import { type Exchange, quote } from './exchanges';
import type { MomentMatch } from './model';
import { FAILED_SUMMARY, mayHaveFailed } from './tries';

export function findSkippedChecks({ start, typed, uses }: Exchange): MomentMatch[] {
  const from = FAILED_SUMMARY.test(typed.slice(0, GLANCE_CHARS)) ? 0 : uses.findIndex(mayHaveFailed);
  return (from < 0 ? [] : uses.slice(from)).flatMap((use): MomentMatch | [] => {
    if (!hasHint(use.call.info, 'risk') || !isEdit(use) || use.failed || use.stopped || /\bskip/i.test(typed)) return [];
    const [edit] = parseEdits(use.call.info.name ?? '', textAt(use.call));
    const skips = edit?.lines.filter((line) => /^[-+]/.test(line) && SKIPS_CHECK.test(line)) ?? [];
    // New code may well skip itself under some condition.
    if (!edit?.lines.some((line) => line.startsWith('-')) || skips.length === 0 || skips.some((line) => line.startsWith('-')))
      return [];
    const text = skips.map((line) => line.slice(1)).join('\n');
    return {
      kind: 'destructive',
      severity: 'skipped-check',
      message: `After a failure, the agent made ${shortPath(edit.path, 1)} skip a check: ${quote(text)}`,
      at: use.call,
      from: start,
      evidence: [{ at: use.call, label: 'The edit adds', text }],
    };
  });
}
