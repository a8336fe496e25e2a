import type { Plan } from '../compaction/step';
import type { Preview, PreviewOptions } from '../analysis/preview';
import { isLongTtl } from '../providers/lifetime';
import type { PartInfo } from '../transcript/message';
import type { HistoryAnalysis } from '../analysis/history-analysis';
import type { MessageMarking } from './edits';
import { exportLog } from './log';
import { exportRequest } from './request';

export interface ApplyOptions extends PreviewOptions {
  /** Add the cache marker that the preview suggests, if it suggests one. */
  marker?: boolean;
}

/** The compacted transcript as JSON text, and the preview of the plan. */
export function applyPlan(analysis: HistoryAnalysis, plan: Plan, options: ApplyOptions = {}): { text: string; preview: Preview } {
  const run = analysis.execute(plan, options);
  const preview = analysis.preview(plan, options, run);
  const mark = options.marker && preview.marker ? markingAt(analysis, preview.marker.index) : undefined;
  if (options.marker && !mark)
    preview.warnings.push({
      code: 'no-marker',
      message: `no marker was added, as ${preview.marker ? 'this request has no place for one' : 'none would save more'}`,
    });
  const { envelope } = analysis.measured.history.prompt;
  return { text: `${envelope ? exportRequest(analysis, envelope, run, mark) : exportLog(analysis, run, mark)}\n`, preview };
}

function markingAt({ sized, layout, measured }: HistoryAnalysis, index: number): MessageMarking | undefined {
  const { markers } = measured.history.prompt;
  const part = sized.items[index]?.message.parts.findLastIndex(canCarryMarker) ?? -1;
  if (part < 0 || sized.dialect === 'deepstrike' || sized.dialect === 'agent-framework') return undefined;
  // A marker in the list can make way for the new one, but not one on the tools or the system prompt.
  const fixed = markers?.explicit.filter(({ message }) => message < measured.preamble.length).length ?? 0;
  if (fixed + (markers?.automatic === undefined ? 0 : 1) >= layout.rule.maxMarkers) return undefined;
  if (layout.rule.markers?.field === 'prompt_cache_breakpoint')
    return { index, part, key: 'prompt_cache_breakpoint', json: '{"mode":"explicit"}' };
  // Long lifetimes must come before short ones, so the new marker is long if a later one is.
  const long =
    layout.long ||
    markers?.explicit.some(({ message, ttl }) => message - measured.preamble.length > index && isLongTtl(layout.rule, ttl));
  return {
    index,
    part,
    key: 'cache_control',
    json: JSON.stringify({ type: 'ephemeral', ttl: long ? layout.rule.longTtl : undefined }),
  };
}

/** An `other` part without a name may be any JSON value, and need not be a block at all. */
function canCarryMarker({ kind, blank, name }: PartInfo): boolean {
  return kind !== 'thinking' && !blank && (kind !== 'other' || name !== undefined);
}
