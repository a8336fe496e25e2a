// What a tool call quotes: the text that the agent could hardly have written without seeing it.
import { isObject, tryParse } from '../../base/json/value';
import { hashText } from '../../base/text/hash';
import { runOf } from '../../base/text/pattern';
import type { Part } from '../transcript/message';

export const SHORTEST_NAME = 12;
const SHORTEST_LINE = 20;

export interface Quote {
  text: string;
  /** A line that an edit must match, or a name or path. */
  kind: 'line' | 'name';
}

const NAME = runOf('[\\w./-]', SHORTEST_NAME);
/** Also with backslashes and the letters of other scripts. Ranges are much quicker to match than Unicode's classes. */
const WIDE_NAME = runOf('[\\w./\\\\\\u00c0-\\u1fff\\u3040-\\ud7ff-]', SHORTEST_NAME);
const BEYOND_NAME = /[^\w./-]/;
/** A file's ending, or two separators that are no escapes such as `\n`. */
const WINDOWS_PATH = /[^\\]\.\w{1,8}$|\\[^\\nrt.][^\\]*\\[^\\nrt.]/;
const LOOKS_LIKE_CODE = /[_/.]|[a-z][A-Z]/;
/** The argument in which an edit tool takes the text to replace. */
const REPLACED_TEXT = /^(?:old_?(?:string|str|text|content)|search(?:_?(?:string|text))?)$/i;
/** Twice where a numbered result is read back from a file. */
const LINE_NUMBER = /^(?:(?: {0,8}\d{1,7}[\u2192\t])? {0,8}\d{1,7}[\u2192\t:|-]|[+-])/;
const HUNK_START = /^(?:@@|\*\*\* Update File: )/;
const SEARCH_START = /^[<-]{5,} SEARCH/;
const MAY_MATCH_LINES = /@@|Update File: | SEARCH/;

/** Lines first, since an edit fails without them. Each text comes once. */
export function findQuotes({ text }: Pick<Part, 'text'>): Quote[] {
  const values = stringsIn(text);
  const quotes = new Map<string, Quote>();
  for (const [key, value] of values)
    for (const whole of REPLACED_TEXT.test(key) ? value.split('\n') : matchedLines(value)) {
      const line = whole.trim();
      if (line.length >= SHORTEST_LINE) quotes.set(line, { text: line, kind: 'line' });
    }
  for (const [, value] of values)
    for (const name of namesIn(value)) if (!quotes.has(name)) quotes.set(name, { text: name, kind: 'name' });
  return [...quotes.values()];
}

/** The lines that an edit could quote, without the numbers that a tool or a patch puts in front of them. */
export function lineHashes(part: Pick<Part, 'kind' | 'text'>): number[] {
  return linesIn(readableText(part)).map(shortHash);
}

export function linesIn(text: string): string[] {
  const lines: string[] = [];
  for (const whole of text.split('\n')) {
    const line = whole.length < SHORTEST_LINE ? '' : whole.replace(LINE_NUMBER, '').trim();
    if (line.length >= SHORTEST_LINE) lines.push(line);
  }
  return lines;
}

/** Small enough for the engine to keep as an integer. */
export function shortHash(text: string): number {
  return hashText(text) & 0x3fffffff;
}

export function namesIn(text: string): string[] {
  const names: string[] = [];
  const add = (word: string): void => {
    const name = withoutFullStop(word);
    if (name.length >= SHORTEST_NAME && isName(name)) names.push(name);
  };
  for (const word of text.match(WIDE_NAME) ?? []) {
    add(word);
    // An escape, or prose in a script without spaces, may adjoin a plain name.
    if (BEYOND_NAME.test(word)) for (const plain of word.match(NAME) ?? []) add(plain);
  }
  return names;
}

function withoutFullStop(name: string): string {
  let end = name.length;
  while (name[end - 1] === '.') end--;
  return name.slice(0, end);
}

function isName(word: string): boolean {
  return (word.includes('\\') ? WINDOWS_PATH : LOOKS_LIKE_CODE).test(word) && /[a-z\u00c0-\ud7ff]/i.test(word);
}

/** A part's text as the model reads it. In JSON, quotation marks and line ends are escaped, which would hide a quoted line. */
export function readableText({ kind, text }: Pick<Part, 'kind' | 'text'>): string {
  if (kind !== 'call' && (kind !== 'result' || !text.includes('\\'))) return text;
  const values = stringsIn(text).map(([, value]) => value);
  // A result may itself be a JSON file, which an edit quotes as it is written.
  return (kind === 'result' && values[0] !== text ? [text, ...values] : values).join('\n');
}

/** Each string in a JSON text, with the key that it stands under. Any other text is one string. */
export function stringsIn(text: string): [key: string, value: string][] {
  const parsed = /^\s*[[{]/.test(text) ? tryParse(text) : undefined;
  const found: [string, string][] = [];
  const open: [string, unknown][] = [['', parsed ?? text]];
  for (const [key, value] of open) {
    if (typeof value === 'string') found.push([key, value]);
    else if (Array.isArray(value)) for (const member of value) open.push([key, member]);
    else if (isObject(value)) for (const entry of Object.entries(value)) open.push(entry);
  }
  return found;
}

/** The context and removed lines of a patch, and the search half of a search-and-replace block. */
function matchedLines(text: string): string[] {
  const matched: string[] = [];
  if (!MAY_MATCH_LINES.test(text)) return matched;
  let inside: 'hunk' | 'search' | undefined;
  const lines = text.split('\n');
  for (const [at, line] of lines.entries()) {
    // Only the line after it tells the next file's heading from a removed comment of SQL or Lua.
    const isHeading = line.startsWith('--- ') && lines[at + 1]?.startsWith('+++ ');
    if (inside === 'search' && !line.startsWith('=====')) matched.push(line);
    else if (HUNK_START.test(line)) inside = 'hunk';
    else if (SEARCH_START.test(line)) inside = 'search';
    else if (inside === 'hunk' && /^[ -]/.test(line) && !isHeading) matched.push(line.slice(1));
    else if (!/^(?:[+\\]|\r?$)/.test(line)) inside = undefined;
  }
  return matched;
}
