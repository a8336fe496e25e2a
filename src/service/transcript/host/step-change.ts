// Carries a change out on the steps as they are now. The page that asked may not have been sent the last change yet.
import { addStep, type DraftStep, moveDrop } from '../../../core/plan/steps/draft';
import { sparing } from '../../../core/plan/steps/pins';
import type { SeenStep, StepChange } from '../selection';

export function changeSteps(draft: DraftStep[], change: StepChange): DraftStep[] {
  if ('add' in change) return addStep(draft, change.add);
  if ('clear' in change) return [];
  if ('spare' in change) return sparing(draft, change.spare);
  if ('dropUpTo' in change) return moveDrop(draft, change.dropUpTo);

  const at = findStep(draft, change.seen);
  const step = draft[at];
  if (!step) return draft;
  if ('set' in change) return draft.with(at, { ...step, ...change.set });
  const others = draft.toSpliced(at, 1);
  return 'moveBy' in change ? others.toSpliced(Math.max(0, at + change.moveBy), 0, step) : others;
}

/** Where the step is now, or -1 if it is gone. */
function findStep(draft: DraftStep[], { step, at, among }: SeenStep): number {
  const contentOf = (one: DraftStep): string =>
    JSON.stringify(one.kind === 'DropOldest' ? [one.upTo] : [one.kind, one.indices, one.limit]);
  const contents = draft.map(contentOf);
  const wanted = contentOf(step);
  if (contents[at] === wanted) return at;
  if (contents.includes(wanted)) return contents.indexOf(wanted);
  const wasEdited = draft.length >= among && draft[at]?.kind === step.kind;
  return wasEdited ? at : -1;
}
