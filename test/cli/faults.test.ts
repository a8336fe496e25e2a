import assert from 'node:assert/strict';
import { spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { run } from '../../src/cli/run';
import { workerHeapMb } from '../../src/io/worker-client';
import { scratchFolder } from '../io/support';
import { bundleCommand } from '../support/command';
import { example } from '../support/histories';
import { Session } from '../support/sessions';

const SESSION = example('session.transcript.jsonl');
const PLAN = example('session.transcript.plan.json');
const HELLO = '{"role":"user","content":"Hello"}\n';

describe('the command line under faults', () => {
  const at = scratchFolder();
  const inShell = (script: string): SpawnSyncReturns<string> =>
    spawnSync('sh', ['-c', script], {
      cwd: at(),
      encoding: 'utf8',
      env: { ...process.env, NODE: process.execPath, CLI: bundleCommand(), SESSION, PLAN },
    });
  const onLinux = process.platform === 'linux' && existsSync('/dev/full') ? it : it.skip;

  it('gives the totals of an export before it writes one that holds unsent text', async () => {
    const [log, out] = [join(at(), 'shrunk.jsonl'), join(at(), 'shrunk.json')];
    writeFileSync(log, String(new Session().ask().repeat(8, 9000).work(500, { prompt: 60_000, read: 12_000 })));
    let early = '';
    const { status, stderr } = await run(['apply', log, '--plan', '[]', '--out', out], '', async (text) => {
      if (!existsSync(out)) early += text;
    });
    assert.match(early, /^warning: .*An export holds all the messages' text: about [\d,]+ tokens/);
    assert.deepEqual([status, existsSync(out), stderr.includes('An export')], [0, true, false]);
  });

  onLinux('fails when standard output takes nothing, or only a part', () => {
    const full = inShell('"$NODE" "$CLI" inspect "$SESSION" --json > /dev/full');
    assert.deepEqual(
      [full.status, full.stderr],
      [2, 'transcript-lens: standard output: the result was not written in full: the disk is full\n'],
    );
    const part = inShell('ulimit -f 1; "$NODE" "$CLI" cache "$SESSION" --json > out.json');
    assert.deepEqual([part.status, readFileSync(at('out.json')).length > 0], [2, true]);
  });

  onLinux('is content with a reader that stops early', () => {
    const { stderr } = inShell('{ "$NODE" "$CLI" cache "$SESSION" --json; echo "status $?" >&2; } | true');
    assert.equal(stderr, 'status 0\n');
  });

  onLinux('leaves no temporary file when it is interrupted while it writes', () => {
    const interrupt =
      "const fs = require('fs'), { fsyncSync } = fs; fs.fsyncSync = (fd) => (process.kill(process.pid, 'SIGINT'), fsyncSync(fd));";
    writeFileSync(at('interrupt.cjs'), interrupt);
    const { signal } = inShell('exec "$NODE" -r ./interrupt.cjs "$CLI" apply "$SESSION" --plan "$PLAN" --out out.json');
    assert.deepEqual([signal, readdirSync(at()).sort()], ['SIGINT', ['interrupt.cjs', 'out.json']]);
    assert.ok(JSON.parse(readFileSync(at('out.json'), 'utf8')).messages.length > 0);
  });

  onLinux('names a temporary folder that is missing', () => {
    writeFileSync(at('long.jsonl.gz'), gzipSync(HELLO.repeat(600_000), { level: 1 }));
    const { status, stderr } = inShell('TMPDIR=absent "$NODE" "$CLI" inspect long.jsonl.gz');
    assert.equal(status, 2);
    assert.match(
      stderr,
      /long\.jsonl\.gz: it needs a temporary copy, which cannot be written in absent \(no such file or folder\)/,
    );
  });

  onLinux('stops with a message before Node runs out of heap', () => {
    writeFileSync(at('many.jsonl'), HELLO.repeat(600_000));
    const { status, stderr } = inShell('"$NODE" --max-old-space-size=64 "$CLI" inspect many.jsonl');
    assert.equal(status, 2);
    assert.match(stderr, /many\.jsonl: its index needs more than .* NODE_OPTIONS/);
  });

  it('never replaces the plan, even with --force', async () => {
    copyFileSync(PLAN, at('plan.json'));
    for (const command of ['apply', 'report']) {
      const { status, stderr } = await run(
        [command, SESSION, '--plan', at('plan.json'), '--out', at('plan.json'), '--force'],
        '0',
      );
      assert.deepEqual([status, /this is the plan/.test(stderr)], [2, true]);
    }
    assert.deepEqual(readFileSync(at('plan.json')), readFileSync(PLAN));
  });
});

describe("a worker's heap limit", () => {
  it("stays well below Electron's own", () => {
    assert.deepEqual(
      [workerHeapMb(4096, { electron: '37' }), workerHeapMb(512, { electron: '37' }), workerHeapMb(4096, {})],
      [2048, 512, 4096],
    );
  });
});
