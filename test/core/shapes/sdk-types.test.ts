// Exports are compiled as literals of the providers' own request types.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type HistoryAnalysis, openAnalysis } from '../../../src/core/analysis/history-analysis';
import { asList, isObject, type JsonObject, valueAt } from '../../../src/core/base/json/value';
import { memorySource } from '../../../src/core/base/bytes/bytes';
import { openIndexer } from '../../../src/io/open-indexer';
import { describeCorpus } from '../../support/corpus';
import { example, samplesIn } from '../../support/histories';
import { FIXTURE_FOLDER } from '../formats/support';
import { exportsOf, markedMessages, searchingPlans } from './support';

/** By shape: the type of one message, and where an export has its list. */
const TYPES: Record<string, { type: string; keys: string[] }> = {
  anthropic: { type: "import('@anthropic-ai/sdk/resources/beta/messages/messages').BetaMessageParam", keys: ['messages'] },
  chat: { type: "import('openai/resources/chat/completions').ChatCompletionMessageParam", keys: ['messages'] },
  responses: { type: "import('openai/resources/responses/responses').ResponseInputItem", keys: ['input', 'messages'] },
  gemini: { type: "import('@google/genai').Content", keys: ['contents'] },
  bedrock: { type: "import('@aws-sdk/client-bedrock-runtime').Message", keys: ['messages'] },
};

/** Where real clients depart from the types, and the APIs let them. No export writes any of these fields. */
function tolerated(value: JsonObject): JsonObject {
  const rest = { ...value, reasoning_content: undefined };
  const isReply = value.type === 'message' && value.role === 'assistant';
  if (isReply) return { id: 'x', status: 'completed', ...rest };
  if (value.type === 'reasoning') return { id: 'x', ...rest, content: value.content ?? undefined };
  if (value.type === 'custom_tool_call') return { ...rest, status: undefined };
  return value.type === 'output_text' ? { annotations: [], ...rest } : rest;
}

/** Types see only a message's structure, so messages that differ in nothing else are compiled once. */
function skeleton(message: unknown): string {
  return JSON.stringify(message, (key, value: unknown) => {
    if (isObject(value)) return key === 'input' || key === 'args' ? {} : tolerated(value);
    return typeof value === 'string' && (/[^a-z_/\d]|.{50}/.test(value) || /id$/i.test(key)) && key !== 'type' ? 'x' : value;
  });
}

function declarations(analysis: HistoryAnalysis, documents: unknown[]): string[] {
  const known = TYPES[analysis.sized.shape.id];
  if (!known) return [];
  const listOf = (document: unknown): unknown =>
    Array.isArray(document) ? document : known.keys.map((key) => valueAt(document, [key])).find(Boolean);
  return documents.flatMap((document) =>
    asList(listOf(document)).map((message) => `${skeleton(message)} satisfies ${known.type}`),
  );
}

const ROOT = join(__dirname, '../../..');
const COMPILER = join(ROOT, 'node_modules/typescript-native/bin/tsc');
const OPTIONS = ['--ignoreConfig', '--noEmit', '--strict', '--skipLibCheck', '--lib', 'es2022', '--module', 'preserve'];

/** The declarations that do not compile, each with the compiler's reason. */
function typeErrors(lines: readonly string[]): Map<string, string> {
  // Inside the project, where the SDKs are found.
  mkdirSync(join(ROOT, '.cache'), { recursive: true });
  const cwd = mkdtempSync(join(ROOT, '.cache', 'sdk-types-'));
  writeFileSync(join(cwd, 'probe.ts'), lines.map((line) => `(${line});`).join('\n'));
  const { stdout } = spawnSync(process.execPath, [COMPILER, ...OPTIONS, 'probe.ts'], { cwd, encoding: 'utf8' });
  rmSync(cwd, { recursive: true });
  const errors = stdout.trim().split(/\n(?=\S)/);
  return new Map(errors.map((error) => [lines[Number(/^probe\.ts\((\d+)/.exec(error)?.[1]) - 1] ?? '', error]));
}

async function assertFit(paths: string[], withMarkers: boolean): Promise<void> {
  const lines = new Set<string>();
  for (const path of paths) {
    const analysis = await openAnalysis((await openIndexer(memorySource(readFileSync(path)))).read());
    const documents = [...exportsOf(analysis, searchingPlans(analysis, 3)), withMarkers ? markedMessages(analysis) : []];
    for (const line of declarations(analysis, documents)) lines.add(line);
  }
  // What an Excerpt once made of a shell's output shows that the compiler does look.
  const wrong = `{"type":"shell_call_output","call_id":"x","output":"x"} satisfies ${TYPES.responses?.type}`;
  const errors = typeErrors([...lines, wrong]);
  const isLooking = errors.delete(wrong);
  assert.deepEqual([...errors], []);
  assert.ok(isLooking && lines.size > 30);
}

describe("exports fit the providers' SDK types", () => {
  const fixtures = [
    'openai-chat.json',
    'openai-responses.json',
    'gemini.json',
    'bedrock.json',
    'claude-code-session.jsonl',
    'codex-session.jsonl',
  ];
  const cases = [
    'shell-output',
    'computer-output',
    'patch-marker',
    'mid-system',
    'server-compaction',
    'drop-caller',
    'drop-converse',
  ];
  const examples = ['session.transcript.jsonl', 'codex.transcript.jsonl', 'request.transcript.json'];

  it('for the fixtures, also with a marker on each message that takes one', () =>
    assertFit(
      [
        ...[...fixtures, ...cases.map((name) => `../cases/${name}.json`)].map((name) => join(FIXTURE_FOLDER, name)),
        ...examples.map(example),
      ],
      true,
    ));
});

describeCorpus("exports of real files fit the providers' SDK types", (corpus) => {
  const folders = [
    ...['claude-code', 'claude-stream', 'codex', 'request-log', 'anthropic', 'openai', 'gemini', 'bedrock', 'traps'],
    ...['atif', 'cline', 'copilot-chat', 'copilot-cli', 'gemini-cli', 'opencode', 'pi', 'har', 'cassette', 'otel'],
  ];
  it('for every sample', () => assertFit(samplesIn(corpus, ...folders).map(corpus), false));
});
