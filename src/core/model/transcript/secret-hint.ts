// Whether a text may hold a secret that only its place gives away. It runs on every text that is indexed.

/** It starts from the rarer signs and looks behind them, which is twice as fast as to start from the words. */
const SECRET =
  /[=:](?<=(?:key|token|secret|pass(?:word|wd|phrase)?|pwd?|credentials?|auth(?:orization)?|cookie|salt|_pat|sig(?:nature)?|value(?<=(?:key|token|secret|pass\w{0,6}|pwd|credentials?)[\W\dn]{1,50}value))(?:[_-]\w{1,12})?(?:\\*["']|.\[\d*m)?[\]*]{0,2} {0,24}.)|@(?<=\/\\{0,2}\/[^\s:/]{0,100}:\S{1,2000}|:\/\/[\w-]{20,200}@)/gi;
/** In source code such a name is mostly followed by a variable or a type. */
const BEFORE_VALUE =
  /(?<!--- PASS.)(?:(?<=@|\S=|(?:ion|kie|ord|ORD|wd|lue|ase)\W{1,6})|[=>*]{0,2}[ \t]{0,3}(?:(?:str(?:ing)? = )?\\*["'`]|[^\s"',;(]*\d|(?:[a-z]{0,4}[A-Z]){5}))/y;
const BEFORE_RANDOM_WORD = /(?:_KEY|_TOKEN|SECRET|ssword|\bkey)[ \t\\"'|,?)]{1,40}(?=[\w+/-]{12})[A-Za-z_+/-]*\d/;
/** Not `process.env` and its like. */
export const ENV_FILE =
  /\.(?:env(?:rc)?(?:(?<=(?:^|[^\w)\]?]|\\[nt])\.\w+)|(?<=(?:[/\\]|(?:cat|source|type|file)[ =]|": ?")[\w-]+\.env)(?![.[(]))|dev\.vars)(?!\.(?:example|sample|template|dist)|\w)/;
/**
 * Secrets that no such sign leads: in a command line, a sentence or markup. A pattern is tried only on a text that has its short
 * piece, whose rare first letter is found many times faster than any of several patterns.
 */
const SECRET_IN_WORDS: [piece: string, pattern: RegExp][] = [
  [
    '-',
    /-(?<= -)(?:(?:u|-user) \S+:|(?:[pabP]|-body)(?<=(?:mysql|mariadb|sshpass|login|mongo|redis-cli|sqlcmd|curl|secret set).{0,200})|-[\w-]{0,30}(?:password|token|secret|key|cookie) )/,
  ],
  ['</', /<\/(?:[\w:.-]{0,40}(?:pass\w{0,6}|pwd|token|secret|key|credentials?)|string|value|entry|property)>/i],
  ['word ', /assword (?:is|was|to|for|'|\S*\d)/],
  ['key ', /key is:? \S{16}|access_key /],
  ['ken is', /token is:? \S{16}/],
  ['Bearer', /Bearer /],
  ['bearer', /bearer /],
  ['.env', ENV_FILE],
  ['v.vars', ENV_FILE],
  ['@tcp(', /:\S+@tcp\(/],
  ['repass ', /requirepass /],
  ['zation', /[Aa]uthorization\\?(?:["'],| \\?["'])/],
  ['VATE K', /PRIVATE KEY/],
  ...['_KEY', '_TOKEN', 'SECRET', 'ssword', 'key '].map((piece): [string, RegExp] => [piece, BEFORE_RANDOM_WORD]),
  ['LS0t', /LS0tLS1CRUdJTi/],
  ['V ', /ENV [A-Z]/],
  ['WORD ', /PASSWORD '/],
  ['FIED ', /IDENTIFIED (?:BY|WITH)/],
  ['(', /(?:SSWORD|ssword|PI_KEY|pi[_-]key|_TOKEN|SECRET|zation)\\?["'], \\?["']/],
];
/** A command whose output is a secret, with no name in front of it. */
export const PRINTS_SECRET =
  /(?:printenv |echo \\?"?\$\{?)\w*(?:PASS|SECRET|TOKEN|KEY)|\.env\S* ?\| ?(?:cut|awk|sed) |auth token|-access-token|-login-password/;

export function mayHoldSecret(text: string): boolean {
  if (SECRET_IN_WORDS.some(([piece, pattern]) => text.includes(piece) && pattern.test(text))) return true;
  for (SECRET.lastIndex = 0; SECRET.test(text);) {
    BEFORE_VALUE.lastIndex = SECRET.lastIndex;
    if (BEFORE_VALUE.test(text)) return true;
  }
  return false;
}
