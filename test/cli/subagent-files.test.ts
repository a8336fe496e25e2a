import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../src/cli/run';
import type { Json } from '../support/histories';
import { home } from '../support/home';
import { edits, fails, runs, says, scriptedRun, uses } from '../support/scripted-run';

const PASSWORD = 'Zr8-hollow-Pine';

/** With ids as long as real ones, and the lines of a subagent between the second and third of its parent's. */
function save(main: (Json | Json[])[], own: (Json | Json[])[], timed = true): [string, string] {
  const folder = join(home.path, 's', 'subagents');
  const paths: [string, string] = [join(home.path, 's.jsonl'), join(folder, 'agent-a.jsonl')];
  const write = (path: string, steps: (Json | Json[])[], at: (line: number) => number): void => {
    let line = 0;
    const stamp = (): string => (timed ? `"timestamp":"${new Date(1e12 + at(line++)).toISOString()}",` : '');
    const text = scriptedRun(...steps).replace(/"timestamp":"[^"]+",/g, stamp);
    const marks = path === paths[1] ? '"isSidechain":true,"agentId":"a",' : '';
    writeFileSync(path, text.replaceAll('toolu_', 'toolu_0123456789').replaceAll('"sessionId"', `${marks}$&`));
  };
  mkdirSync(folder, { recursive: true });
  write(paths[0], main, (line) => 1000 * line);
  write(paths[1], own, (line) => 3000 + line);
  return paths;
}

const delegates = (report = 'ok'): Json[] => uses('Task', { prompt: 'Mend the uploader.' }, report);
const json = async (...args: string[]) => JSON.parse((await run([...args, '--json'], '0')).stdout);

describe('a session whose subagent has a file of its own', () => {
  home.forEachTest();

  it("has the subagent's moments and findings, each with its file and line", async () => {
    const [file, own] = save(
      [delegates(), says('All tests pass now.')],
      [runs('git reset --hard'), fails('npm test', '1 failing')],
    );
    const { moments, findings, toolCalls, failedCalls, subagents } = await json('inspect', file);
    const [lost, claim] = moments;
    assert.deepEqual([lost.kind, lost.subagentFile, lost.line, lost.thread], ['destructive', own, 2, 0]);
    assert.deepEqual([claim.kind, claim.subagentFile, claim.line], ['unverified', undefined, 4]);
    assert.deepEqual(new Set(claim.evidence.map((each: Json) => each.subagentFile)), new Set([own, undefined]));
    assert.deepEqual([findings.length, findings[0].subagentFile, findings[0].line], [1, own, 5]);
    assert.deepEqual([toolCalls, failedCalls, subagents], [1, 0, [{ file: own, requests: 2, toolCalls: 2 }]]);
    const { stdout } = await run(['inspect', file], '0');
    assert.match(stdout, /line 2 of agent-a\.jsonl [^]*Found in 3 tool calls/);
    assert.ok(stdout.includes(`show ${own} --line 2`));
  });

  for (const timed of [true, false])
    it(`combines their edits in order, ${timed ? 'by time' : 'by the call that started it'}, and counts a fork's copies once`, async () => {
      const first = edits('one', 'two');
      const [file, own] = save([first, delegates(), edits('three', 'four')], [first, edits('two', 'three')], timed);
      const [changed, ...others] = (await json('changes', file)).files;
      assert.deepEqual(
        changed.edits.map((edit: Json) => [edit.subagentFile, edit.line]),
        [
          [undefined, 2],
          [own, 4],
          [undefined, 6],
        ],
      );
      assert.deepEqual([changed.combined.lines, others], [['-one', '+four'], []]);
    });

  it('masks in every file what one of them shows to be a secret', async () => {
    const [file] = save(
      [delegates(`I logged in with ${PASSWORD}.`), edits('a', PASSWORD)],
      [runs('cat .env', `DB_PASSWORD=${PASSWORD}`), says('The needle.')],
    );
    const out = join(home.path, 'run.html');
    await run(['share', file, '--out', out], '0');
    const page = readFileSync(out, 'utf8');
    assert.match(page, /Subagent in agent-a\.jsonl[^]*The needle/);
    for (const text of [page, (await run(['show', file], '0')).stdout, (await run(['changes', file, '--diff'], '0')).stdout])
      assert.deepEqual([text.includes(PASSWORD), text.includes('[masked]')], [false, true]);
  });

  it("masks its parent's secrets in a subagent's file, which a search of the parent includes", async () => {
    const [file, own] = save([runs('cat .env', `DB_PASSWORD=${PASSWORD}`), delegates()], [says(`The needle is ${PASSWORD}.`)]);
    assert.equal((await run(['search', 'needle', file], '0')).stdout, `${own}:2: assistant: The needle is [masked].\n`);
    assert.match((await run(['show', own, '--line', '2'], '0')).stdout, /The needle is \[masked\]/);
  });

  it('says which file it could not read', async () => {
    const [file, own] = save([delegates()], []);
    writeFileSync(own, 'no transcript');
    for (const command of [['inspect'], ['changes'], ['share', '--out', join(home.path, 'run.md')]])
      assert.match((await json(...command, file)).warnings[0].message, /^agent-a\.jsonl: /);
  });
});
