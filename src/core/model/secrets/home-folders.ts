// A home folder is named after its owner.
import { escapePattern } from '../../base/text/pattern';

const SLASH = '(?:[/\\\\]{1,4}|%2F|%5C)';
/** What may stand before the folder of homes: nothing, a drive, or where some systems mount it. */
const ROOT = '(?:^|[^\\w.]|\\\\[nt]|%[23][\\dA-F]|/[a-z]|/var|/usr|/export|/data|/mnt|/nfs|Volumes/Data|wsl\\S{1,40})';
const LETTER = '[\\p{L}\\p{N}_]';
const WORD = `${LETTER}(?:(?:[\\p{L}\\p{N}_.@-]|'(?=\\p{Lu})|%40|%[C-F89AB][\\dA-F]){0,100}${LETTER})?`;
const NO_PERSON = '(?!Shared\\b|Public\\b)';
/** On Windows a name may have spaces. */
const IN_PATH = new RegExp(
  `(?<=(?::|%3A)${SLASH}[Uu]sers${SLASH})${NO_PERSON}${WORD}(?:(?: |%20)${WORD}){0,2}(?=\\\\(?![nt"]\\b)|/|%2F|%5C)|` +
    `(?<=(?:${ROOT}${SLASH}(?:Users|home)|:${SLASH}users)${SLASH})${NO_PERSON}${WORD}`,
  'gu',
);
/** Some agents name a folder after a path, with dashes for all its signs. An option such as "--home-dir" is none. */
const IN_DASHED_PATH = /(?<=(?:(?:^|[\s"'`])-|[/\\]--?|\b[A-Za-z]--)(?:Users|home)-)[A-Za-z\d]{1,100}/g;
/** The folder in which the agent worked is surely a path, so its homes may lie anywhere. */
const IN_OWN_FOLDER = /(?<=[/\\](?:Users|home)[/\\])[^/\\]{1,100}/;
/** These names are also plain words, so they are replaced only in paths. */
const PLAIN_WORD =
  /^(?:.{1,3}|user|users|home|test|admin|root|runner|ubuntu|node|code|coder|work|data|guest|vscode|agent|example|developer|claude|build|demo|owner|mark|will|page|index|shared|public)$/i;
const USER_MASK = 'USER';

/**
 * Replaces the name of every home folder in a path. That of the session, which is in `folder` or else the first in `texts`, is
 * replaced wherever it stands. Nothing if there is no home folder.
 */
export function createHomeMasker(folder: string | undefined, texts: readonly string[]): ((text: string) => string) | undefined {
  const paths = [folder ?? '', ...texts].filter((text) => /home|users/i.test(text));
  const inOwn = (folder?.match(IN_PATH) ?? folder?.match(IN_OWN_FOLDER))?.slice(0, 1) ?? [];
  const [own, ...others] = new Set([
    ...inOwn,
    ...[IN_PATH, IN_DASHED_PATH].flatMap((pattern) => paths.flatMap((text) => text.match(pattern) ?? [])),
  ]);
  if (own === undefined) return undefined;
  const afterHome = `(?<=(?:Users|home)(?:-|${SLASH}))`;
  const anywhere = '(?:(?<![\\p{L}\\p{N}])|(?<=\\\\[nt]|%2F|%5C))';
  const known = [
    (PLAIN_WORD.test(own) ? afterHome : anywhere) + listSpellings([own, own.replace(/@.*/, '')]),
    ...(others.length > 0 ? [`(?<=-(?:Users|home)-)${listSpellings(others)}`] : []),
  ];
  const pattern = new RegExp(`(?:${known.join('|')})(?![\\p{L}\\p{N}])`, 'giu');
  return (text) => text.replace(IN_PATH, USER_MASK).replace(pattern, USER_MASK).replace(IN_DASHED_PATH, USER_MASK);
}

function listSpellings(names: readonly string[]): string {
  const spellings = names.flatMap((name) => [
    name,
    name.replace(/[^A-Za-z\d]/g, '-'),
    encodeURIComponent(name.replace(/\p{Cs}/gu, '')),
  ]);
  return `(?:${[...new Set(spellings)]
    .sort((a, b) => b.length - a.length)
    .map(escapePattern)
    .join('|')})`;
}
