// What secretlint's rules leave out: secrets that only their place gives away, and a few more kinds of token.
// A rule of `BY_PLACE` needs its `HINT.secret`, or it is tried only on the texts that are shown.
import { decodeBase64 } from '../../base/json/binary';
import { isCode, isLiteral, isPlaceholder, looksGenerated, looksRandom } from './values';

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
  '[A-Z0-9_]{0,60}(?:PASS(?:WORD|WD|PHRASE)?|_PWD?|SECRET|TOKEN|_KEY|APIKEY|CREDENTIALS?|_AUTH|_SALT|_PAT)(?:_[A-Z0-9_]{1,12})?';
const BARE = '[^\\s"\'`\\\\;,]+';

/** A word of a command line, or what stands between its quotation marks. */
const ARGUMENT = `(?<=")[^"\\n]{1,200}(?=")|(?<=')[^'\\n]{1,200}(?=')|${BARE}`;
/** As a line, an entry of a map or a list, or a setting of a web server. */
const HEADER = `authorization(?:["']?\\]? {0,24}(?:=>|[:=])|["'],| (?=["']))[ \\t]{0,24}\\[?\\s{0,40}[bf]?["'\`]?`;
/** Between a name and a value that is known by its looks: a sign, a column's border, a few words, or a default's operator. */
const LOOSE_GAP = `(?:[_-]?(?:base|data|id))?["'\`*\\]]{0,2}(?:\\)? ?(?:\\|\\||\\?\\?|or) |:-|[ \\t]*[:=|,]\\s{0,40}|[ \\t]{1,40}(?:is:? )?)["'\`]?`;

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
  ` (?:-b|--body) ["']?(?<=gh secret set .{0,200})`,
  `\\b(?:requirepass|masterauth) ["']?`,
].join('|');

