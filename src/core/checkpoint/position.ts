import type { DecodedKey } from './decode';
import type { RunState } from './model';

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
