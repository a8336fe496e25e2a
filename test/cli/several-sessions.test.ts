import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../src/cli/run';
import { fixture, jsonLines, recordsOf } from '../core/formats/support';
import { home } from '../support/home';

describe('a folder of logs', () => {
  home.forEachTest();
  const write = (name: string, text: string): string => (writeFileSync(join(home.path, name), text), join(home.path, name));
  const json = async (...args: string[]) => JSON.parse((await run([...args, '--json'], '0')).stdout);

  it('counts and lists each session of a file that holds several', async () => {
    const history = recordsOf('openhands-v0.json');
    const other = JSON.parse(JSON.stringify(history).replaceAll('"r1"', '"r2"'));
    const path = write(
      'output.jsonl',
      jsonLines([
        { instance_id: 'a', history },
        { instance_id: 'b', history: other },
      ]),
    );
    const { sessions, bySession } = await json('cost', home.path);
    assert.deepEqual(
      [sessions, bySession.map(({ name, thread, requests }) => [name, thread, requests])],
      [
        2,
        [
          [`${path}#a`, 0, 1],
          [`${path}#b`, 1, 1],
        ],
      ],
    );
    const listed = (await json('sessions', home.path)).sessions;
    assert.deepEqual(
      listed.map(({ title, thread, requests }) => [title, thread, requests]),
      [
        ['a', 0, 1],
        ['b', 1, 1],
      ],
    );
  });

  it('says which session a command took, unless it was told', async () => {
    const path = write('log.json', fixture('inspect.json'));
    assert.deepEqual(
      (await json('inspect', path)).sessions.map(({ thread }) => thread),
      [0, 2],
    );
    const codes = async (...more: string[]) => (await json('cache', path, ...more)).warnings.map(({ code }) => code);
    assert.deepEqual([await codes(), await codes('--thread', '2')], [['several-sessions'], []]);
  });

  it('shares one session of a file and no other, and lists its changes alone', async () => {
    const session = (id: string, file: string) => ({
      info: { id: `ses_${id}`, title: `About ${id}`, directory: `/work/${id}` },
      messages: [
        { info: { id: `${id}1`, role: 'user' }, parts: [{ type: 'text', text: `Mend the ${id}.` }] },
        {
          info: { id: `${id}2`, role: 'assistant' },
          parts: [
            {
              type: 'tool',
              callID: id,
              tool: 'write',
              state: { status: 'completed', input: { filePath: `/work/${id}/${file}`, content: 'x' }, output: 'ok' },
            },
          ],
        },
      ],
    });
    const [path, out] = [
      write('two.jsonl', jsonLines([session('ferry', 'a.ts'), session('payroll', 'b.ts')])),
      join(home.path, 'run.md'),
    ];
    await run(['share', path, '--out', out], '0');
    assert.match(readFileSync(out, 'utf8'), /^# About ferry\n[^]*1 tool call[^]*Mend the ferry/);
    assert.doesNotMatch(readFileSync(out, 'utf8'), /payroll|b\.ts/);
    const paths = async (...more: string[]) => (await json('changes', path, ...more)).files.map((file) => file.path);
    assert.deepEqual([await paths(), await paths('--thread', '1')], [['/work/ferry/a.ts', '/work/payroll/b.ts'], ['b.ts']]);
  });

  it('says of a database that it cannot read why it lists no session of it', async () => {
    const path = write('opencode.db', 'SQLite format 3\0 and nothing more');
    const { sessions, warnings } = await json('sessions', home.path);
    assert.deepEqual([sessions, warnings.map(({ message }) => message.startsWith(path))], [[], [true]]);
  });

  it('fails a search of one named file that cannot be read, also beside its folder', async () => {
    const path = write('a.jsonl', jsonLines([{ said: 'Hello' }]));
    for (const paths of [[path], [path, home.path]]) assert.equal((await run(['search', 'Hello', ...paths], '0')).status, 2);
  });

  it('names the logs that it could not read, and no other file', async () => {
    write('session.jsonl', fixture('qwen-code.jsonl'));
    write('package.json', '{"name":"uploader"}');
    const unknown = [write('a.jsonl', jsonLines([{ said: 'Hello' }, { said: 'Bye' }])), write('b.json', '{"turns":[]}')];
    const { unread } = await json('cost', home.path);
    assert.deepEqual(unread.map((why) => why.split(',')[0]).sort(), unknown);
  });

  it("warns of each message that it cannot read in a look-alike of Claude Code's log", async () => {
    const records = [{ content: 'Hello' }, { text: 'Hi' }, { blocks: ['More'] }].map((message, at) => ({
      type: at === 1 ? 'assistant' : 'user',
      uuid: `u${at}`,
      sessionId: 's',
      message,
    }));
    const { warnings } = await json('inspect', write('fork.jsonl', jsonLines(records)));
    assert.deepEqual(
      warnings.map(({ code, line }) => `${code} ${line}`),
      ['odd-message 2', 'odd-message 3'],
    );
  });

  it('points from a checkpoint of any release to its keys', async () => {
    const { status, stderr } = await run(['inspect', write('c.json', '{"phase":"Review","iteration":2,"version":4}')], '0');
    assert.deepEqual([status, /this is a checkpoint; list its keys with "keys"/.test(stderr)], [2, true]);
  });
});
