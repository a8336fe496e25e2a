import { InputError, type Place } from '../common/errors';
import { formatCount } from '../text/format';

/** Each is far above a real checkpoint, and low enough for a small heap. Size and nesting are in the common limits. */
export const CHECKPOINT_LIMITS = {
  keys: 100_000,
  'JSON values': 1_000_000,
  'JSON objects': 100_000,
  escapes: 4_000_000,
  'spaces in a row': 1_000_000,
} as const;

export function pastLimit(what: keyof typeof CHECKPOINT_LIMITS, place?: Place): InputError {
  return new InputError(`the file has more than the limit of ${formatCount(CHECKPOINT_LIMITS[what])} ${what}`, place);
}

/** The JSON scanner joins a string at each escape and each space, so floods of them take some thirty times their size in memory. */
export function refuseFloods(text: string): void {
  if (text.length <= CHECKPOINT_LIMITS.escapes) return;
  let escapes = 0;
  for (let at = text.indexOf('\\'); at >= 0; at = text.indexOf('\\', at + 2)) escapes++;
  if (escapes > CHECKPOINT_LIMITS.escapes) throw pastLimit('escapes');
  for (const [run] of text.matchAll(/[ \t]{100}[ \t]*/g))
    if (run.length > CHECKPOINT_LIMITS['spaces in a row']) throw pastLimit('spaces in a row');
}
