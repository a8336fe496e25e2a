import type { Plan } from '../compaction/step';
import type { Preview, PreviewOptions } from '../preview';
import { isLongTtl } from '../providers/lifetime';
import type { PartInfo } from '../transcript/message';
import type { Workbench } from '../workbench';
import type { MessageMarking } from './edits';
import { exportLog } from './log';
import { exportRequest } from './request';

export interface ApplyOptions extends PreviewOptions {
  /** Add the cache marker that the preview suggests, if it suggests one. */
  marker?: boolean;
}

/** The compacted transcript as JSON text, and the preview of the plan. */
export function applyPlan(workbench: Workbench, plan: Plan, options: ApplyOptions = {}): { text: string; preview: Preview } {
  const run = workbench.execute(plan, options);
  const preview = workbench.preview(plan, options, run);
  const mark = options.marker && preview.marker ? markingAt(workbench, preview.marker.index) : undefined;
  if (options.marker && !mark)
    preview.warnings.push({
      code: 'no-marker',
      message: `no marker was added, as ${preview.marker ? 'this request has no place for one' : 'none would save more'}`,
    });
  const { envelope } = workbench.measured.history.prompt;
  return { text: `${envelope ? exportRequest(workbench, envelope, run, mark) : exportLog(workbench, run, mark)}\n`, preview };
}

function markingAt({ context, layout, measured }: Workbench, index: number): MessageMarking | undefined {
  const { markers } = measured.history.prompt;
  const part = context.items[index]?.message.parts.findLastIndex(canCarryMarker) ?? -1;
  if (part < 0 || context.dialect === 'deepstrike' || context.dialect === 'agent-framework') return undefined;
  // A marker in the list can make way for the new one, but not one on the tools or the system prompt.
  const fixed = markers?.explicit.filter(({ message }) => message < measured.preamble.length).length ?? 0;
  if (fixed + (markers?.automatic === undefined ? 0 : 1) >= layout.rule.maxMarkers) return undefined;
  if (layout.rule.kind === 'messages') return { index, part, key: 'prompt_cache_breakpoint', json: '{"mode":"explicit"}' };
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
