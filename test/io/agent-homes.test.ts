import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { findSessionFiles } from '../../src/io/session-files';
import { SessionList } from '../../src/io/sessions';
import { fixture } from '../core/formats/support';
import { example } from '../service/support';

const FERRY = '/home/dev/ferry';
const SETTINGS = { linux: '.config', darwin: 'Library/Application Support', win32: 'AppData/Roaming' };

/** One frame with one raw block, as Node 20 cannot write Zstandard. */
function zstandard(text: string): Buffer {
  const [content, block] = [Buffer.from(text), Buffer.alloc(3)];
  block.writeUIntLE((content.length << 3) | 1, 0, 3);
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38]), block, content]);
}

describe("the agents' own folders", () => {
  let home: string;
  beforeEach(() => (home = mkdtempSync(join(tmpdir(), 'home-'))));
  afterEach(() => rmSync(home, { recursive: true, force: true }));

  it('include the database that OPENCODE_DB names, by a whole path or one from its data folder', () => {
    for (const [named, path] of [
      [join(home, 'kept [1].sqlite'), join(home, 'kept [1].sqlite')],
      ['other.db', join(home, '.local/share/opencode/other.db')],
    ] as const) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, 'content');
      const { files, problems } = findSessionFiles({ machine: { platform: 'linux', home, env: { OPENCODE_DB: named } } });
      assert.deepEqual([files.map((file) => file.path), problems], [[path], []]);
    }
  });

  for (const [platform, settings] of Object.entries(SETTINGS)) {
    it(`are searched as they are laid out on ${platform}`, async () => {
      const user = `${settings}/Code/User`;
      const files = {
        [`${user}/workspaceStorage/a1/workspace.json`]: JSON.stringify({ folder: `file://${FERRY}` }),
        [`${user}/workspaceStorage/a1/chatSessions/s.jsonl`]: fixture('copilot-chat.jsonl'),
        [`${user}/workspaceStorage/a1/chatSessions/unused.json`]: '{"responderUsername":"GitHub Copilot","requests":[]}',
        [`${user}/globalStorage/emptyWindowChatSessions/s.jsonl`]: fixture('copilot-chat.jsonl'),
        [`${user}/globalStorage/rooveterinaryinc.roo-cline/tasks/1/api_conversation_history.json`]: fixture('cline-task.json'),
        '.cline/data/sessions/s1/s1.messages.json': fixture('cline-session.json'),
        '.cline/data/sessions/s1/s1.json': JSON.stringify({ cwd: FERRY }),
        '.copilot/session-state/s1/events.jsonl': fixture('copilot-cli.jsonl'),
        '.gemini/tmp/ferry/.project_root': FERRY,
        '.gemini/tmp/ferry/chats/session-1.jsonl': fixture('gemini-cli.jsonl'),
        '.gemini/tmp/ferry/chats/s1/subagent.jsonl': fixture('gemini-cli.jsonl'),
        '.pi/agent/sessions/--home-dev-ferry--/1_s1.jsonl': fixture('pi.jsonl'),
        '.codex/sessions/2026/11/01/rollout.jsonl.zst': zstandard(
          example('codex.transcript.jsonl').split('\n').slice(0, 8).join('\n'),
        ),
      };
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(home, path)), { recursive: true });
        writeFileSync(join(home, path), content);
      }
      const list = new SessionList();
      const { projects, problems } = await list.find({ machine: { platform, home, env: {} } });
      const found: Record<string, unknown> = {};
      for (const { folder, sessions } of projects)
        found[folder] = (await list.describe(sessions)).map(({ format }) => format).sort();
      assert.deepEqual(found, {
        [FERRY]: ['Cline or Roo Code', 'Cline or Roo Code', 'Codex', 'Copilot CLI', 'Copilot Chat', 'Gemini CLI', 'pi'],
        'Copilot Chat': ['Copilot Chat'],
      });
      assert.deepEqual(problems, []);
    });
  }
});
