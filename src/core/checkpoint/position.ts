import { oneLine } from '../text/format';
import type { DecodedKey } from './decode';
import type { Checkpoint, RunState } from './model';

/** Whether the key belongs to the step at which the run stood, so that a resumed run asks for it first. */
export function isAtPosition(key: DecodedKey, { phase = '', iteration, pass }: RunState): boolean {
  if (key.legacy !== false) return false;
  const stood = plain(phase);
  switch (key.phase) {
    case 'planning':
    case 'development':
      return stood === key.phase && key.iteration === iteration;
    case 'commit':
      return stood === 'commitmessage' && key.iteration === iteration;
    case 'review':
    case 'fix':
      // A checkpoint has no phase of its own for a fix.
      return stood === 'review' && key.pass === pass;
    default:
      return stood.includes('rebase') && stood.replace(/conflict$/, '') === plain(key.rebasePhase ?? '').replace(/only$/, '');
  }
}

function plain(name: string): string {
  return name.toLowerCase().replaceAll('_', '');
}

/** Which stored prompts a resumed run asks for first. */
export function describeResume({ prompts, run }: Checkpoint): string | undefined {
  const keys = [...prompts.values()].flatMap(({ decoded }) => (isAtPosition(decoded, run) ? [oneLine(decoded.key, 60)] : []));
  if (keys.length === 0) return prompts.size > 0 ? 'No prompt is stored for its last step.' : undefined;
  return `The run stood at ${keys[0]}${keys.length > 1 ? ` (+${keys.length - 1} more)` : ''}.`;
}
