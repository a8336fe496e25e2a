import { existsSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const present = (entries) => Object.fromEntries(Object.entries(entries).filter(([, path]) => existsSync(path)));
const common = { bundle: true, minify: true, logLevel: 'warning', mainFields: ['module', 'main'] };

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({ ...common, entryPoints: { extension: 'src/extension/main.ts' }, outdir: 'dist', platform: 'node', target: 'node20', format: 'cjs', external: ['vscode'] }),
  // Split, so that the tokenizer and the price table are shared and load only when they are used.
  build({ ...common, entryPoints: present({ cli: 'src/cli/main.ts', worker: 'src/io/worker.ts', index: 'src/index.ts' }), outdir: 'dist/node', outExtension: { '.js': '.mjs' }, platform: 'node', target: 'node20', format: 'esm', splitting: true, charset: 'utf8' }),
  build({ ...common, entryPoints: present({ transcript: 'src/webview/transcript/main.tsx', alignment: 'src/webview/alignment/main.tsx' }), outdir: 'dist/webview', platform: 'browser', target: 'chrome120', format: 'iife' }),
]);
