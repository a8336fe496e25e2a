import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Printed, run } from '../../src/cli/run';
import { body, type Json, MARK, toolLoop } from '../support/histories';
import { jsonLines, logged } from '../support/sessions';

describe('check, on a log that it cannot wholly judge', () => {
  let folder: string;
  before(() => (folder = mkdtempSync(join(tmpdir(), 'check-'))));
  after(() => rmSync(folder, { recursive: true }));

  function check(log: string, ...args: string[]): Promise<Printed> {
    writeFileSync(join(folder, 'log.jsonl'), log);
    return run(['check', join(folder, 'log.jsonl'), '--max-misses', '0', ...args], '0');
  }

  const request = (turns: number, system = 'Be brief.'): Json => body(toolLoop(Array(turns).fill(3000)), { system, ...MARK });
  const good = jsonLines([logged(request(1), [0, 3000]), logged(request(2), [3000, 3000])]);

  it('does not pass a cassette that is cut off anywhere in a call', async () => {
    const { request: sent, response } = logged(request(1), [0, 3000]);
    const call = [
      `- request:\n    body: '${JSON.stringify(sent)}'\n    method: POST\n`,
      '    uri: https://api.anthropic.com/v1/messages\n',
      `  response:\n    body:\n      string: '${JSON.stringify(response)}'\n`,
      '    status:\n      code: 200\n',
    ];
    const whole = `interactions:\n${call.join('')}`;
    assert.equal((await check(`${whole}version: 1\n`)).status, 0);
    for (const pieces of [1, 2, 3])
      assert.match((await check(whole + call.slice(0, pieces).join(''))).stdout, /^FAIL {2}.*some lines could not be read/m);
  });

  it('does not pass calls without usage, or lines that it could not read, unless it is told to', async () => {
    assert.match((await check(good)).stdout, /^Passed: 2 requests/);
    for (const rest of [jsonLines([{ request: request(3), response: { id: 'x' } }]), '{"request": nonsense}\n']) {
      const { status, stdout } = await check(good + rest);
      assert.deepEqual([status, stdout.split(':')[0]], [1, 'Could not judge']);
      assert.equal((await check(good + rest, '--allow-unjudged')).status, 0);
    }
  });

  it('passes a call that failed, as that was not paid for', async () => {
    const failed = { request: request(3), response: { type: 'error', error: { type: 'overloaded_error' } } };
    assert.equal((await check(good + jsonLines([failed]))).status, 0);
  });

  it('compares the prompts of a log without responses', async () => {
    const log = (system: string): string => jsonLines([{ request: request(1) }, { request: request(2, system) }]);
    assert.equal((await check(log('Be brief.'))).status, 1);
    assert.equal((await check(log('Be brief.'), '--allow-unjudged')).status, 0);
    assert.equal((await check(log('Be brief.'), '--allow-unjudged', '--min-hit-rate', '0.1')).status, 1);
    const { status, stdout } = await check(log('Be  brief.'), '--allow-unjudged');
    assert.equal(status, 1);
    assert.match(stdout, /Line 2, against line 1: System prompt changed[^]*before: Be·brief[^]*after: +Be··brief/);
  });
});
