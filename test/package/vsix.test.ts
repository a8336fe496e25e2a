import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import manifest from '../../package.json';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { run, tool } from '../../scripts/lib/programs.mjs';
import { packageExtension } from '../../scripts/lib/vsix.mjs';

const ALLOWED = [
  /^(package\.json|CHANGELOG\.md|LICENSE)$/,
  /^dist\/(extension\.js|THIRD-PARTY-NOTICES\.txt)$/,
  /^dist\/node\/(?!cli\.|index\.)[^/]+\.[cm]js$/,
  /^dist\/webview\/[^/]+\.(js|css)$/,
  /^media\/(?!screenshots\/).+\.(png|svg|md|css)$/,
  /^(examples|schemas)\/.+\.(json|jsonl|log|md)$/,
];

describe('the .vsix', () => {
  let vsix: string;
  let files: string[];
  const read = (file: string): string => readFileSync(join(ROOT, file), 'utf8');
  const missing = (wanted: string[]): string[] => wanted.filter((file) => !files.includes(posix.normalize(file)));

  before(async () => {
    vsix = await packageExtension();
    // Unlike `package`, `ls` does not take this from the manifest.
    const list = tool('@vscode/vsce', 'vsce', 'ls', '--no-dependencies', '--readme-path', manifest.vsce.readmePath);
    files = (await run(list, { quiet: true })).trim().split(/\r?\n/);
  });

  it('is under 3 MB', () => {
    const { size } = statSync(vsix);
    assert.ok(size < 3_000_000, `it has ${size} bytes`);
  });

  it('holds only what runs', () => {
    assert.deepEqual(
      files.filter((file) => !ALLOWED.some((pattern) => pattern.test(file))),
      [],
    );
  });

  it('holds every file that the manifest names, the examples, the webviews and the worker', () => {
    const named = JSON.stringify(manifest.contributes).match(/(?<=")(\.\/)?(media|schemas)\/[^"]+/g) ?? [];
    const inside = (folder: string): string[] => readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`);
    const built = [manifest.main, 'dist/node/worker.cjs', ...inside('dist/webview')];
    assert.deepEqual(missing([...built, ...named, ...inside('examples'), 'media/icon.png', 'LICENSE']), []);
  });

  it('holds every file that its modules import', () => {
    const modules = files.filter((file) => /\.[cm]js$/.test(file));
    const imported = modules.flatMap((file) => read(file).match(/(?<=require\(")\.\/[^"]+\.cjs/g) ?? []);
    assert.notEqual(imported.length, 0);
    assert.deepEqual(missing(imported.map((chunk) => `dist/node/${chunk}`)), []);
  });

  it('passes on the licences of bundled packages, and of no build tool', () => {
    assert.deepEqual(missing(['dist/THIRD-PARTY-NOTICES.txt']), []);
    const notices = read('dist/THIRD-PARTY-NOTICES.txt');
    assert.ok(notices.includes(`valibot ${manifest.devDependencies.valibot} (MIT)`));
    assert.ok(notices.includes(read('node_modules/valibot/LICENSE.md').trim()));
    assert.doesNotMatch(notices, /^(esbuild|typescript|mocha) \d/m);
  });
});
