import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { findSessionFiles } from '../../src/io/session-files';
import { SessionList } from '../../src/io/sessions';
import { example } from '../service/support';
import { session, sessionLine } from '../support/bodies';

describe('finding sessions', () => {
  let home: string;
  beforeEach(() => (home = mkdtempSync(join(tmpdir(), 'home-'))));
  afterEach(() => rmSync(home, { recursive: true, force: true }));

  function write(path: string, content: string | Uint8Array, modified = 1000): string {
    const file = join(home, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    utimesSync(file, modified, modified);
    return file;
  }
  const inFolder = (cwd: string): string => sessionLine(0, 'Hello', { cwd });
  const machine = (env = {}) => ({ platform: 'linux', home, env });
  const found = async (env = {}, folders: string[] = [], list = new SessionList()) =>
    (await list.find({ machine: machine(env), folders })).projects.map(({ folder, sessions }) => [
      folder,
      ...sessions.map(({ path }) => basename(path)),
    ]);

  it('groups the agents by working folder, newest first', async () => {
    write('.claude/projects/a/old.jsonl', inFolder('/home/dev/ferry'), 1);
    write('.claude/projects/b/other.jsonl', inFolder('C:\\code\\other'), 2);
    write('.codex/sessions/2026/11/18/rollout.jsonl', example('codex.transcript.jsonl'), 3);
    assert.deepEqual(await found(), [
      ['/home/dev/ferry', 'rollout.jsonl', 'old.jsonl'],
      ['C:\\code\\other', 'other.jsonl'],
    ]);
  });

  it('leaves out subagents, by name or by content, and files that hold no message', async () => {
    write('.claude/projects/a/real.jsonl', inFolder('/p'));
    write('.claude/projects/a/real/subagents/agent-1.jsonl', inFolder('/p'));
    write('.claude/projects/a/agent-2.jsonl', inFolder('/p'));
    write('.claude/projects/a/side.jsonl', sessionLine(0, 'Warmup', { isSidechain: true }));
    write('.claude/projects/a/empty.jsonl', '');
    write('.claude/projects/a/summary.jsonl', '{"type":"summary","summary":"Old","leafUuid":"u"}\n');
    write('.codex/sessions/opened.jsonl', `${example('codex.transcript.jsonl').split('\n')[0]}\n`);
    assert.deepEqual(await found(), [['/p', 'real.jsonl']]);
    const { files } = findSessionFiles({ machine: machine() });
    const subagents = files.filter(({ isSubagent }) => isSubagent).map(({ path }) => basename(path));
    assert.deepEqual(subagents.sort(), ['agent-1.jsonl', 'agent-2.jsonl']);
  });

  it('files a session that opens with a large image under its own folder and title', async () => {
    const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'A'.repeat(300 << 10) } };
    const message = { role: 'user', content: [image, { type: 'text', text: 'Why is this red?' }] };
    const first = { type: 'user', message, uuid: 'u0', sessionId: 's', cwd: '/p' };
    write('.claude/projects/a/image.jsonl', `${JSON.stringify(first)}\n${sessionLine(1, 'x'.repeat(3 << 20))}`);
    const list = new SessionList();
    const [project] = (await list.find({ machine: machine() })).projects;
    assert.equal(project?.folder, '/p');
    assert.equal((await list.describe(project.sessions))[0]?.title, 'Why is this red?');
  });

  it('sees a file change that it has read before', async () => {
    const list = new SessionList();
    write('.claude/projects/a/new.jsonl', '{"type":"file-history-snapshot","snapshot":{}}\n');
    assert.deepEqual(await found({}, [], list), []);
    write('.claude/projects/a/new.jsonl', inFolder('/p'));
    assert.deepEqual(await found({}, [], list), [['/p', 'new.jsonl']]);
  });

  it("honours the agents' variables and named folders, and lists a file once", async () => {
    write('.claude/projects/a/usual.jsonl', inFolder('/p'));
    write('c/projects/a/claude.jsonl', inFolder('/p'), 3);
    write('x/sessions/codex.jsonl', inFolder('/p'), 2);
    write('more [1]/extra.jsonl.gz', gzipSync(inFolder('/p')), 1);
    symlinkSync(join(home, 'more [1]'), join(home, 'more [1]', 'loop'), 'junction');
    const env = { CLAUDE_CONFIG_DIR: join(home, 'c'), CODEX_HOME: join(home, 'x') };
    assert.deepEqual(await found(env, [join(home, 'more [1]'), join(home, 'c')]), [
      ['/p', 'claude.jsonl', 'codex.jsonl', 'extra.jsonl.gz'],
    ]);
  });

  it('reports a missing folder only if the user named it', () => {
    assert.deepEqual(findSessionFiles({ machine: machine(), folders: [join(home, 'typo')] }).problems, [
      `${join(home, 'typo')}: no such file or folder`,
    ]);
  });

  it('takes a title from either end of a long file', async () => {
    const described = async (content: string) => {
      const file = { path: write('s.jsonl', content), bytes: content.length, modified: 0, isSubagent: false };
      const [{ title, format } = {}] = await new SessionList().describe([file]);
      return [title, format];
    };
    assert.deepEqual(await described(session(3000)), ['turn 0', 'Claude Code']);
    assert.deepEqual(await described(`${session(3000)}{"type":"custom-title","customTitle":"Named at last"}\n`), [
      'Named at last',
      'Claude Code',
    ]);
  });
});
