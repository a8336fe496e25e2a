import { InputError } from '../../core/base/common/errors';
import { threadOf } from '../../core/model/conversations/select';
import type { Transcript } from '../../core/model/transcript/transcript';
import { type Entry, type EntryPlace, listEntries, loadEntry } from '../../core/share/entries';
import { clipText, formatDiff, labelEdit, labelEntry } from '../../core/share/words';
import type { Command } from '../command';
import { masked, SHOW_SECRETS } from '../masking';
import { withTranscript } from '../open-transcript';
import { count, type Options, text } from '../options';
import { lines, paragraphs } from '../terminal';

const AROUND = 3;
/** The last message may span some lines, or be followed by records that hold none. */
const LINES_AFTER_LAST = 100;
/** Of what the user and the model did not write themselves. */
const CLIPPED_LINES = 20;
const CLIPPED: readonly Entry['kind'][] = ['result', 'system', 'client'];

export const show: Command = {
  summary: 'Print the conversation as text, or the messages around a line of the file.',
  operands: ['FILE'],
  options: {
    line: { value: 'N', help: 'only what stands on this line, in full, and the messages around it' },
    around: { value: 'N', help: `with --line: how many texts, calls or results on each side (default ${AROUND})` },
    range: { value: 'A-B', help: 'only what stands on these lines of the file, in full' },
    full: { help: 'do not shorten long results' },
    thread: { value: 'N', help: '0 is the main thread; by default that one, or whichever holds the line' },
    ...SHOW_SECRETS,
  },
  async run({ operands: [path = '-'], options }) {
    const wanted = readWanted(options);
    return withTranscript(path, async (transcript, file) => {
      const { places, focus, note } = select(transcript, wanted);
      const loaded = { entries: places.map((place) => loadEntry(place, transcript.folder)), warnings: transcript.warnings };
      const { entries, warnings } = await masked(
        loaded,
        options,
        file,
        places.map(({ message }) => message),
      );
      const isWhole = (entry: Entry): boolean =>
        options.full === true || wanted.range !== undefined || entry.line === focus || !CLIPPED.includes(entry.kind);
      return {
        result: { entries },
        text: () => paragraphs(entries.map((entry) => print(entry, isWhole(entry), entry.line === focus))),
        warnings: [...warnings, ...(note ? [{ code: 'nearest-line', message: note }] : [])],
      };
    });
  },
};

interface Wanted {
  line?: number;
  range?: [from: number, to: number];
  around: number;
  thread?: number;
}

function readWanted(options: Options): Wanted {
  const [line, range] = [count(options, 'line', 1), text(options, 'range')];
  const wanted = { line, around: count(options, 'around') ?? AROUND, thread: count(options, 'thread') };
  if (range === undefined) return wanted;
  if (line !== undefined) throw new InputError('give either --line or --range, not both');
  const [from = NaN, to = NaN] =
    /^(\d+)[-–](\d*)$/
      .exec(range)
      ?.slice(1)
      .map((end) => (end === '' ? Infinity : Number(end))) ?? [];
  if (!(from <= to)) throw new InputError(`--range must be two lines in order, such as 120-180, but is "${range}"`);
  return { ...wanted, range: [from, to] };
}

/** A line is looked for in every thread, unless one is named. */
function select(
  transcript: Transcript,
  { line, range, around, thread }: Wanted,
): { places: EntryPlace[]; focus?: number; note?: string } {
  threadOf(transcript, thread);
  const numbers = thread === undefined && (line !== undefined || range) ? [...transcript.threads.keys()] : [thread ?? 0];
  const all = numbers.flatMap((number) => listEntries(transcript, number));
  const last = all.reduce((most, place) => Math.max(most, place.line), 0);
  if (range) {
    const places = all.filter((place) => place.line >= range[0] && place.line <= range[1]).sort((a, b) => a.line - b.line);
    if (places.length === 0) throw new InputError(`no message begins on those lines; the last one is on line ${last}`);
    return { places };
  }
  if (line === undefined || all.length === 0) return { places: all };
  if (line > last + LINES_AFTER_LAST)
    throw new InputError(`there is no message at line ${line}; the last one is on line ${last}`);
  // In a file with one JSON value over many lines, a line belongs to the message that begins before it.
  const before = all.reduce((most, place) => (place.line <= line ? Math.max(most, place.line) : most), 0);
  const focus = before || all.reduce((least, place) => Math.min(least, place.line), Infinity);
  const found = all.find((place) => place.line === focus);
  const own = all.filter((place) => place.thread === found?.thread);
  const [first, end] = [own.findIndex((place) => place.line === focus), own.findLastIndex((place) => place.line === focus)];
  const note = focus === line ? undefined : `no message begins on line ${line}, so the one on line ${focus} is shown`;
  return { places: own.slice(Math.max(0, first - around), end + around + 1), focus, note };
}

/** The text is indented, so that none of it can pass for a heading. */
function print(entry: Entry, whole: boolean, isFocus: boolean): string {
  const { line, thread, edits } = entry;
  const body = edits?.map((edit) => `${labelEdit(edit)}\n${formatDiff(edit.lines)}`).join('\n') ?? entry.text;
  const shown = whole ? body : clipText(body, CLIPPED_LINES, `; --line ${line} shows all`);
  const heading = lines([`${isFocus ? '=>' : '--'} line ${line}${thread > 0 ? `, thread ${thread}` : ''}: ${labelEntry(entry)}`]);
  return shown === '' ? heading : `${heading}\n${shown.replace(/^(?=.)/gm, '   ')}`;
}
