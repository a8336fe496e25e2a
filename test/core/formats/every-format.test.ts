// What must hold for each format, on the project's fixtures and on the real samples.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openAnalysis } from '../../../src/core/analysis/history-analysis';
import { buildOverview } from '../../../src/core/analysis/overview';
import { WarningLog } from '../../../src/core/base/common/warnings';
import { applyPlan } from '../../../src/core/analysis/apply';
import { FORMATS } from '../../../src/core/read/formats/list';
import { messageList } from '../../../src/core/read/formats/message-list';
import { openIndexer } from '../../../src/io/open-indexer';
import { requests } from '../../../src/core/read/formats/requests/format';
import { RecordSplitter } from '../../../src/core/base/json/records';
import { DEFAULT_PLANNER, plannerOf } from '../../../src/core/plan/planners/list';
import { memorySource } from '../../../src/core/base/bytes/bytes';
import type { Transcript } from '../../../src/core/model/transcript/transcript';
import { describeCorpus } from '../../support/corpus';
import { FIXTURE_FOLDER, FIXTURES } from './support';

/** The list tries these last, as they take whatever holds messages. */
const GENERAL = new Set([requests.id, messageList.id]);

async function open(bytes: Uint8Array): Promise<Transcript> {
  return (await openIndexer(memorySource(bytes))).read();
}

/** The other formats that would take the file, whichever of its records they saw first. */
function rivalsOf(bytes: Buffer, own: string): string[] {
  const rivals = new Set<string>();
  const others = FORMATS.filter(({ id }) => id !== own && !GENERAL.has(id));
  for (const format of others)
    if ('load' in format && format.recognisesText(bytes.toString('utf8', 0, 4096))) rivals.add(format.id);
  new RecordSplitter(memorySource(bytes), new WarningLog(), ({ value }) => {
    for (const format of others) if ('create' in format && format.recognises(value)) rivals.add(format.id);
  }).run();
  return [...rivals];
}

/** Cuts to 70% of the messages' tokens. The export must read back as the preview said, and be no less valid than the original. */
async function checkExport(transcript: Transcript): Promise<void> {
  const analysis = await openAnalysis(transcript, { tokenizer: 'chars4' });
  const { tokens, preambleTokens } = analysis.measured;
  const budget = Math.floor(preambleTokens + 0.7 * (tokens - preambleTokens));
  const { plan } = plannerOf(DEFAULT_PLANNER).plan(analysis.planning({ keepRecent: 1 }), budget);
  const { text, preview } = applyPlan(analysis, plan);
  const exported = await openAnalysis(await open(Buffer.from(text)), { tokenizer: 'chars4' });
  assert.deepEqual(exported.transcript.warnings, []);
  assert.notEqual(preview.validity, 'refused');
  // An export no longer shows that a provider with rules of its own has answered the history.
  const { valid, validityReason } = exported.preview([]);
  if (!validityReason?.endsWith('are not known')) assert.equal(valid, preview.valid);
  const excess = exported.measured.tokens / preview.tokensAfter - 1;
  // An export in another shape leaves out sealed reasoning.
  const mayShrink = analysis.measured.items.some(({ message }) => message.parts.some(({ opaque }) => opaque));
  assert.ok(excess <= 0.02 && (mayShrink || excess >= -0.02), `${exported.measured.tokens} tokens, not ${preview.tokensAfter}`);
  if (tokens - preambleTokens > 2000 && analysis.measured.items.length > 6)
    assert.ok(preview.tokensAfter <= budget, 'over budget');
}

describe('every format', () => {
  it('has its own id', () => assert.equal(new Set(FORMATS.map(({ id }) => id)).size, FORMATS.length));

  for (const name of FIXTURES) {
    it(`${name} is taken for no other format, and exports a plan that reads back`, async () => {
      const bytes = readFileSync(join(FIXTURE_FOLDER, name));
      const transcript = await open(bytes);
      assert.deepEqual(rivalsOf(bytes, transcript.format), []);
      if (transcript.warnings.length === 0) await checkExport(transcript);
    });
  }

  it('refuses a SQLite database by name, with the way out for each agent that keeps one', async () => {
    await assert.rejects(open(Buffer.from('SQLite format 3\0\x10\0')), /SQLite database.*for OpenCode, run "opencode export/);
  });
});

describeCorpus('real files of every format', (corpus) => {
  const answersIn = (name: string): Record<string, Record<string, unknown>> =>
    JSON.parse(readFileSync(corpus(`samples/${name}`), 'utf8'));

  for (const [name, { format }] of Object.entries(answersIn('EXPECTED.json')))
    it(`${name} is taken for no other format`, () =>
      assert.deepEqual(rivalsOf(readFileSync(corpus(`samples/${name}`)), String(format)), []));

  for (const [name, answer] of Object.entries(answersIn('EXPECTED-MORE.json'))) {
    const bytes = readFileSync(corpus(`samples/${name}`));

    it(`${name} gives its recorded answers, and is taken for no other format`, async () => {
      assertHolds(await buildOverview(await open(bytes), { tokenizer: 'chars4' }), answer, name);
      assert.deepEqual(rivalsOf(bytes, String(answer.format)), []);
    });

    it(`${name} exports a plan that reads back`, async () => checkExport(await open(bytes)));
  }
});

/** An answer leaves out what its file cannot give. */
function assertHolds(found: unknown, answer: unknown, path: string): void {
  if (typeof answer !== 'object' || answer === null) return assert.equal(found, answer, path);
  for (const [key, value] of Object.entries(answer))
    assertHolds((found as Record<string, unknown>)[key], value, `${path}.${key}`);
}
