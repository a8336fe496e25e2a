import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { describeSession, findSessions } from '../../src/io/sessions';
import { example } from '../service/support';
import { session, sessionLine } from '../support/bodies';

describe('finding sessions', () => {
  let home: string;
  beforeEach(() => (home = mkdtempSync(join(tmpdir(), 'home-'))));
  afterEach(() => rmSync(home, { recursive: true, force: true }));

  function write(path: string, content: string, modified = 1000): string {
    const file = join(home, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    utimesSync(file, modified, modified);
    return file;
  }
  const inFolder = (cwd: string): string => sessionLine(0, 'Hello', { cwd });
  const found = (env = {}, folders: string[] = []) =>
    findSessions({ home, env, folders }).projects.map(({ folder, sessions }) => [
      folder,
      ...sessions.map(({ path }) => basename(path)),
    ]);

  it('groups both tools by working folder, newest first, and leaves subagents and empty files out', () => {
    write('.claude/projects/a/old.jsonl', inFolder('/home/dev/ferry'), 1);
    write('.claude/projects/b/other.jsonl', inFolder('C:\\code\\other'), 2);
    write('.codex/sessions/2026/11/18/rollout.jsonl', example('codex.transcript.jsonl'), 3);
    write('.claude/projects/a/old/subagents/agent-1.jsonl', inFolder('/home/dev/ferry'));
    write('.claude/projects/a/empty.jsonl', '');
    assert.deepEqual(found(), [
      ['/home/dev/ferry', 'rollout.jsonl', 'old.jsonl'],
      ['C:\\code\\other', 'other.jsonl'],
    ]);
  });

  it('honours the two variables and the setting, and lists a file once', () => {
    write('.claude/projects/a/usual.jsonl', inFolder('/p'));
    write('c/projects/a/claude.jsonl', inFolder('/p'), 3);
    write('x/sessions/codex.jsonl', inFolder('/p'), 2);
    write('more/extra.jsonl', inFolder('/p'), 1);
    symlinkSync(join(home, 'more'), join(home, 'more', 'loop'), 'junction');
    const env = { CLAUDE_CONFIG_DIR: join(home, 'c'), CODEX_HOME: join(home, 'x') };
    assert.deepEqual(found(env, ['~/more', join(home, 'c')]), [['/p', 'claude.jsonl', 'codex.jsonl', 'extra.jsonl']]);
  });

  it('reports a missing folder only if the user named it', () => {
    assert.deepEqual(findSessions({ home, env: {}, folders: [] }).problems, []);
    for (const folder of [join(home, 'typo'), '~/typo']) {
      assert.deepEqual(findSessions({ home, env: {}, folders: [folder] }).problems, [
        `${join(home, 'typo')}: no such file or folder`,
      ]);
    }
  });

  it('takes a title from either end of a long file, and claims nothing of other files', () => {
    const described = (content: string) =>
      describeSession({ path: write('s.jsonl', content), bytes: Buffer.byteLength(content), modified: 0 });
    assert.deepEqual(described(session(3000)), { title: 'turn 0', format: 'Claude Code' });
    assert.equal(described(`${session(3000)}{"type":"custom-title","customTitle":"Named at last"}\n`).title, 'Named at last');
    assert.deepEqual(described('{"a":1}\n'), {});
  });
});
