// Where the run stood. A checkpoint gives a phase and two counters, but not the key that the run asks for next.
import { listSome, oneLine } from '../text/format';
import type { DecodedKey } from './decode';
import type { Checkpoint, RunState } from './model';
import { isResumable } from './replay';

/** Phases that come after the last prompt. */
const PAST_PROMPTS = new Map([
  ['complete', 'The run is complete, so no prompt is replayed.'],
  ['finalvalidation', 'The run stood at final validation, which has no prompt.'],
]);
const PROMPT_PHASES = ['planning', 'development', 'commitmessage', 'review'];

/** The stored keys at which the run may have stood, in pipeline order. Among several, the file cannot tell. */
export function keysAtPosition({ prompts, run }: Checkpoint): string[] {
  return [...prompts.values()].flatMap(({ decoded }) => (isAtPosition(decoded, run) ? [decoded.key] : []));
}

function isAtPosition(key: DecodedKey, { phase = '', iteration, pass }: RunState): boolean {
  const stood = plain(phase);
  if (key.legacy !== false || PAST_PROMPTS.has(stood)) return false;
  const during = (name: string): boolean => stood === name || !namesStep(stood);
  switch (key.phase) {
    case 'planning':
    case 'development':
      return during(key.phase) && key.iteration === iteration;
    case 'commit':
      return during('commitmessage') && key.iteration === iteration;
    case 'review':
    case 'fix':
      // A checkpoint has no phase of its own for a fix.
      return during('review') && key.pass === pass;
    default:
      // Plain "Rebase" does not say which one.
      return (
        stood === 'rebase' ||
        (stood.includes('rebase') && stood.replace(/conflict$/, '') === plain(key.rebasePhase ?? '').replace(/only$/, ''))
      );
  }
}

/** `Interrupted` and `AwaitingDevFix` take the place of the phase that was under way, and leave only the counters. */
function namesStep(phase: string): boolean {
  return PROMPT_PHASES.includes(phase) || phase.includes('rebase');
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[^a-z]/g, '');
}

/** A few words for a key among `keysAtPosition`. */
export function positionMark(atPosition: readonly string[]): string {
  return atPosition.length === 1 ? 'run stood here' : 'run may have stood here';
}

export function describeResume(checkpoint: Checkpoint): string | undefined {
  if (checkpoint.prompts.size === 0) return undefined;
  if (!isResumable(checkpoint)) return 'This checkpoint cannot be resumed, so no prompt is replayed.';
  const stood = plain(checkpoint.run.phase ?? '');
  const keys = keysAtPosition(checkpoint).map((key) => oneLine(key, 60));
  if (keys.length > 1) return `The file cannot tell which key is next: ${listSome(keys, 3)}.`;
  if (keys.length === 1) return `The run stood at ${keys.join()}.`;
  return (
    PAST_PROMPTS.get(stood) ??
    (namesStep(stood)
      ? 'No prompt is stored for the step at which the run stood.'
      : 'The file cannot tell which key is next: its phase names no step, and no key has its iteration or pass.')
  );
}
