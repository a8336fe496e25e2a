import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { EXAMPLES } from './paths.mjs';

/** Without these a new profile opens on a trust dialog, a welcome page and a chat panel. */
const QUIET_START = {
  'security.workspace.trust.enabled': false,
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'extensions.ignoreRecommendations': true,
  'git.openRepositoryInParentFolders': 'never',
  'json.schemaDownload.enable': false,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
};

/** An editor's settings and extensions in `folder`, apart from the user's own. One that exists keeps its settings. */
export function createProfile(folder, settings = {}) {
  const userData = join(folder, 'data');
  const settingsFile = join(userData, 'User', 'settings.json');
  mkdirSync(join(userData, 'User'), { recursive: true });
  if (!existsSync(settingsFile)) writeFileSync(settingsFile, JSON.stringify({ ...QUIET_START, ...settings }, null, 2));
  return { folder, userData, extensions: join(folder, 'extensions') };
}

/** A throwaway profile, a copy of the examples to work in, and an empty home, so that no test sees anyone's real sessions. */
export function createSandbox(settings = {}) {
  // The name is short because the editor puts a socket inside, and socket paths end at about 100 bytes.
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'lens-')));
  const workspace = join(folder, 'examples');
  const home = join(folder, 'home');
  cpSync(EXAMPLES, workspace, { recursive: true });
  mkdirSync(home);
  return {
    profile: createProfile(folder, settings),
    workspace,
    home,
    env: { HOME: home, USERPROFILE: home, CLAUDE_CONFIG_DIR: join(home, '.claude'), CODEX_HOME: join(home, '.codex') },
    remove: () => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }),
  };
}
