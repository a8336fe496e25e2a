import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const OTHER_PLACES =
  /^(?:XDG_|CLAUDE_|CODEX_|GEMINI_|COPILOT_|PI_|CLINE_|QWEN_|OPENCODE_|OPENHANDS_|INSPECT_|MSWEA_|(?:LOCAL)?APPDATA$)/;

/** An empty home folder, so that a test neither reads the user's sessions nor writes to their cache. */
export const home = {
  path: '',
  forEachTest(): void {
    const own = { ...process.env };
    beforeEach(() => {
      home.path = realpathSync(mkdtempSync(join(tmpdir(), 'lens-home-')));
      for (const name of Object.keys(own)) if (OTHER_PLACES.test(name)) delete process.env[name];
      Object.assign(process.env, { HOME: home.path, USERPROFILE: home.path });
    });
    afterEach(() => {
      Object.assign(process.env, own);
      rmSync(home.path, { recursive: true });
    });
  },
};
