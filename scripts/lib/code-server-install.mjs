import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, findOnPath, pathFromEnvironment } from './paths.mjs';
import { npm, run } from './programs.mjs';

// Pinned, since the tests rely on VS Code's internals. The npm release is the last one that runs on Node 20.
const CONDA_VERSION = '4.114.0';
const NPM_VERSION = '4.100.3';
const ENTRY = 'out/node/entry.js';

/** The command that runs code-server, which is installed into the cache on first use. */
export async function findCodeServer() {
  const named = pathFromEnvironment('TRANSCRIPT_LENS_CODE_SERVER');
  if (named) return commandIn(named);
  if (process.platform === 'win32') {
    throw new Error(
      'code-server does not run on Windows. Use WSL ("wsl --install"), or leave it out: "npm test -- --skip browser".',
    );
  }
  const routes = [
    { folder: join(CACHE, `code-server-${CONDA_VERSION}`), install: fromConda, possible: findOnPath('micromamba') },
    { folder: join(CACHE, `code-server-${NPM_VERSION}`), install: fromNpm, possible: true },
  ];
  const marker = (folder) => join(folder, 'installed');
  const cached = routes.find(({ folder }) => existsSync(marker(folder)));
  if (cached) return commandIn(cached.folder);

  for (const { folder, install } of routes.filter(({ possible }) => possible)) {
    console.log(`Installing code-server into ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    try {
      await install(folder);
      writeFileSync(marker(folder), '');
      return commandIn(folder);
    } catch (error) {
      console.error(error.message);
    }
  }
  const tools = process.platform === 'darwin' ? 'brew install micromamba' : 'sudo apt-get install g++ make python3';
  throw new Error(
    `code-server could not be installed. Run "${tools}" and try again, or set TRANSCRIPT_LENS_CODE_SERVER to its folder.`,
  );
}

/** `folder` is a conda environment, an npm project or code-server's own folder. */
function commandIn(folder) {
  const entry = ['share/code-server', 'node_modules/code-server', '.'].map((home) => join(folder, home, ENTRY)).find(existsSync);
  if (!entry)
    throw new Error(`${folder} holds no code-server: ${ENTRY} is missing. Correct TRANSCRIPT_LENS_CODE_SERVER or unset it.`);
  // Its native modules fit the Node that came with it, where one did.
  const node = ['bin/node', 'lib/node'].map((path) => join(folder, path)).find(existsSync);
  return [node ?? process.execPath, entry];
}

async function fromConda(folder) {
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  await run(['micromamba', 'create', '--yes', '--prefix', folder, ...channel, `code-server=${CONDA_VERSION}`], { quiet: true });
}

/** The stock install script downloads binaries from outside the registry; this compiles the three that are needed instead. */
async function fromNpm(folder) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies: { 'code-server': NPM_VERSION } }));
  const prefix = join(realpathSync(process.execPath), '../..');
  const headers = existsSync(join(prefix, 'include/node/node.h')) && { npm_config_nodedir: prefix };
  const env = { ...process.env, ...headers, npm_config_build_from_source: 'true' };
  const build = async (cwd, ...modules) => {
    await run(npm('install', '--omit=dev', '--ignore-scripts', '--no-audit', '--no-fund'), { cwd, env, quiet: true });
    await run(npm('rebuild', ...modules), { cwd, env, quiet: true });
  };
  await build(folder, 'argon2');
  await build(join(folder, 'node_modules/code-server/lib/vscode'), '@vscode/spdlog', 'native-watchdog');
}
