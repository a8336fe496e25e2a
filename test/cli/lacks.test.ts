import assert from 'node:assert/strict';
import { join } from 'node:path';
import { run } from '../../src/cli/run';
import { FIXTURE_FOLDER } from '../core/formats/support';

describe('a format without usage for each call', () => {
  const cases = [
    ['copilot-chat.jsonl', /Copilot Chat file does not record what its calls were billed/],
    ['copilot-cli.jsonl', /Copilot CLI file records usage only as totals/],
    ['cline-task.json', /records cache reads and writes as one figure/],
  ] as const;

  for (const [name, reason] of cases) {
    it(`is explained by cache, and fails check and backtest, for ${name}`, async () => {
      const path = join(FIXTURE_FOLDER, name);
      assert.match((await run(['cache', path], '0')).stdout, reason);
      for (const args of [
        ['check', path, '--max-misses', '0'],
        ['backtest', path, '--window', '1000'],
      ]) {
        const { status, stderr } = await run(args, '0');
        assert.notEqual(status, 0);
        assert.match(stderr, reason);
      }
    });
  }
});
