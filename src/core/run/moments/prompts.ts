// Tells the user's own words from what was pasted into a prompt.
import { keepEnds } from './exchanges';

export interface Prompt {
  /** The user's own, without code and quotations. */
  sentences: Sentence[];
  /** Their length, in characters. */
  saidChars: number;
  /** It holds the output of a program. */
  hasOutput: boolean;
  /** The first pasted line that reports an error. */
  error?: string;
  /** A reviewer's remarks, whose wording is not the user's. */
  review?: 'serious' | 'minor';
}

export interface Sentence {
  text: string;
  /** In lower case, and with "n't" written as "not". */
  words: string;
}

/** People write before and after what they paste. */
const EDGE_CHARS = 2000;
const SAID_CHARS = 600;
const LINE_CHARS = 1000;
/** A plan, a template, a command for the client, or a message from a program. */
const NOT_SPOKEN = /^(?:\/[\w:-]+(?:\s|$)|<(?!pasted|image)[\w-]+[ >])|^#+ \w/;
const HEADING = /^#{1,4} \w/m;
const REVIEW = /\b(?:critical|high|medium|low) severity\b|(?:^|\b\d\.)\W{0,4}(?:critical|high|medium|low)\W{0,2}:|\[P[0-3]\]/i;
const SERIOUS_REMARK = /\b(?:critical|high|medium)\b|\[P[0-2]\]/i;
const ERROR_LINE = new RegExp(
  [
    /^\W{0,6}(?:(?:uncaught |unhandled )?[\w.]{0,40}(?:error|exception)(?:\[\w+\])?: |fatal: |panic: |traceback \(most)/,
    /^\W{0,6}(?:npm (?:ERR!|error)|unknown (?:command|flag|option)|exit (?:status|code):? [1-9]|segmentation fault)/,
    /command not found|no such file or directory|permission denied|: \*\*\* |panicked at|(?:with|exit) code [1-9]|: (?:failed|unable) to /,
    // How compilers and linters name a place in the source, and how CI marks an error.
    /\.\w{1,6}:\d+:\d+:? +\S|\.\w{1,6}:\d+: (?:error|warning)|\berror TS\d|##\[error\]|^\s{0,20}\d+:\d+ +(?:error|warning) /,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
const ERROR_MARK = /^\W{0,6}(?:FAIL(?:ED)?\b|[✗✘✖×] )|\bERROR\b|\b[1-9]\d* fail(?:ed|ing)\b/;
/** A shell's prompt, a rule, a tree, a log's stamp, or indented code. */
const OUTPUT_LINE = /^(?:\s{4}|\t|\s{0,3}(?:[$❯➜>+|[{}─-╿⎿⏺✓]|[=-]{3}|\d[\d:/-]{7}))/;
const WORD = /^[("'“*_]*\p{L}[\p{L}'’-]*[)"'”*_.,:;!?…]*$/u;
const QUOTED = /`[^`]*`|"[^"]*"|“[^”]*”|https?:\S+|\[Image[^\]]*\]/g;

/** Nothing if a person did not write it for this occasion. */
export function readPrompt(typed: string): Prompt | undefined {
  const start = typed.slice(0, SAID_CHARS / 2);
  if (REVIEW.test(start))
    return { sentences: [], saidChars: 0, hasOutput: false, review: SERIOUS_REMARK.test(start) ? 'serious' : 'minor' };
  if (!typed || NOT_SPOKEN.test(start) || HEADING.test(start)) return undefined;
  const edges = keepEnds(typed, EDGE_CHARS);
  const [said, pasted]: [string[], string[]] = [[], []];
  let inFence = false;
  for (const whole of edges.split('\n')) {
    const line = whole.slice(0, LINE_CHARS);
    const fences = line.split('```').length - 1;
    if (fences % 2 === 1) inFence = !inFence;
    if (!line.trim()) continue;
    (!inFence && isSpoken(line) ? said : pasted).push(line);
  }
  // In the middle of an output, a line of plain words is part of it.
  const spoken = pasted.length > 2 && said.length > 2 ? keepEdges(said, edges) : said;
  const text = spoken.join('\n');
  return {
    sentences: splitSentences(text.slice(0, SAID_CHARS)),
    saidChars: text.length,
    hasOutput: pasted.length > 1,
    error: pasted.find(isError),
  };
}

function isError(line: string): boolean {
  return ERROR_LINE.test(line) || ERROR_MARK.test(line);
}

function isSpoken(line: string): boolean {
  if (OUTPUT_LINE.test(line) || isError(line.slice(0, 40))) return false;
  const tokens = line.replace(QUOTED, 'it').trim().split(/\s+/);
  return tokens.filter((token) => WORD.test(token)).length >= tokens.length * 0.6;
}

/** The lines that stand before all that was pasted, and the last one. */
function keepEdges(said: readonly string[], text: string): string[] {
  const lines = text.split('\n').filter((line) => line.trim());
  return said.filter((line, at) => line === lines[at] || (at === said.length - 1 && line === lines.at(-1)));
}

function splitSentences(text: string): Sentence[] {
  return text
    .split(/(?<=[.!?])(?<!^\d\.)\s+|\n/m)
    .filter((sentence) => /\S/.test(sentence))
    .map((sentence) => ({ text: sentence, words: toWords(sentence) }));
}

function toWords(sentence: string): string {
  return sentence
    .replace(QUOTED, 'X')
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/\b(?:can'?t|cannot)\b/g, 'can not')
    .replace(/\bwon'?t\b/g, 'will not')
    .replace(/\b(do|does|did|is|are|was|were|has|have|had|should|would|could)n'?t\b/g, '$1 not')
    .replace(/\b(it|that|there|what)'s\b|\b(that|what)s\b/g, '$1$2 is')
    .replace(/\b(you|we|they)'re\b/g, '$1 are')
    .replace(/\bi'?m\b/g, 'i am')
    .replace(/(?<![\w-])u\b/g, 'you')
    .replace(/^[\W\d]+|[*_]/g, '');
}
