import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import manifest from '../../package.json';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { packageExtension } from '../../scripts/lib/vsix.mjs';

const ALLOWED = [
  /^(package\.json|readme\.md|changelog\.md|LICENSE\.txt)$/,
  /^dist\/(extension\.js|THIRD-PARTY-NOTICES\.txt)$/,
  /^dist\/node\/(?!cli\.|index\.)[^/]+\.[cm]js$/,
  /^dist\/webview\/[^/]+\.(js|css)$/,
  /^media\/(?!screenshots\/).+\.(png|svg|md|css)$/,
  /^(examples|schemas)\/.+\.(json|jsonl|log|md)$/,
];

describe('the .vsix', () => {
  let vsix: string;
  let files: string[];
  let entries: Record<string, Uint8Array>;
  const read = (file: string): string => strFromU8(entries[`extension/${file}`]);
  const missing = (wanted: string[]): string[] => wanted.filter((file) => !files.includes(posix.normalize(file)));

  before(async () => {
    vsix = await packageExtension();
    entries = unzipSync(readFileSync(vsix));
    files = Object.keys(entries).flatMap((name) => name.match(/(?<=^extension\/).+/) ?? []);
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
    assert.deepEqual(missing([...built, ...named, ...inside('examples'), 'media/icon.png', 'LICENSE.txt']), []);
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
    assert.ok(notices.includes(readFileSync(join(ROOT, 'node_modules/valibot/LICENSE.md'), 'utf8').trim()));
    assert.doesNotMatch(notices, /^(esbuild|typescript|mocha) \d/m);
  });
});
