// Texts for the editor's own documents and diffs.
import { toText } from '../../core/bytes';
import { resultOf } from '../../core/compaction/execute';
import { InputError } from '../../core/errors';
import { firstDifferingLine, promptText } from '../../core/export/prompt-text';
import { sumBy } from '../../core/numbers';
import { placeInSource, type SourcePlace } from '../../core/source-place';
import type { Item } from '../../core/tokens/item';
import { loadParts } from '../../core/transcript/body';
import type { Workbench } from '../../core/workbench';
import { itemAt, type Stage } from './stage';

export interface Comparison {
  before: string;
  after: string;
  /** The first line (from 0) that differs. */
  line: number;
}

/** The editor opens no larger document for an extension. */
const MOST_CHARACTERS = 40_000_000;

export function planComparison({ workbench, run }: Stage): Comparison {
  return compare(textOf(workbench), textOf(workbench, resultOf(run)));
}

export function requestComparison(before: Workbench, after: Workbench): Comparison {
  return compare(textOf(before), textOf(after));
}

export function placeOf(workbench: Workbench, index: number): SourcePlace {
  return placeInSource(workbench.measured.source, existing(workbench, index).message.sources[0] ?? { offset: 0, line: 1 });
}

/** A message's own JSON, as it stands in the file. */
export function recordsOf(workbench: Workbench, index: number): string {
  const { source } = workbench.measured;
  const { message } = existing(workbench, index);
  checkSize(sumBy(message.sources, ({ length }) => length));
  // Throws if the file no longer holds the message there.
  loadParts(source, message);
  return message.sources.map(({ offset, length }) => `${toText(source.read(offset, length))}\n`).join('');
}

export function messageText(workbench: Workbench, index: number): string {
  const texts = workbench.context.rewriter.partsOf(existing(workbench, index)).map(({ text }) => text);
  checkSize(sumBy(texts, ({ length }) => length));
  return texts.join('\n\n');
}

function existing(workbench: Workbench, index: number): Item {
  const item = itemAt(workbench, index);
  if (!item) throw new InputError(`there is no message ${index}`);
  return item;
}

function textOf({ measured, context }: Workbench, items: readonly Item[] = measured.items): string {
  checkSize(sumBy(items, ({ message }) => sumBy(message.parts, ({ chars }) => chars)));
  return promptText(measured.history.prompt, measured.preamble, items, context.rewriter);
}

function checkSize(characters: number): void {
  if (characters > MOST_CHARACTERS) throw new InputError('this is more text than the editor can open as a document');
}

function compare(before: string, after: string): Comparison {
  return { before, after, line: firstDifferingLine(before, after) };
}
