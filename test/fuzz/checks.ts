// What must hold for any input. Each check throws on a finding; a clear `InputError` is no finding.
import { PLANNERS, planWith } from '../../src/core/plan/planners/list';
import assert from 'node:assert/strict';
import { isUtf8 } from 'node:buffer';
import type { Random } from '../../bench/random';
import { type ByteSource, countLines, memorySource, toText } from '../../src/core/base/bytes/bytes';
import { buildTimeline } from '../../src/core/run/cost/timeline';
import { decodeKey, keyInText } from '../../src/core/stored/checkpoint/decode';
import { PromptScopeKey } from '../../src/core/stored/checkpoint/scope-key';
import { parsePlan } from '../../src/core/plan/steps/plan-text';
import { buildPlan, type Plan, planToJson, planToRust } from '../../src/core/plan/steps/step';
import { InputError } from '../../src/core/base/common/errors';
import { diffRuns } from '../../src/core/run/diff/diff';
import { runOf } from '../../src/core/run/diff/run';
import { applyPlan } from '../../src/core/analysis/apply';
import { TranscriptIndexer } from '../../src/core/read/formats/read';
import { parseScanned } from '../../src/core/base/json/locate';
import { RecordSplitter } from '../../src/core/base/json/records';
import { scanValue, skipBlank } from '../../src/core/base/json/scan';
import { isObject, tryParse } from '../../src/core/base/json/value';
import { measure, type Measured, TOKENIZERS } from '../../src/core/model/tokens/measure';
import type { Transcript } from '../../src/core/model/transcript/transcript';
import { WarningLog } from '../../src/core/base/common/warnings';
import { openAnalysis, type HistoryAnalysis } from '../../src/core/analysis/history-analysis';
import { openIndexer } from '../../src/io/open-indexer';
import { meaningOf, read } from '../core/formats/support';

