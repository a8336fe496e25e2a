import assert from 'node:assert/strict';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { run } from '../../src/cli/run';
import { example } from '../support/histories';
import { home } from '../support/home';
import { jsonLines } from '../support/sessions';

const ID = '11111111-2222-4333-8444-555555555555';
const SESSIONS = {
  claude: [`.claude/projects/ferry/${ID}.jsonl`, 'session.transcript.jsonl'],
  codex: [`.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-${ID}.jsonl`, 'codex.transcript.jsonl'],
} as const;

function place(path: string, content: string | Uint8Array): string {
  const file = join(home.path, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

const textOf = (client: keyof typeof SESSIONS): string => readFileSync(example(SESSIONS[client][1]), 'utf8');
const session = (client: keyof typeof SESSIONS): string => place(SESSIONS[client][0], textOf(client));

async function json(...args: string[]) {
  const { status, stdout, stderr } = await run([...args, '--json'], '0');
  assert.notEqual(status, 2, stderr);
  return JSON.parse(stdout);
}

async function refuses(reason: RegExp, file: string, ...args: string[]): Promise<void> {
  const before = readdirSync(dirname(file));
  const { status, stderr } = await run(['resume', file, ...args], '0');
  assert.match(stderr, reason);
  assert.deepEqual([status, readdirSync(dirname(file))], [2, before]);
}

describe('resume', () => {
  home.forEachTest();

  for (const client of ['claude', 'codex'] as const) {
    it(`writes a private copy of a ${client} session, which opens with the previewed size and adds no cost`, async () => {
      const file = session(client);
      chmodSync(file, 0o600);
      const bill = await json('cost', home.path);
      const copy = await json('resume', file, '--budget', '70%');
      assert.equal(copy.command, `${client} ${client === 'claude' ? '--resume' : 'resume'} ${copy.sessionId}`);
      assert.deepEqual([dirname(copy.file), readFileSync(file, 'utf8')], [dirname(file), textOf(client)]);

      const { sessions } = await json('sessions', home.path);
      const titles = sessions.map(({ title }: { title: string }) => title).sort((a: string, b: string) => a.length - b.length);
      assert.match(copy.title, /^\[cut to [\d.]+k\] /);
      assert.deepEqual(titles, [copy.title.replace(/^.*?\] /, ''), copy.title]);
      assert.equal((await json('inspect', copy.file)).measuredTokens, 0);
      const { tokensBefore } = await json('preview', copy.file, '--plan', '[]');
      assert.ok(Math.abs(tokensBefore / copy.tokensAfter - 1) < 0.02, `${tokensBefore} and ${copy.tokensAfter}`);
      const after = await json('cost', home.path);
      assert.deepEqual([after.cost, after.requests, after.warnings], [bill.cost, bill.requests, bill.warnings]);

      const paths = [...readFileSync(copy.file, 'utf8').matchAll(/read the file (.*?) \]/g)].map(([, path]) =>
        JSON.parse(`"${path}"`),
      );
      assert.ok(paths.length > 0 && paths.every((path) => statSync(path).size > 0));
      if (process.platform !== 'win32')
        assert.deepEqual(
          [copy.file, paths[0], dirname(paths[0])].map((path) => statSync(path).mode & 0o777),
          [0o600, 0o600, 0o700],
        );
    });

    it(`gives a packed ${client} session a plain copy, and a copy of that one tag`, async () => {
      const packed = place(`${SESSIONS[client][0]}.gz`, gzipSync(textOf(client)));
      const copy = await json('resume', packed, '--budget', '85%');
      assert.ok(copy.file.endsWith(`${copy.sessionId}.jsonl`));
      const second = await json('resume', copy.file, '--budget', '85%');
      assert.equal(second.title.split('cut to').length, 2);
      assert.equal(readFileSync(second.file, 'utf8').split('"origin"').length, 2);
    });
  }

  it("prices the plan by the cache's real state, and a Codex copy as reading nothing", async () => {
    assert.equal((await json('resume', session('claude'), '--budget', '90%')).cachedTokensWithoutPlan, 0);
    const now = (client: keyof typeof SESSIONS): string =>
      place(SESSIONS[client][0], textOf(client).replace(/"timestamp":"[^"]+"/g, `"timestamp":"${new Date().toISOString()}"`));
    const [claude, codex] = [
      await json('resume', now('claude'), '--budget', '95%'),
      await json('resume', now('codex'), '--budget', '95%'),
    ];
    assert.deepEqual([claude.cachedTokens > 0, codex.cachedTokensWithoutPlan > 0, codex.cachedTokens], [true, true, 0]);
  });

  it('takes subagents and stored outputs along, without their usage', async () => {
    const file = session('claude');
    const common = { isSidechain: true, agentId: 'a1', sessionId: ID };
    const reply = {
      id: 'msg_a1',
      role: 'assistant',
      model: 'claude-sonnet-4-5',
      content: 'Found.',
      usage: { input_tokens: 900 },
    };
    const records = [
      { ...common, type: 'user', uuid: 's1', parentUuid: null, message: { role: 'user', content: 'Look.' } },
      { ...common, type: 'assistant', uuid: 's2', parentUuid: 's1', message: reply },
    ];
    place(`.claude/projects/ferry/${ID}/subagents/agent-a1.jsonl`, jsonLines(records));
    place(`.claude/projects/ferry/${ID}/tool-results/big.txt`, 'stored');
    const bill = await json('cost', home.path);
    const folder = (await json('resume', file, '--budget', '70%')).file.replace(/\.jsonl$/, '');
    assert.equal(readFileSync(join(folder, 'tool-results/big.txt'), 'utf8'), 'stored');
    assert.match(readFileSync(join(folder, 'subagents/agent-a1.jsonl'), 'utf8'), new RegExp(`${basename(folder)}[^]*Found`));
    const after = await json('cost', home.path);
    assert.deepEqual([after.cost, after.requests, after.warnings], [bill.cost, bill.requests, bill.warnings]);
    await refuses(/subagent/, join(folder, 'subagents/agent-a1.jsonl'), '--plan', '[]');
  });

  it("names a session outside the client's folder by its path, quoted for a shell", async () => {
    const { command, file } = await json('resume', place('my $(files)/run.jsonl', textOf('claude')), '--at', '3');
    assert.equal(command, `claude --resume '${file}' --add-dir '${file.replace(/\.jsonl$/, '')}'`);
    assert.ok(existsSync(file.replace(/\.jsonl$/, '')));
  });

  it('warns of a release that was not tried', async () => {
    const file = place(SESSIONS.claude[0], textOf('claude').replace(/"version":"[^"]+"/g, '"version":"2.1.1000"'));
    const { warnings } = await json('resume', file, '--budget', '70%');
    assert.match(
      warnings.find(({ code }: { code: string }) => code === 'untried-release').message,
      /2\.1\.1000.*2\.0\.76 to 2\.1\.328/,
    );
  });

  it('writes nothing that the client could not resume, or that was not asked for', async () => {
    await refuses(
      /Claude Code 3\.0\.0/,
      place('new/a.jsonl', textOf('claude').replace(/"version":"[^"]+"/g, '"version":"3.0.0"')),
      '--budget',
      '70%',
    );
    await refuses(/codex unarchive/, place('.codex/archived_sessions/a.jsonl', textOf('codex')), '--budget', '70%');
    await refuses(/use "apply"/, place('request.json', readFileSync(example('request.transcript.json'))), '--budget', '70%');
    const file = session('claude');
    const { plan } = await json('plan', file, '--budget', '90%');
    const [index] = plan.find((step: object) => 'Excerpt' in step).Excerpt.msg_idx;
    await refuses(/API would refuse/, file, '--plan', JSON.stringify([{ DropOldest: { count: index } }]));
    await refuses(/pinned/i, file, '--plan', JSON.stringify(plan), '--pin', String(index));
    await refuses(/--budget or --plan is missing/, file);
    await refuses(/not both/, file, '--budget', '1k', '--plan', '[]');
  });
});