const BY_PLACE: Rule[] = [
  {
    kind: 'password',
    // A user's name may be a mail address.
    pattern:
      /(:(?:\/\/|\\\/\\\/)[^\s/:"']{0,100}:)((?!\d*[/?])[^\s"'`@]{1,2000}(?:@[^\s/"'`]{0,100})?|\d+\/[\w+#?=]{6,60})(?=@[\w[$])/g,
    accepts: (value) => !/^\d+\//.test(value) || looksGenerated(value.replace(/^\d+/, '')),
  },
  { kind: 'password', pattern: /(:(?<=\w:))([^\s"'`:]{1,100})(?=@(?:tcp|unix)\()/g },
  { kind: 'key or token', pattern: /(:\/\/)([\w-]{20,200})(?=(?::[\w-]*)?@)/g, accepts: looksRandom },
  {
    kind: 'authorization header',
    pattern: new RegExp(`(${HEADER}(?:bearer|basic|token|bot|api-?key) +)([\\w.~+/=:|%!*-]{4,})(?![\\w(])`, 'gi'),
    accepts: (value, lead) => /[:=]/.test(lead) || looksRandom(value),
  },
  {
    kind: 'authorization header',
    pattern: new RegExp(`(${HEADER}(?:[a-z][\\w-]{1,20} )?)([\\w.~+/=:|%!*-]{8,})(?![\\w(])`, 'gi'),
    accepts: (value, lead) => (/\w $/.test(lead) ? looksGenerated(value) : looksRandom(value)),
  },
  {
    kind: 'authorization header',
    pattern: /((?:, ?signature|Digest [^\n]{0,300}response)="?)([\w%+/=]{16,})/gi,
    accepts: looksRandom,
  },
  { kind: 'authorization header', pattern: /(\b[Bb]earer )([\w.~+/=|-]{12,})/g, accepts: looksRandom },
  { kind: 'authorization header', pattern: /(\bcookie["']?: ?["']?| (?:-b|--cookie) ["']?)([\w.-]+=[^\n"'\\]{8,})/gi },
  {
    kind: 'authorization header',
    pattern: /((?:\bcookie["']?: ?| -b | --cookie )["']?[\w.-]+=)([^\s;"'\\]{12,})/gi,
    accepts: looksGenerated,
  },
  {
    kind: '.env value',
    pattern: new RegExp(
      `(\\b${ENV_NAME}(?:=|: | = )["']?)((?<=")[^"\\n]+(?=")|(?<==')[^'\\n]+(?=')|(?<==)[^\\s"'\`\\\\]+(?:['\\\\](?![nrt])\\w{3,})*|${BARE})`,
      'g',
    ),
    accepts: (value, lead) =>
      !/_(?:FILE|PATH|DIR|NAME|URL|URI|TYPE|TTL|HEADER|PREFIX|ENV|LIMIT|EXPIRY)\W+$|PUBLIC_KEY|^PASS: /.test(lead) &&
      (lead.endsWith('=') || /=["']$/.test(lead) ? !isCode(value) : isLiteral(value, lead)),
  },
  {
    kind: 'key or token',
    pattern: new RegExp(
      `(${STRONG_NAME}(?:: str(?:ing)?|["']?\\]?|\\*\\*) {0,24}(?::=|=>|:\\*\\*|[:=]) {0,3}["'\`]?)((?<=["'\`])[^\\s"'\`]{4,}(?=["'\`])|(?!(?<=["'])[a-z]+ )[^\\s"'\`\\\\;,&]{4,}(?:[&;,]+(?![\\w.-]+ ?[:=])\\w{4,})*(?![^\\s&"';,]))`,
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
    pattern: new RegExp(`((?:${STRONG_NAME}|key|_auth)${LOOSE_GAP})([\\w+/~][\\w+/=~-]{11,})(?![\\w+/=~(-]|\\.\\w)`, 'gi'),
    // A bare "key" is as often that of a map or a cache.
    accepts: (value, lead) =>
      looksGenerated(value) && !isCode(value) && !(/^key/i.test(lead) && (value.length < 20 || /[/-].*[/-].*[/-]/.test(value))),
  },
  {
    kind: 'password',
    pattern: /((?:PASSWORD|SECRET|TOKEN|_KEY):-|\b(?:auth=|BasicAuth)\(["'][^"'\n]{1,80}["'], ?["'])([^\s"'}]{4,})(?=["'}])/g,
  },
  // In an INI file, unlike in code, such a line is not indented and its value is no name.
  { kind: 'password', pattern: /((?<=^|[→\t])(?:\w+_)?password = )([a-z]{6,})$/gm, accepts: (value) => !/pass|none/.test(value) },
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
  {
    kind: 'password',
    pattern: new RegExp(`( (?:-u|--user) (?<=\\bcurl [^]{0,300})["']?[^\\s:]+:)([^\\s"'\`]*[^\\s"'\`\\\\;,])`, 'g'),
  },
  { kind: 'password', pattern: new RegExp(`(${PASSWORD_OPTION})(${ARGUMENT})`, 'g') },
  {
    kind: 'password',
    pattern: /([Pp]assword (?:for \S+ )?(?:is|was|to):? [`"']?)([^\s"'`]{5,}[^\s"'`.,])/g,
    accepts: (value, lead) => /\d/.test(value) || (/(?:is|was):? ["']$/.test(lead) && /^[a-z]+$/.test(value)),
  },
];

/** What a service's tokens begin with. */
const TOKEN_STARTS = [
  'c?sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt)-|npm_|hf_|gsk_|xai-|pypi-|AIza|ya29\\.',
  'xapp-\\d-|xox[a-z]-|GOCSPX-|1//0|do[opr]_v1_|hv[sbr]\\.|sb_secret_|dckr_pat_|ATATT|sntry[su]_|PMAK-|tskey-|AGE-SECRET-KEY-',
  'lsv2_|pcsk_|pplx-|tvly-|nvapi-|figd_|dp\\.(?:st\\.\\w+|pt|ct)\\.|\\d{8,10}:AA',
];
/** These also begin ordinary names. */
const SHORT_TOKEN_STARTS = 'dapi|ntn_|sbp_|r8_|re_|nfp_|pul-|gl(?:sa|c)_|secret_';
/** A token may follow an escape, as in "%20" and "\n". */
const WORD_START = '(?:(?<![A-Za-z\\d])|(?<=%[\\dA-F]{2}|\\\\[nt]|/bot))';

const BY_SHAPE: Rule[] = [
  {
    kind: 'key or token',
    pattern: new RegExp(
      `()${WORD_START}((?:${TOKEN_STARTS.join('|')})[\\w-]{16,}(?:[+/=][\\w+/=-]{8,})?|eyJ[\\w-]{8,}\\.eyJ[\\w-]{8,}\\.[\\w-]{8,})`,
      'g',
    ),
    accepts: looksRandom,
  },
  {
    kind: 'key or token',
    pattern: new RegExp(`()\\b((?:${SHORT_TOKEN_STARTS})[\\w+/=]{30,})`, 'g'),
    accepts: looksGenerated,
  },
  { kind: 'key or token', pattern: /(\/api\/webhooks\/\d+\/)([\w-]{30,})/g },
  // "-----BEGIN" in base64, as in a Kubernetes secret or configuration.
  {
    kind: 'private key',
    pattern: /()(LS0tLS1CRUdJTi[\w+/]{20,}={0,2})/g,
    accepts: (value) => decodeBase64(value.slice(0, 48))?.includes('PRIVATE') === true,
  },
];
const RULES = [...BY_PLACE, ...BY_SHAPE];
/** A key that was read with line numbers, or only in part, is no longer one block. So each of its lines is a secret. */
const KEY_BLOCK = /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----([^]{0,12000}?)(?:-----END|$|\n\s*\n(?!.{0,12}[\w+/]{40}))/g;
const KEY_END =
  /-----END [A-Z ]*PRIVATE KEY(?<=((?:^[ \t\d→|:+-]{0,20}[A-Za-z\d+/=]+\r?\n){1,200})[ \t\d→|:+-]{0,20}-----END [A-Z ]*)/gm;
const KEY_LINE = /[A-Za-z\d+/]{32,}={0,2}|[A-Za-z\d+/]{8,}(?:={1,2}|(?=[\s\d→|:+-]*$))/g;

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
  const keyLines = [KEY_BLOCK, KEY_END].flatMap((block) =>
    [...text.matchAll(block)].flatMap(([, body = '']) => body.replace(/\\+[nr]/g, '\n').match(KEY_LINE) ?? []),
  );
  return [...found, ...keyLines.map((value): Secret => ({ kind: 'private key', value }))];
}

/** The output of a command that was asked for a secret, where each stands alone on its line. */
export function findPrintedSecrets(output: string): Secret[] {
  return (output.match(/^[^\s"]{8,2000}$/gm) ?? [])
    .filter((value) => looksRandom(value) && !isCode(value) && !isPlaceholder(value))
    .map((value) => ({ kind: 'key or token', value }));
}
