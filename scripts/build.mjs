import { rmSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { writeDeclarations } from './lib/declarations.mjs';
import { installDependencies } from './lib/dependencies.mjs';
import { licenceNotices } from './lib/notices.mjs';
import { ROOT } from './lib/paths.mjs';

const { values } = parseArgs({ options: { debug: { type: 'boolean' }, 'no-types': { type: 'boolean' } } });

// `npm test` builds once. Packaging would build again, under the tests that are running.
if (process.env.TRANSCRIPT_LENS_BUILT === ROOT) process.exit();
// F5 on a fresh clone comes here first.
if (values.debug) await installDependencies();
const { build } = await import('esbuild');

const form = values.debug ? { sourcemap: 'inline' } : { minify: true };
const common = { ...form, bundle: true, metafile: true, logLevel: 'warning', mainFields: ['module', 'main'] };
const node = { ...common, platform: 'node', target: 'node20' };

// Left external, "vscode" would be required and its whole API copied for each module that imports it: most of our activation time.
const vscodeOnce = {
  name: 'vscode-once',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'once' ? { external: true } : { path, namespace: 'once' },
    );
    onLoad({ filter: /^/, namespace: 'once' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

// The tokenizer, the price table, secretlint and the YAML parser are large, so each is a file of its own that all programs share.
const loadedOnUse = {
  name: 'loaded-on-use',
  setup({ onResolve }) {
    onResolve({ filter: /\/o200k$/ }, () => ({ path: './o200k.cjs', external: true }));
    onResolve({ filter: /^\.\/secretlint$/ }, () => ({ path: './secretlint.cjs', external: true }));
    onResolve({ filter: /\/yaml$/ }, () => ({ path: './yaml.cjs', external: true }));
    onResolve({ filter: /^@pydantic\/genai-prices$/ }, () => ({ path: './prices.cjs', external: true }));
  },
};

// secretlint loads a cryptography library, four fifths of its size, only to open .p12 files. It is given nothing but text.
const withoutKeyFiles = {
  name: 'without-key-files',
  setup({ onResolve }) {
    onResolve({ filter: /^\.\/index-/ }, ({ path, kind }) => (kind === 'dynamic-import' ? { path, external: true } : undefined));
  },
};

// Its build for browsers is made of modules, so what is unused can be left out.
const YAML_MODULES = './node_modules/yaml/browser/index.js';

// Its build for Node loads worker threads, which we do not ask it to use.
const FFLATE = { fflate: 'fflate/browser' };

const LIBRARY = {
  index: 'src/index.ts',
  edge: 'src/edge.ts',
  'ai-sdk': 'src/frameworks/ai-sdk.ts',
  langchain: 'src/frameworks/langchain.ts',
};

function forNode(entryPoints, format, plugins = [], more = {}) {
  const outExtension = { '.js': format === 'esm' ? '.mjs' : '.cjs' };
  // The folder walk's library passes this to `createRequire`, which takes a path too. CommonJS has no `import.meta`.
  const define = format === 'cjs' ? { 'import.meta.url': '__filename' } : {};
  // Code in ASCII alone is parsed sooner. The tokenizer's vocabulary would double in size.
  const charset = 'o200k' in entryPoints ? 'utf8' : 'ascii';
  // `require` spares starting Node's loader of modules.
  const supported = { 'dynamic-import': format === 'esm' };
  return build({ ...node, entryPoints, format, plugins, define, outdir: 'dist/node', outExtension, charset, supported, ...more });
}

rmSync('dist', { recursive: true, force: true });
const bundles = await Promise.all([
  build({ ...node, entryPoints: { extension: 'src/extension/main.ts' }, outdir: 'dist', format: 'cjs', plugins: [vscodeOnce] }),
  // One CommonJS file starts sooner than a graph of modules.
  forNode({ cli: 'src/cli/main.ts', worker: 'src/io/worker.ts' }, 'cjs', [loadedOnUse], { alias: FFLATE }),
  // The entries share their code, and only `index` reaches any that needs Node.
  forNode(LIBRARY, 'esm', [loadedOnUse], { splitting: true, external: ['ai', 'langchain'], alias: FFLATE }),
  forNode({ o200k: 'src/core/model/tokens/o200k.ts', prices: '@pydantic/genai-prices' }, 'cjs'),
  forNode({ secretlint: 'src/core/model/secrets/secretlint.ts' }, 'cjs', [withoutKeyFiles]),
  build({
    ...node,
    entryPoints: ['src/core/read/formats/captures/yaml.ts'],
    alias: { yaml: YAML_MODULES },
    format: 'cjs',
    outfile: 'dist/node/yaml.cjs',
  }),
  build({
    ...common,
    entryPoints: {
      transcript: 'src/webview/transcript/main.tsx',
      alignment: 'src/webview/alignment/main.tsx',
      spending: 'src/webview/spending/main.tsx',
      diff: 'src/webview/diff/main.tsx',
    },
    outdir: 'dist/webview',
    platform: 'browser',
    target: 'chrome120',
    format: 'iife',
  }),
]);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licenceNotices(bundles.map(({ metafile }) => metafile)));

// Only the library's users need these.
if (!values['no-types']) await writeDeclarations(Object.values(LIBRARY), 'dist/types');
