// What secretlint's rules leave out: secrets that only their place gives away, and a few more kinds of token.
// A rule of `BY_PLACE` needs its `HINT.secret`, or it is tried only on the texts that are shown.

export type SecretKind = 'password' | 'key or token' | 'private key' | 'authorization header' | '.env value';

export interface Secret {
  kind: SecretKind;
  value: string;
  /** What stands right before it. A value that is too common to be masked everywhere is masked only behind this. */
  lead?: string;
}

interface Rule {
  kind: SecretKind;
  /** Its groups are the lead and the value. */
  pattern: RegExp;
  accepts?: (value: string, lead: string) => boolean;
}

const PASSWORD = 'pass(?:word|wd|phrase)|(?<![a-z]|--- )(?:pass|pwd)';
const STRONG_NAME = `(?:${PASSWORD}|secret|token|credentials?|(?:api|access|private|secret|signing|encryption|license|account|auth|master|subscription)[_ -]?key)`;
const ENV_NAME =
  '[A-Z0-9_]{0,60}(?:PASS(?:WORD|WD|PHRASE)?|_PWD?|SECRET|TOKEN|_KEY|APIKEY|CREDENTIALS?|_AUTH|_SALT)(?:_[A-Z0-9_]{1,12})?';
const BARE = '[^\\s"\'`\\\\;,]+';

const TAG_TEXT = '>\\s{0,40}(?:<!\\[CDATA\\[)?';
/** An element that is named for a secret, or a pair of a name and a value, as in XML, a property list or Kubernetes' YAML. */
const MARKUP_LEAD = [
  `<[\\w:.-]{0,40}${STRONG_NAME}(?: [^<>]{0,200})?${TAG_TEXT}`,
  `${STRONG_NAME}(?:["']|</\\w+>\\s{0,40}<(?:string|value))${TAG_TEXT}`,
].join('|');
/** Programs that take a password as the value of a short option. */
const PASSWORD_OPTION = [
  ` -p["']?(?<=\\b(?:mysql|mariadb).{0,200})`,
  ` -p ["']?(?<=sshpass.{4,5}|\\b(?:(?:docker|podman|az|oc|registry) login|mongo(?:sh|dump|restore)) [^\\n;&|]{0,200})`,
  ` -a ["']?(?<=redis-cli.{0,200})`,
  ` -P ["']?(?<=sqlcmd.{0,200})`,
].join('|');

