import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { ESLint } from 'eslint';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { tool } from '../../scripts/lib/programs.mjs';

// The import rules say nothing about a path that they cannot resolve, so a broken setup would look like clean code.
const ALLOWED: Record<string, string[]> = {
  core: [],
  service: ['core'],
  io: ['core', 'service', 'node:fs'],
  webview: ['core'],
  cli: ['core', 'service', 'io', 'node:fs'],
  extension: ['core', 'service', 'io', 'node:fs', 'vscode'],
};
const LAYERS = Object.keys(ALLOWED);
const TARGETS = [...LAYERS, 'node:fs', 'vscode'];

describe('the linter', () => {
  let folder: string;
  let results: ESLint.LintResult[];
  const importer = (layer: string, target: string): string => `src/${layer}/uses-${TARGETS.indexOf(target)}.ts`;
  const broken = (file: string): string[] => {
    const result = results.find(({ filePath }) => filePath === join(folder, file));
    assert.ok(result, `${file} was not linted`);
    return result.messages.map(({ ruleId, message }) => ruleId ?? assert.fail(message));
  };

  before(() => {
    folder = realpathSync(mkdtempSync(join(tmpdir(), 'lens-layers-')));
    const files: Record<string, string> = {
      'tsconfig.json': '{ "compilerOptions": { "module": "esnext", "moduleResolution": "bundler", "lib": ["es5"] } }',
      'src/webview/types.ts': "import type { Shape } from '../service/leaf';\nexport type Shapes = Shape[];",
      'src/service/transcript/worker/leaf.ts': 'export const leaf = 1;',
      'src/service/transcript/host/uses.ts': "export * from '../worker/leaf';",
      'src/service/transcript/uses.ts': "export * from './worker/leaf';",
      'src/extension/uses.ts': "export * from '../service/transcript/worker/leaf';",
      'src/core/later.ts': 'export declare function later(): Promise<void>;',
      'src/core/forgets.ts': "import { later } from './later';\nlater();",
      'src/core/hen.ts': "import { egg } from './egg';\nexport const hen = (): unknown => egg;",
      'src/core/egg.ts': "import { hen } from './hen';\nexport const egg = (): unknown => hen;",
    };
    for (const layer of LAYERS) {
      files[`src/${layer}/leaf.ts`] = 'export const leaf = 1;\nexport type Shape = number;';
      for (const target of TARGETS) {
        files[importer(layer, target)] = `export * from '${LAYERS.includes(target) ? `../${target}/leaf` : target}';`;
      }
    }
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), text);
    }
    const options = [
      '--config',
      join(ROOT, 'eslint.config.mjs'),
      '--parser-options',
      JSON.stringify({ tsconfigRootDir: folder }),
    ];
    const [node, ...args] = tool('eslint', 'eslint', ...options, '--format', 'json', 'src');
    const { stdout, stderr } = spawnSync(node, args, { cwd: folder, encoding: 'utf8' });
    assert.ok(stdout, stderr);
    results = JSON.parse(stdout);
  });

  after(() => rmSync(folder, { recursive: true, force: true }));

  for (const [layer, allowed] of Object.entries(ALLOWED)) {
    it(`lets ${layer} import ${['itself', ...allowed].join(', ')} and nothing else`, () => {
      const accepted = TARGETS.filter((target) => broken(importer(layer, target)).length === 0);
      assert.deepEqual(accepted.sort(), [layer, ...allowed].sort());
    });
  }

  it('lets a webview name the types of the service', () => assert.deepEqual(broken('src/webview/types.ts'), []));

  it("keeps the worker's code out of the extension host", () => {
    for (const folder of ['service/transcript/host', 'service/transcript', 'extension'])
      assert.deepEqual(broken(`src/${folder}/uses.ts`), ['no-restricted-imports'], folder);
  });

  function brokenInOxlint(file: string): string {
    const options = ['--config', join(ROOT, '.oxlintrc.json'), '--type-aware', '--format', 'json'];
    const [node, ...args] = tool('oxlint', 'oxlint', ...options, join(folder, file));
    const { status, stdout } = spawnSync(node, args, { cwd: ROOT, encoding: 'utf8' });
    assert.equal(status, 1);
    return JSON.parse(stdout).diagnostics[0].code;
  }

  it('knows the types of other files', () => assert.match(brokenInOxlint('src/core/forgets.ts'), /no-floating-promises/));

  it('refuses a cycle', () => assert.match(brokenInOxlint('src/core/hen.ts'), /no-cycle/));
});
