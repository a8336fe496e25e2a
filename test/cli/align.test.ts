import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { run } from '../../src/cli/run';
import { letters, say } from '../core/alignment/support';

const [STORED, REPLAY] = ['examples/stored-history.json', 'examples/replay.json'];
const align = (...args: string[]) => run(['align', ...args], '0');

describe('align', () => {
  let folder: string;
  before(() => (folder = mkdtempSync(join(tmpdir(), 'align-'))));
  after(() => rmSync(folder, { recursive: true }));
  const saved = (name: string, content: string | Uint8Array | object[]): string => {
    writeFileSync(join(folder, name), Array.isArray(content) ? JSON.stringify(content) : content);
    return join(folder, name);
  };

  it('gives each shape its own answer for the examples', async () => {
    for (const [shape, expected] of [
      ['complete', [1, 5, [1, 9], ['match-not-at-start']]],
      ['Window', [9, 13, [1, 9], []]],
    ] as const) {
      const { status, stdout, stderr } = await align(STORED, REPLAY, '--shape', shape, '--json');
      const { matchAt, newFrom, occurrences, warnings } = JSON.parse(stdout);
      assert.deepEqual([status, stderr], [0, '']);
      assert.deepEqual([matchAt, newFrom, occurrences, warnings.map(({ code }: { code: string }) => code)], expected);
    }
  });

  it('prints both outcomes, the turns at risk and those in front', async () => {
    const { stdout } = await align(STORED, REPLAY, '--shape', 'complete');
    assert.match(stdout, /Complete: Matches #1–4.*\n.*writes #5–12 \(8 messages, about \d+ tokens\) again/);
    assert.match(stdout, /Window \(not chosen\): Matches #9–12.*\n.*loses #5–12/);
    assert.match(stdout, /At risk:\n +#5 +user +Leave it paused/);
    assert.match(stdout, /not in the store:\n +#0 +system/);
  });

  it('prints the closest match, without terminal escapes', async () => {
    const replay = saved('escape.json', [say('assistant', '\x1b]0;title\x07B'), ...letters('c')]);
    const { status, stdout } = await align(saved('one.json', letters('B')), replay, '--shape', 'window');
    assert.equal(status, 0);
    assert.match(stdout, /first differ in contents\[0\]\.text\.\n +stored +"B"\n +replay +"\\u001b\]0;title\\u0007B"/);
  });

  it('cuts long lists short', async () => {
    const replay = saved('many.json', letters(`b${'A'.repeat(100)}`));
    const { stdout } = await align(saved('one.json', letters('A')), replay, '--shape', 'window');
    assert.match(stdout, /#20 and 80 more\n[^]*\n {2}and 78 more\n/);
  });

  it('never guesses the shape', async () => {
    for (const [args, cause] of [
      [[STORED, REPLAY], /--shape is missing.*expected complete .* or window/],
      [[STORED, REPLAY, '--shape', 'all'], /unknown shape "all"/],
      [['-', '-', '--shape', 'window'], /only one file can be standard input/],
    ] as const) {
      const { status, stdout, stderr } = await align(...args);
      assert.deepEqual([status, stdout], [2, '']);
      assert.match(stderr, cause);
    }
  });

  it('reads UTF-16 and gzip', async () => {
    const stored = saved('stored.txt', Buffer.from(`\ufeff${readFileSync(STORED, 'utf8')}`, 'utf16le'));
    const { stdout } = await align(stored, saved('replay.gz', gzipSync(readFileSync(REPLAY))), '--shape', 'window', '--json');
    assert.equal(JSON.parse(stdout).matchAt, 9);
  });

  it('names the file that is at fault', async () => {
    const other = saved('other.json', '{"name":"x"}');
    for (const files of [
      [other, REPLAY],
      [STORED, other],
    ])
      assert.match((await align(...files, '--shape', 'window')).stderr, /other\.json, line 1: not a transcript/);
    const damaged = saved(
      'damaged.jsonl',
      `${JSON.stringify(say('assistant', 'a'))}\n{"role":\n${JSON.stringify(say('user', 'b'))}\n`,
    );
    assert.match((await align(damaged, REPLAY, '--shape', 'window')).stderr, /^warning: .*damaged\.jsonl: line 2/);
  });
});
