import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { createHost } from '../../src/io/transcript-host';
import { describeCorpus } from '../support/corpus';
import { home } from '../support/home';
import { edits, fails, runs, scriptedRun, uses } from '../support/scripted-run';
import { troubledRun } from '../support/troubled-run';
import { selectionWith, SETTINGS, shown } from './support';

describe('the review of a run', () => {
  home.forEachTest();

  it("includes a subagent's own file, at the call that started it", async () => {
    const path = join(home.path, 's.jsonl');
    writeFileSync(path, scriptedRun(uses('Task', { prompt: 'Mend the uploader.' })));
    mkdirSync(join(home.path, 's', 'subagents'), { recursive: true });
    writeFileSync(join(home.path, 's', 'subagents', 'agent-a.jsonl'), scriptedRun(fails('make', 'no'), runs('git reset --hard')));
    writeFileSync(join(home.path, 's', 'subagents', 'agent-b.jsonl'), 'no transcript');
    const host = createHost(() => undefined);
    await host.open({ file: { name: 's.jsonl', path }, settings: SETTINGS });
    await host.show(selectionWith());
    const { moments, findings, unread } = await host.review();
    assert.deepEqual(
      [...moments, ...findings].map(({ index, subagent }) => [index, subagent]),
      [3, 2].map((index) => [undefined, { file: 0, startedAt: 1, index }]),
    );
    assert.match(unread.join(), /^agent-b\.jsonl: /);

    const subagent = join(home.path, 's', 'subagents', 'agent-a.jsonl');
    writeFileSync(subagent, scriptedRun(runs('ls'), edits('tries = 1', 'tries = 3')));
    const { files, unseen } = await host.changedFiles();
    assert.deepEqual(
      files.map(({ path, edits: [edit] }) => [path, edit?.subagentFile, edit?.line]),
      [['a.ts', subagent, 4]],
    );
    assert.match(unseen, /1 subagent could not be read/);
    assert.deepEqual(await host.locateEdit({ path: 'a.ts', edit: 0 }), { file: 0, index: 3 });
    assert.equal(await host.subagentPath(0), subagent);
    assert.match((await host.share({ name: 's', format: 'md' })).text, /## Subagent in agent-a[^]*\+tries = 3/);
  });

  it('lists the changes of the session that is shown, in a file of several', async () => {
    const session = (id: string): string => {
      const state = { status: 'completed', input: { filePath: `/work/${id}.ts`, content: 'x' }, output: 'ok' };
      const parts = [{ type: 'tool', callID: id, tool: 'write', state }];
      return `${JSON.stringify({ info: { id: `ses_${id}`, directory: '/work' }, messages: [{ info: { id, role: 'assistant' }, parts }] })}\n`;
    };
    const { service } = await shown(session('a') + session('b'));
    for (const thread of [0, 0, 1, 0]) {
      await service.show(selectionWith({ history: { thread } }));
      assert.deepEqual(
        (await service.changedFiles()).files.map(({ path }) => path),
        [['a.ts', 'b.ts'][thread]],
      );
    }
  });

  it('leads from a changed file to its call and its combined diff', async () => {
    const { service } = await shown(troubledRun());
    assert.deepEqual(
      (await service.changedFiles()).files.map(({ path }) => path),
      ['src/send.ts'],
    );
    assert.equal((await service.locateEdit({ path: 'src/send.ts', edit: 0 }))?.index, 5);
    assert.match((await service.compareChanges('src/send.ts')).after, /tries = 3/);
  });
});

describeCorpus('the review of a real run with subagents and compactions', (corpus) => {
  it('has their findings, and a history for each moment', async () => {
    const { service } = await shown(gunzipSync(readFileSync(corpus('corpus/claude-code-31.jsonl.gz'))).toString());
    const { moments, findings } = await service.review();
    assert.deepEqual([findings.length, findings.filter(({ subagent }) => subagent).length], [31, 17]);
    assert.ok(moments.some(({ index }) => index === undefined));
    for (const moment of moments) assert.equal((await service.locateMoment(moment))?.history.thread, moment.thread);
  });
});
