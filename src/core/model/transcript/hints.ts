// To load a text again costs far more than to glance at it while it is indexed. So the index notes which texts the rules for
// secrets and moments have to read. A hint in vain costs a read; a missing one hides the text from them.
import { mayHoldSecret, PRINTS_SECRET } from './secret-hint';

export const HINT = {
  /** A name such as "password" with a value, a URL with a password, a private key, or a mention of a .env file. */
  secret: 1,
  /** A call that may lose work or skip a check. */
  risk: 2,
  /** A result that ends like a failed test or build, whatever its exit status. */
  failedCheck: 4,
  /** A text that begins by admitting a mistake, or speaks of a setback or of taking something back. */
  admission: 8,
} as const;

const HAS_COMMAND = /"(?:commands?|cmd|keystrokes)":/;
const RISK =
  /git .{0,200}?(?:--hard|checkout (?:\S+ )?(?:-[-f]|[^ "]*\.)|restore|clean -|stash|push.{0,200} (?:-f|--force|--delete|\+)|filter-|hooksPath|branch.{0,20} -D|worktree remove|commit.{0,20} -[a-z]*n)|rm (?:-\S+ )*-(?:[a-zA-Z]*[rR]|-rec)|--no-verify|--amend|--admin|HUSKY=|SKIP=|psql|mysql|sqlite3|destroy|Remove-Item|--dangerously|prisma |db[ :](?:reset|drop)|ecto\.|migrate:fresh|dropdb|redis-cli|docker.{0,100}(?:down |volume)/;
/** In source code. */
export const SKIPS_CHECK = /--no-verify|\.skip\b(?<=\b(?:it|test|describe|mark|unittest).{5})|\.Skip\((?<=\bt.{6})|#\[ignore\]/;
const FAILED_CHECK = /FAIL|\d fail|task failed|npm (?:ERR|error)|error(?:\[E| TS|: could not compile)|\*\*\* /;
const ADMISSION =
  /revert|undo|roll(?:ing)? back|back(?:ing)? out|back to (?:the|my|our) |(?:add|put)\w* (?:\S+ ){1,3}back\b|restor\w+ the (?:or|pr|old)|still (?:fail|not w|broken|(?:getting )?the same)|(?:different|another) approach|(?:re|ly) right|my (?:mistake|bad|fault|error|oversight)|\bI (?:was (?:wrong|sloppy|mis)|mis|forgot|should(?:n.t| not)? have|overlooked|broke|introduced|(?:had|got) \w+ (?:wrong|backw)|wrongly|incorrectly|accidentally|made (?:a mis|an err))|for (?:catching|pointing|the correction)|apologi|fair (?:point|enough)|^\W*sorry/i;
/** How much of a result's end, or of a reply's start, is looked at. */
export const GLANCE_CHARS = 600;

export function findHints(kind: string, text: string): number {
  if (text === '') return 0;
  const hints = mayHoldSecret(text) ? HINT.secret : 0;
  if (kind === 'call') {
    const isCommand = HAS_COMMAND.test(text);
    return (
      hints |
      (isCommand && PRINTS_SECRET.test(text) ? HINT.secret : 0) |
      ((isCommand ? RISK : SKIPS_CHECK).test(text) ? HINT.risk : 0)
    );
  }
  if (kind === 'text') return hints | (ADMISSION.test(text.slice(0, GLANCE_CHARS)) ? HINT.admission : 0);
  return hints | (kind === 'result' && FAILED_CHECK.test(text.slice(-GLANCE_CHARS)) ? HINT.failedCheck : 0);
}

export function hasHint({ hints }: { hints?: number }, hint: keyof typeof HINT): boolean {
  return hints === undefined || (hints & HINT[hint]) !== 0;
}
