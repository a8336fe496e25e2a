// Small histories whose sizes are round numbers, for the tests of plans and of the cache model.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { memorySource, toBytes } from '../../src/core/base/bytes/bytes';
import { resultOf } from '../../src/core/plan/steps/execute';
import type { Plan } from '../../src/core/plan/steps/step';
import { readTranscript } from '../../src/core/read/formats/read';
import type { Transcript } from '../../src/core/model/transcript/transcript';
import { openAnalysis, type HistoryAnalysis, type AnalysisOptions } from '../../src/core/analysis/history-analysis';

export type Json = Record<string, unknown>;

export const SONNET = 'claude-sonnet-4-6';
export const MARK = { cache_control: { type: 'ephemeral' } };

export function transcriptOf(input: unknown): Transcript {
  const bytes = input instanceof Uint8Array ? input : toBytes(typeof input === 'string' ? input : JSON.stringify(input));
  return readTranscript(memorySource(bytes));
}

/** Counted as characters ÷ 4, so that `filler` has exactly its size. */
export function open(input: unknown, options: AnalysisOptions = {}): Promise<HistoryAnalysis> {
  return openAnalysis(transcriptOf(input), { tokenizer: 'chars4', ...options });
}

export function openFile(path: string, options: AnalysisOptions = {}): Promise<HistoryAnalysis> {
  return openAnalysis(transcriptOf(readFileSync(path)), options);
}

export const example = (name: string): string => join(__dirname, '..', '..', 'examples', name);

/** The names, from the corpus folder, of the samples in the given folders. */
export function samplesIn(corpus: (path: string) => string, ...folders: string[]): string[] {
  const names = folders.flatMap((folder) => readdirSync(corpus(`samples/${folder}`)).map((name) => `samples/${folder}/${name}`));
  assert.ok(names.length > 0);
  return names;
}

export const filler = (tokens: number, word = 'abc '): string => word.repeat(tokens);
export const text = (tokens: number, more: Json = {}): Json => ({ type: 'text', text: filler(tokens), ...more });
export const thinking = (tokens: number): Json => ({ type: 'thinking', thinking: filler(tokens), signature: 'signed' });
/** One token of arguments. */
export const call = (id: string, name = 'read'): Json => ({ type: 'tool_use', id, name, input: {} });

export function result(id: string, content: number | string | Json[], more: Json = {}): Json {
  return { type: 'tool_result', tool_use_id: id, content: typeof content === 'number' ? filler(content) : content, ...more };
}

export const user = (...content: Json[]): Json => ({ role: 'user', content });
export const assistant = (...content: Json[]): Json => ({ role: 'assistant', content });

/** A prompt of 10 tokens, then a call and its result for each size: the results stand at 2, 4, 6 and so on. */
export function toolLoop(sizes: number[]): Json[] {
  return [user(text(10)), ...sizes.flatMap((size, at) => [assistant(call(`c${at}`)), user(result(`c${at}`, size))])];
}

export function body(messages: Json[], more: Json = {}): Json {
  return { model: SONNET, max_tokens: 1024, messages, ...more };
}

export const excerpt = (...msg_idx: number[]): Plan[number] => ({ Excerpt: { msg_idx } });
export const snip = (per_msg_limit: number, ...msg_idx: number[]): Plan[number] => ({ Snip: { msg_idx, per_msg_limit } });
export const drop = (count: number): Plan[number] => ({ DropOldest: { count } });

/** The text of each part of each message that a plan leaves. */
export function textsAfter(analysis: HistoryAnalysis, plan: Plan): string[][] {
  return resultOf(analysis.execute(plan)).map((item) => analysis.sized.rewriter.partsOf(item).map((part) => part.text));
}

export function assertNear(actual: number | null | undefined, expected: number, tolerance = 1e-9): void {
  assert.ok(Math.abs((actual ?? NaN) - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}
