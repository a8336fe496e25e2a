// To load a text again costs far more than to glance at it while it is indexed. So the index notes which texts the rules for
// secrets and moments have to read. A hint in vain costs a read; a missing one hides the text from them.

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

/** It starts from the rarer signs and looks behind them, which is twice as fast as to start from the words. */
const SECRET =
  /[=:](?<=(?:key|token|secret|pass(?:word|wd|phrase)?|pwd?|credentials?|auth(?:orization)?|cookie|salt|sig(?:nature)?|value(?<=(?:key|token|secret|pass\w{0,6}|pwd|credentials?)[\W\dn]{1,50}value))(?:_\w{1,12})?(?:\\*["']|.\[\d*m)?[\]*]{0,2} {0,24}.)|@(?<=:\/\/[^\s:/]{0,100}:\S{1,200}|:\/\/[\w-]{20,200}@)/gi;
/** In source code such a name is mostly followed by a variable or a type. */
const BEFORE_VALUE =
  /(?<!--- PASS.)(?:(?<=@|\S=|(?:ion|kie|ord|wd|lue|ase)\W{1,6})|[=>*]{0,2} {0,3}(?:(?:str(?:ing)? = )?\\*["'`]|[^\s"',;(]*\d|(?:[a-z]{0,4}[A-Z]){5}))/y;
const HAS_COMMAND = /"(?:commands?|cmd|keystrokes)":/;
/**
 * Secrets that no such sign leads: in a command line, a sentence or markup. A pattern is tried only on a text that has its short
 * piece, whose rare first letter is found many times faster than any of several patterns.
 */
const SECRET_IN_WORDS: [piece: string, pattern: RegExp][] = [
  [
    '-',
    /-(?<= -)(?:(?:u|-user) \S+:|[paP](?<=(?:mysql|mariadb|sshpass|login|mongo|redis-cli|sqlcmd).{0,200})|-[\w-]{0,30}(?:password|token|secret|key) )/,
  ],
  ['</', /<\/(?:[\w:.-]{0,40}(?:pass\w{0,6}|pwd|token|secret|key|credentials?)|string|value|entry|property)>/i],
  ['word ', /assword (?:is|was|to|for|'|\S*\d)/],
  ['key ', /key is:? \S{16}|access_key /],
  ['ken is', /token is:? \S{16}/],
  ['Bearer', /Bearer /],
  ['bearer', /bearer /],
  ['.env:', /\.env:/],
  ['VATE K', /PRIVATE KEY/],
  ['V ', /ENV [A-Z]/],
  ['WORD ', /PASSWORD '/],
  ['FIED ', /IDENTIFIED (?:BY|WITH)/],
  ['(', /(?:SSWORD|ssword|PI_KEY|pi[_-]key|_TOKEN|SECRET|zation)\\?["'], \\?["']/],
];
const ENV_FILE = /\.env\b/;
/** A command whose output is a secret, with no name in front of it. */
export const PRINTS_SECRET = /(?:printenv |echo \\?"?\$\{?)\w*(?:PASS|SECRET|TOKEN|KEY)|auth token|-access-token|-login-password/;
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
      (ENV_FILE.test(text) || (isCommand && PRINTS_SECRET.test(text)) ? HINT.secret : 0) |
      ((isCommand ? RISK : SKIPS_CHECK).test(text) ? HINT.risk : 0)
    );
  }
  if (kind === 'text')
    return hints | (ENV_FILE.test(text) ? HINT.secret : 0) | (ADMISSION.test(text.slice(0, GLANCE_CHARS)) ? HINT.admission : 0);
  return hints | (kind === 'result' && FAILED_CHECK.test(text.slice(-GLANCE_CHARS)) ? HINT.failedCheck : 0);
}

function mayHoldSecret(text: string): boolean {
  if (SECRET_IN_WORDS.some(([piece, pattern]) => text.includes(piece) && pattern.test(text))) return true;
  for (SECRET.lastIndex = 0; SECRET.test(text);) {
    BEFORE_VALUE.lastIndex = SECRET.lastIndex;
    if (BEFORE_VALUE.test(text)) return true;
  }
  return false;
}

export function hasHint({ hints }: { hints?: number }, hint: keyof typeof HINT): boolean {
  return hints === undefined || (hints & HINT[hint]) !== 0;
}
