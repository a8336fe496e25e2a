import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { run } from '../../src/cli/run';
import { fixture, fixturePath } from '../core/checkpoint/support';

async function json(...args: string[]) {
  const { status, stdout, stderr } = await run([...args, '--json'], '0');
  assert.deepEqual([status, stderr], [0, '']);
  return JSON.parse(stdout);
}

describe('key', () => {
  it('decodes each key, and lists an unknown one', async () => {
    assert.deepEqual(await json('key', 'review_1_xsd_retry_2', 'what'), {
      keys: [
        { key: 'review_1_xsd_retry_2', phase: 'review', pass: 1, retry: { mode: 'xsd', count: 2 }, legacy: false },
        { key: 'what', phase: 'unknown' },
      ],
      warnings: [],
    });
  });

  it('prints a dimension to a line', async () => {
    const { stdout } = await run(['key', 'development_7_continuation_3_xsd_retry_2'], '0');
    assert.match(stdout, /Iteration: 7\n +Continuation: 3\n +Retry: XSD, 2\n +Recovery epoch: not recorded\n/);
  });
});

describe('keys', () => {
  let folder: string;
  before(() => (folder = mkdtempSync(join(tmpdir(), 'keys-'))));
  after(() => rmSync(folder, { recursive: true }));
  const saved = (name: string, content: string | Uint8Array): string => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };

  it('lists keys in pipeline order, with findings', async () => {
    const { version, recoveryEpoch, keys, findings } = await json('keys', fixturePath('v2-legacy-keys.json'));
    assert.deepEqual([version, recoveryEpoch], [2, 0]);
    assert.deepEqual(
      keys.slice(0, 3).map(({ key }: { key: string }) => key),
      ['planning_2', 'development_2', 'planning_10'],
    );
    assert.deepEqual(
      findings.map(({ code }: { code: string }) => code),
      ['legacy-key', 'legacy-key', 'unknown-key'],
    );
  });

  it('opens a file from a later release', async () => {
    const { version, keys, findings } = await json('keys', fixturePath('later-release-no-keys.json'));
    assert.deepEqual([version, keys, findings.length, findings[0].code], [null, [], 1, 'no-keys']);
  });

  it('prints where the run stood, and its failed steps', async () => {
    const { stdout } = await run(['keys', fixturePath('v3.json')], '0');
    assert.match(stdout, /^Version 3 · Review · iteration 2\/2 · pass 1\/2 · epoch 1 · 1 resume · 15 keys\n/);
    assert.match(stdout, /\nreview_1 .*the run stood here\n[^]*agent timed out\n\nNo findings\.\n$/);
  });

  it('reads UTF-16 and gzip under any name', async () => {
    const clean = await json('keys', fixturePath('v3.json'));
    assert.deepEqual(await json('keys', saved('out.txt', Buffer.from(`\ufeff${fixture('v3.json')}\r\n`, 'utf16le'))), clean);
    assert.deepEqual(await json('keys', saved('backup', gzipSync(fixture('v3.json')))), clean);
  });

  it('names the file, the place and the cause of bad input', async () => {
    const { status, stdout, stderr } = await run(['keys', saved('cut.json', '{"version":3,\n"phase":"Rev'), '--json'], '0');
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, /^transcript-lens: .*cut\.json, line 2, column 13: the file ends in the middle of the JSON.*\n$/);
    assert.match(
      (await run(['keys', saved('other.json', '{"a":1}')], '0')).stderr,
      /other\.json: this is no checkpoint; expected/,
    );
  });

  it('prints no terminal escape and no environment value', async () => {
    const history = { '\x1b]0;title\x07\x1b[2Jkey\nNo findings.': 'a' };
    const path = saved(
      'odd.json',
      JSON.stringify({ phase: '\x1b[31m', prompt_history: history, env_snapshot: { TOKEN: 'hunter2' } }),
    );
    for (const flags of [[], ['--json']]) {
      const { stdout } = await run(['keys', path, ...flags], '0');
      assert.match(stdout, /unknown-key/);
      for (const unwanted of ['\x1b', '\x07', '\nNo findings', 'hunter2']) assert.ok(!stdout.includes(unwanted), unwanted);
    }
  });
});
