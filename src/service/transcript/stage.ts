import { toPlan } from '../../core/compaction/draft';
import type { Execution } from '../../core/compaction/execute';
import type { Plan } from '../../core/compaction/step';
import { InputError } from '../../core/errors';
import type { Item } from '../../core/tokens/item';
import type { Preview } from '../../core/preview';
import type { Workbench } from '../../core/workbench';
import type { Scene } from './scene';

/** A scene, worked out. */
export interface Stage {
  scene: Scene;
  workbench: Workbench;
  run: Execution;
  preview: Preview;
  /** Why the steps could not run. The stage then shows the history without them. */
  planError?: string;
}

export function stageOf(workbench: Workbench, scene: Scene): Stage {
  const stage = (plan: Plan): Stage => {
    const run = workbench.execute(plan, scene);
    return { scene, workbench, run, preview: workbench.preview(plan, scene, run) };
  };
  try {
    return stage(toPlan(scene.draft));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...stage([]), planError: error.message };
  }
}

/** Negative indices count back through the preamble. */
export function itemAt({ measured: { preamble, items } }: Workbench, index: number): Item | undefined {
  return index < 0 ? preamble[preamble.length + index] : items[index];
}

/** What a plan has done to a message, in a word or two. Empty if nothing. */
export function changesTo({ message, texts }: Item): string {
  const words = { result: 'excerpted', text: 'snipped', thinking: 'thinking removed' } as Record<string, string>;
  const done = message.parts.flatMap(({ kind }, at) => (texts?.[at] === undefined ? [] : (words[kind] ?? [])));
  return [...new Set(done)].join(', ');
}

export function toolsOf({ context }: Workbench, { message }: Item): string[] {
  return [...new Set(message.parts.flatMap((part) => context.pairing.toolOf(part) ?? []))];
}