function attempt<T>(work: () => T): T | InputError {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** The scanner accepts whatever `JSON.parse` does, and what it accepts can be parsed. False if it refused. */
export function checkScanner(bytes: Uint8Array): boolean {
  const start = skipBlank(bytes, 0, bytes.length);
  const end = scanValue(bytes, start, bytes.length);
  const strict = tryParse(toText(bytes));
  if (strict !== undefined) assert.equal(typeof end, 'number', 'valid JSON was refused');
  if (typeof end !== 'number') {
    assert.ok(end.at >= start && end.at <= bytes.length);
    return false;
  }
  const value = parseScanned(bytes.subarray(start, end));
  assert.notEqual(value, undefined, 'what was accepted cannot be parsed');
  if (strict !== undefined) assert.deepEqual(value, strict);
  return true;
}

/** Places are true, chunk borders change nothing, and no good line goes missing without a warning. */
export function checkSplitter(bytes: Uint8Array, chunkBytes: number): void {
  const split = (size?: number) => {
    const warnings = new WarningLog();
    const records: { offset: number; length: number; line: number }[] = [];
    new RecordSplitter(memorySource(bytes), warnings, ({ value, offset, length, line }) => {
      assert.deepEqual(parseScanned(bytes.subarray(offset, offset + length)), value);
      assert.equal(line, 1 + countLines(bytes, 0, offset));
      records.push({ offset, length, line });
    }).run({ chunkBytes: size });
    return { records, warnings: warnings.list() };
  };
  const whole = split();
  assert.deepEqual(split(chunkBytes), whole, 'the chunk size changes the result');
  if (whole.warnings.length > 0 || Buffer.from(bytes).includes('/*') || !isUtf8(bytes)) return;
  let offset = 0;
  for (const line of toText(bytes).split('\n')) {
    const start = offset + line.indexOf('{');
    const covered = whole.records.some((record) => record.offset <= start && start < record.offset + record.length);
    if (isObject(tryParse(line))) assert.ok(covered, `the line at byte ${offset} was dropped in silence`);
    offset += Buffer.byteLength(line) + 1;
  }
}

function outcomeOf(result: Transcript | InputError): unknown {
  if (result instanceof InputError) return result.message;
  return { meaning: meaningOf(result), warnings: result.warnings.map(({ message }) => message).sort() };
}

/** Following a file through each of these rows of sizes ends where reading it whole does. */
export function checkGrowth(bytes: Uint8Array, ...growths: (readonly number[])[]): void {
  const whole = outcomeOf(attempt(() => read(bytes)));
  for (const sizes of growths) {
    const source: ByteSource & { size: number } = { ...memorySource(bytes) };
    const indexer = new TranscriptIndexer(source);
    for (source.size of sizes) attempt(() => indexer.read());
    source.size = bytes.length;
    assert.deepEqual(outcomeOf(attempt(() => indexer.read())), whole, `grown through ${sizes}`);
  }
}

/** All that the product does with a file. False if the file was refused. */
export async function checkTranscript(bytes: Uint8Array, random: Random): Promise<boolean> {
  const indexer = await openIndexer(memorySource(bytes));
  const transcript = attempt(() => indexer.read());
  if (transcript instanceof InputError) return false;
  // This loads every message of every request, and no input error is excused there.
  meaningOf(transcript);
  const thread = random.below(transcript.threads.length);
  const analysis = await openAnalysis(transcript, { thread, tokenizer: random.chance(0.8) ? 'auto' : random.pick(TOKENIZERS) });
  checkSizes(analysis.measured);
  for (const request of analysis.thread.requests) checkSizes(await measure(request));
  checkFigures(buildTimeline(analysis.thread, analysis.prices));
  checkFigures(analysis.findings());
  const run = runOf(transcript, 'the file');
  assert.ok(diffRuns({ a: run, b: run }, analysis.prices).same, 'the file differs from itself');
  const { text, preview } = applyPlan(analysis, planFor(analysis, random), { marker: random.chance(0.3) });
  checkFigures(preview);
  assert.ok(typeof parseScanned(Buffer.from(text)) === 'object', 'the export is not JSON');
  if (transcript.warnings.length === 0) meaningOf(read(text));
  return true;
}

function planFor(analysis: HistoryAnalysis, random: Random): Plan {
  const { items, tokens } = analysis.measured;
  const some = (): number[] => items.flatMap(({ index }) => (random.chance(0.5) ? [index] : []));
  return random.pick<() => Plan>([
    ...PLANNERS.map(
      (planner) => () =>
        planWith(planner, analysis.planning({ keepRecent: random.below(3) }), 1 + random.below(tokens * 1.3)).plan,
    ),
    () => buildPlan({ snip: some(), limit: random.below(9), excerpt: some(), drop: random.below(items.length + 1) }),
  ])();
}

function checkSizes({ preamble, items, unlogged, tokens, measuredTokens }: Measured): void {
  const sizes = [...preamble, ...items].flatMap((item) => [...item.sizes, item.extra]);
  assert.ok(
    [...sizes, unlogged].every((size) => Number.isInteger(size) && size >= 0),
    'a size is no count',
  );
  assert.equal(
    sizes.reduce((total, size) => total + size, unlogged),
    tokens,
  );
  assert.ok(measuredTokens <= tokens, `${measuredTokens} of ${tokens} tokens are said to be measured`);
}

function checkFigures(result: unknown): void {
  JSON.stringify(result, (key, value: unknown) => {
    assert.ok(typeof value !== 'number' || Number.isFinite(value), `${key} is ${value}`);
    return value;
  });
}

/** False if the plan was refused. */
export function checkPlanText(text: string): boolean {
  const plan = attempt(() => parsePlan(text));
  if (plan instanceof InputError) return false;
  for (const written of [planToJson(plan), planToRust(plan)]) assert.deepEqual(parsePlan(written), plan);
  return true;
}

/** False if the text is no key. */
export function checkKeyText(text: string, offset: number): boolean {
  const key = PromptScopeKey.parse(text);
  assert.equal(decodeKey(text).key, text);
  if (key) assert.equal(PromptScopeKey.format(key), text);
  const found = keyInText(text, offset);
  if (found) assert.ok(text.startsWith(found.decoded.key, found.start));
  return key !== undefined;
}
