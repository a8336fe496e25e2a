// Looks through a transcript for secrets, so that one which is found once can be masked everywhere.
import { withoutEscapes } from '../../base/text/escapes';
import { runOf } from '../../base/text/pattern';
import { commandResultOf } from '../tools/command';
import { loadText } from '../transcript/body';
import { hasHint } from '../transcript/hints';
import { isPrompt } from '../transcript/injected';
import type { Message, PartInfo } from '../transcript/message';
import { ENV_FILE, PRINTS_SECRET } from '../transcript/secret-hint';
import { listMessages, type Transcript } from '../transcript/transcript';
import { findEnvValues } from './env-files';
import { findByRules, findPrintedSecrets } from './rules';
import { Secrets } from './secrets';

/** A command that prints the file, and not one that loads it for a program. */
const READS_FILE = /\b(?:cat|bat|type|head|tail|less|more|nl|sed|grep|rg|Get-Content) [^;&\n]{0,200}?\.(?:env|dev\.vars)/;
/** No token of a service is shorter, and each has a digit or mixes its letters' case. */
const MAY_BE_TOKEN = /^(?=.*(?:\d|[A-Z]{4}|[a-z][A-Z]))/;
const LONG_WORD = runOf('[\\w+/=:.-]', 20);
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '' };

/** What will be shown: a message, a part, or a text that was taken from one, such as a file's name. */
export type Quoted = Message | PartInfo | string;

/**
 * With `quoted`, it reads only those and the ones that the index has a hint for. That is enough:
 * a token is known by its shape wherever it is shown, and any other secret by a place that gives a hint.
 */
export async function findSecrets(transcript: Transcript, quoted?: Iterable<Quoted>, secrets = new Secrets()): Promise<Secrets> {
  const threads = transcript.threads.map(listMessages);
  // A title, or a subagent's label, is the start of a first prompt.
  const shown = quoted && new Set([...quoted, ...threads.flatMap((messages) => messages.find(isPrompt) ?? [])]);
  const words = new Set<string>();
  const scan = (text: string, isShown: boolean): void => {
    for (const secret of findByRules(text)) secrets.add(secret, secret.value.includes('…'));
    if (isShown) for (const word of text.match(LONG_WORD) ?? []) if (MAY_BE_TOKEN.test(word)) words.add(word);
  };
  const others = shown ? [...shown].filter((each) => typeof each === 'string') : listParameters(transcript);
  for (const text of new Set([...listNames(transcript), ...others])) scan(toPlain(text), true);
  /** The calls that name a .env file, and whether they print it. */
  const envCalls = new Map<string | undefined, boolean>();
  const printingCalls = new Set<string | undefined>();
  let followsEnv = false;
  for (const message of threads.flat()) {
    const isWhole = shown?.has(message) ?? true;
    message.parts.forEach((info, position) => {
      const { kind, id } = info;
      const isShown = isWhole || shown?.has(info) === true;
      const answersEnv = kind === 'result' ? envCalls.size > 0 && envCalls.has(id) : followsEnv && message.role === 'user';
      const isPrinted = kind === 'result' && printingCalls.size > 0 && printingCalls.delete(id);
      followsEnv = false;
      if (!isShown && !answersEnv && !isPrinted && !hasHint(info, 'secret')) return;
      const source = loadText(message, position);
      const text = toPlain(source);
      scan(text, isShown);
      if (kind === 'call' && PRINTS_SECRET.test(text)) printingCalls.add(id);
      if (isPrinted) for (const secret of findPrintedSecrets(commandResultOf(text).output)) secrets.add(secret);
      // The user may paste or attach the file, or print it with a command whose output is the next text.
      const namesEnv = ENV_FILE.test(text);
      const isEnvFile = ENV_FILE.test(info.file ?? '');
      if (namesEnv && kind === 'call') envCalls.set(id, isEnvFile || READS_FILE.test(text));
      else followsEnv = namesEnv && kind !== 'result' && message.role === 'user';
      const isWholeEnv = kind === 'call' ? isEnvFile : envCalls.get(id) === true;
      if (kind === 'result') envCalls.delete(id);
      for (const asWhole of isWholeEnv ? [true, false] : answersEnv || namesEnv ? [false] : [])
        for (const { secret, onlyInPlace } of findEnvValues(source, asWhole)) secrets.add(secret, onlyInPlace);
    });
  }
  if (words.size > 0)
    for (const secret of await (await import('./secretlint')).findByLibrary([...words].join('\n'))) secrets.add(secret);
  return secrets;
}

/** What the file says outside its messages. */
function listNames({ title, threads, warnings }: Transcript): string[] {
  const names = threads.flatMap(({ label, session }) => [label, session?.title]);
  return [title, ...names, ...warnings.map(({ message }) => message)].filter((name) => name !== undefined);
}

/** A request's own fields may hold a key, as for an MCP server. */
function listParameters({ threads }: Transcript): string[] {
  const prompts = threads.flatMap(({ requests, unmetered = [], head }) => [...requests, ...unmetered, head]);
  return [...new Set(prompts.map(({ setup }) => setup))].flatMap(({ settings, parameters }) =>
    Object.entries({ ...settings, ...parameters }).map(([name, json]) => `{"${name}":${json}}`),
  );
}

/** A call's arguments and some results are JSON, in which a line break or a quotation mark is escaped. */
function toPlain(text: string): string {
  const unescaped = /^\s*[[{]\s*["{]/.test(text)
    ? text.replace(/\\([\\"/ntr])/g, (_all, sign: string) => ESCAPES[sign] ?? sign)
    : text;
  // JSON may also stand inside a command or a line of a log.
  return withoutEscapes(unescaped).replace(/\\{1,7}"/g, '"');
}