const BY_PLACE: Rule[] = [
  { kind: 'password', pattern: /(:\/\/[^\s/:@"']{0,100}:)((?!\d*\/)[^\s"'`@]{1,100}(?:@[^\s/"'`]{0,100})?)(?=@[\w[$])/g },
  { kind: 'key or token', pattern: /(:\/\/)([\w-]{20,200})(?=(?::[\w-]*)?@)/g, accepts: looksRandom },
  {
    kind: 'authorization header',
    pattern: /(authorization["']?\]? {0,3}[:=] ?["'`]?(?:(?:bearer|basic|token|bot|api-?key) )?)([\w.~+/=:|-]{4,})(?![\w(])/gi,
    accepts: (value, lead) => /[a-z] $/i.test(lead) || looksRandom(value),
  },
  { kind: 'authorization header', pattern: /(\b[Bb]earer )([\w.~+/=|-]{12,})/g, accepts: looksRandom },
  { kind: 'authorization header', pattern: /(\bcookie["']?: ?["']?)([\w.-]+=[^\n"'\\]{8,})/gi },
  {
    kind: '.env value',
    pattern: new RegExp(
      `(\\b${ENV_NAME}(?:=|: | = )["']?)((?<=")[^"\\n]+(?=")|(?<==')[^'\\n]+(?=')|(?<==)[^\\s"'\`\\\\]+|${BARE})`,
      'g',
    ),
    accepts: (value, lead) =>
      !/_(?:FILE|PATH|DIR|NAME|URL|URI|TYPE|TTL|HEADER|PREFIX|ENV|LIMIT|EXPIRY)\W+$|PUBLIC_KEY|^PASS: /.test(lead) &&
      (lead.endsWith('=') || /=["']$/.test(lead) ? !isCode(value) : isLiteral(value, lead)),
  },
  {
    kind: 'key or token',
    pattern: new RegExp(
      `(${STRONG_NAME}(?:: str(?:ing)?|["']?\\]?|\\*\\*) {0,24}(?::=|=>|:\\*\\*|[:=]) {0,3}["'\`]?)((?<=["'\`])[^\\s"'\`]{4,}(?=["'\`])|(?!(?<=["'])[a-z]+ )[^\\s"'\`\\\\;,&]{4,}(?![^\\s&"';,]))`,
      'gi',
    ),
    accepts: isLiteral,
  },
  {
    kind: 'password',
    pattern: /(pass(?:word|wd|phrase)["']? ?(?:=>|[:=]) ?["'])((?<=")[^"\s][^"\n]{5,80}(?=")|(?<=')[^'\s][^'\n]{5,80}(?='))/gi,
    // With spaces it is as often a form's label or a message about the password.
    accepts: (value, lead) =>
      value.includes(' ') && !/pass|[+,(]/i.test(value) && (/phrase/i.test(lead) || /^[a-z]|\d/.test(value)),
  },
  {
    kind: 'key or token',
    pattern: new RegExp(`(${MARKUP_LEAD})([^\\s<>][^\\n<>]{0,500}?)(?=(?:\\]\\]>)?\\s{0,40}</)`, 'gi'),
    accepts: (value, lead) =>
      /^<[\w:.-]*(?:pass|pwd)/i.test(lead) || (!value.includes(' ') && (looksRandom(value) || /^pass.*<string/is.test(lead))),
  },
  {
    kind: 'key or token',
    pattern: new RegExp(`(${STRONG_NAME}["']?,?\\s[\\s\\d→|+-]{0,40}["']?value["']? ?[:=] ?["']?)(${BARE})`, 'gi'),
    accepts: (value, lead) => isLiteral(value, lead) || (/pass|pwd/i.test(lead) && /^\w+$/.test(value) && lead.includes('\n')),
  },
  {
    kind: 'key or token',
    // A header that is set, or a variable's default.
    pattern: new RegExp(`((?:${STRONG_NAME}|authorization)["'], ["'](?:basic |token )?)([^\\s"']+)(?=["']\\))`, 'gi'),
    accepts: looksRandom,
  },
  { kind: 'key or token', pattern: /((?:key|token|secret) is:? [`"']?)([\w+/=-]{16,})/gi, accepts: looksRandom },
  {
    kind: 'key or token',
    pattern: /([?&](?:key|sig|[\w-]{0,10}signature)=|"auth": ?")([\w%+/=.~-]{16,})/gi,
    accepts: looksRandom,
  },
  {
    kind: 'key or token',
    pattern: new RegExp(
      `((?:--[\\w-]{0,30}(?:password|token|secret|api-key)|secret_access_key|\\bENV ${ENV_NAME}|\\blogin \\S+\\s+password) ["']?)(${BARE})`,
      'g',
    ),
    accepts: (value, lead) => /\d/.test(value) || /password ["']$/.test(lead),
  },
  { kind: 'password', pattern: /((?:IDENTIFIED (?:WITH \w+ )?BY|[Ii]dentified by|PASSWORD|with password) ')([^'\n]+)(?=')/g },
  { kind: 'password', pattern: new RegExp(`( (?:-u|--user) (?<=\\bcurl [^]{0,300})["']?[^\\s:]+:)(${BARE})`, 'g') },
  { kind: 'password', pattern: new RegExp(`(${PASSWORD_OPTION})(${BARE})`, 'g') },
  {
    kind: 'password',
    pattern: /([Pp]assword (?:for \S+ )?(?:is|was|to):? [`"']?)([^\s"'`]{5,}[^\s"'`.,])/g,
    accepts: (value) => /\d/.test(value),
  },
];

const BY_SHAPE: Rule[] = [
  {
    kind: 'key or token',
    pattern:
      /()\b((?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|npm_|hf_|gsk_|xai-|pypi-|AIza|ya29\.)[\w-]{16,}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})/g,
    accepts: looksRandom,
  },
];
const RULES = [...BY_PLACE, ...BY_SHAPE];
/** A key that was read with line numbers, or only in part, is no longer one block. So each of its lines is a secret. */
const KEY_BLOCK = /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----([^]{0,12000}?)(?:-----END|$|\n\s*\n(?!.{0,12}[\w+/]{40}))/g;
const ENV_LINE = /^(?:[\w./-]+:)?[\s\d→|:+-]*(?:export )?([A-Za-z_]\w* ?= ?["']?)((?<=")[^"\n]+|(?<=')[^'\n]+|[^\s"']+)/gm;

/** Such a value also names the run's own model or project. */
const PUBLIC_SETTING = /(?:MODEL|MODEL_ID|REGION|VERSION|NAME)\W+$/i;

/** A variable, a gap to be filled in, or what is masked already. */
const PLACEHOLDER =
  /^(?:\$[{(]|\$[A-Za-z_]+$|\$[A-Z_\d]+\b|%\w|\{|<|\[|\(|\*+$|(?:[a-z_]+[_-])?x{3,}$|\.{3}|…|(?:true|false|null|nil|none|undefined|redacted|bearer|basic)$|your[_-])/i;

export function findByRules(text: string): Secret[] {
  const found: Secret[] = [];
  // `matchAll` would copy each pattern for each text.
  for (const { kind, pattern, accepts } of RULES)
    for (let match; (match = pattern.exec(text));) {
      const [, lead = '', value = ''] = match;
      if (!isPlaceholder(value) && accepts?.(value, lead) !== false)
        found.push({ kind: /pass|pwd/i.test(lead) && kind === 'key or token' ? 'password' : kind, value, lead });
    }
  if (!text.includes('PRIVATE KEY')) return found;
  const keyLines = [...text.matchAll(KEY_BLOCK)].flatMap(
    ([, body = '']) => body.match(/[A-Za-z\d+/]{32,}={0,2}|[A-Za-z\d+/]{8,}={1,2}/g) ?? [],
  );
  return [...found, ...keyLines.map((value): Secret => ({ kind: 'private key', value }))];
}

/** In the text of a .env file any value may be a secret, whatever its name. Only one that looks random is masked everywhere. */
export function findEnvValues(text: string): { secret: Secret; onlyInPlace: boolean }[] {
  return [...text.matchAll(ENV_LINE)].flatMap(([, lead = '', value = '']) =>
    isPlaceholder(value) || /^\d{1,5}$/.test(value)
      ? []
      : {
          secret: { kind: '.env value', value, lead },
          onlyInPlace: !looksRandom(value) || PUBLIC_SETTING.test(lead) || /^https?:\/\/[^/]*\/?$/.test(value),
        },
  );
}

/** The output of a command that was asked for a secret, where each stands alone on its line. */
export function findPrintedSecrets(output: string): Secret[] {
  return (output.match(/^[^\s"]{8,2000}$/gm) ?? [])
    .filter((value) => looksRandom(value) && !isCode(value) && !isPlaceholder(value))
    .map((value) => ({ kind: 'key or token', value }));
}

function isPlaceholder(value: string): boolean {
  // Variables have their own letter case.
  return PLACEHOLDER.test(value) && !(value.startsWith('$') && /[a-z]/.test(value) && /\d/.test(value) && /^\$\w/.test(value));
}

function looksRandom(value: string): boolean {
  return (
    value.length >= 8 &&
    ((/\d/.test(value) && /[a-z]/i.test(value)) || (value.match(/[a-z][A-Z]/g) ?? []).length * 5 > value.length)
  );
}

function isCode(value: string): boolean {
  return /^[\w.]+[([]|^(?:process\.env|os\.)|^[~.]{0,2}\/[\w.-]+\/|^\d{1,5}$/.test(value);
}

/** In source code, what follows "token =" is mostly a variable, a type or a call. */
function isLiteral(value: string, lead: string): boolean {
  if (isCode(value)) return false;
  const isPassword = /pass|pwd/i.test(lead);
  if (lead.endsWith('`')) return looksRandom(value);
  if (/["']$/.test(lead)) return isPassword || value.length >= 8;
  if (/^[&*]?[A-Za-z_]\w*(?:\.[A-Za-z_]\w{0,24})+[)}]*$|[()]$/.test(value)) return false;
  // As in a connection string or a YAML file.
  const isSetting =
    /^(?:password|passwd|pwd)(?:=|: )$/i.test(lead) && !/^(?:str(?:ing)?|any|pass\w*|[a-z]+[A-Z_][A-Za-z_]*)\W*$/.test(value);
  return looksRandom(value) || (isPassword && /\d/.test(value)) || isSetting;
}
