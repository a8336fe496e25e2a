import { readdirSync } from 'node:fs';
import { posix } from 'node:path';
import js from '@eslint/js';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { CORE_ORDER } from './scripts/lib/layout.mjs';

/** What each part of src/ may import besides itself. */
const LAYERS = {
  core: [],
  service: ['core'],
  io: ['core', 'service'],
  webview: ['core', 'service'],
  cli: ['core', 'service', 'io'],
  extension: ['core', 'service', 'io'],
  frameworks: ['core'],
  'edge.ts': ['core'],
  'index.ts': ['core', 'service', 'io', 'edge.ts'],
};
const zones = Object.entries(LAYERS).map(([layer, allowed]) => ({
  target: `src/${layer}`,
  from: 'src',
  except: [layer, ...allowed],
  message: `${layer} may import ${allowed.length > 0 ? `only ${allowed.join(', ')}` : 'no other layer'}.`,
}));
zones.push(...orderedZones('.'), {
  target: 'src/service/transcript/worker',
  from: 'src/service/transcript/host',
  message: 'The worker knows nothing of the host.',
});

/** A folder that is not listed may import none of its neighbours, nor they it, so a new one cannot slip past the order. */
function orderedZones(parent) {
  const from = posix.join('src/core', parent);
  const order = CORE_ORDER[parent] ?? [];
  const folders = readdirSync(new URL(from, import.meta.url), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.flatMap(({ name }) => [
    {
      target: `${from}/${name}`,
      from,
      except: [name, ...order.slice(0, Math.max(0, order.indexOf(name)))],
      message: 'A folder imports only those before it in scripts/lib/layout.mjs.',
    },
    ...orderedZones(posix.join(parent, name)),
  ]);
}

const VSCODE = { name: 'vscode', message: 'Only src/extension knows the editor.' };
const SERVICE_CODE = {
  regex: '/service/(?!rpc$)',
  allowTypeImports: true,
  message: 'Reach the service by messages.',
};
const WORKER_CODE = { regex: '/worker/', allowTypeImports: true, message: 'Reach the worker by calls.' };

export default tseslint.config(
  { ignores: ['dist', '.cache', 'node_modules'] },
  js.configs.recommended,
  { files: ['**/*.{mjs,cjs,js}'], languageOptions: { globals: { ...globals.node, ...globals.mocha } } },
  { files: ['test/**/*.ts', '{bench,scripts}/**/*.ts'], extends: [tseslint.configs.recommended] },
  {
    files: ['src/**/*.{ts,tsx}'],
    // The rules that need types or follow imports are in .oxlintrc.json.
    extends: [tseslint.configs.recommended],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts', '.tsx'],
      'import-x/resolver-next': [createNodeResolver({ extensions: ['.ts', '.tsx', '.js', '.json'] })],
    },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      // `import { type T }` still loads the module, which would slip past the rules below.
      '@typescript-eslint/no-import-type-side-effects': 'error',
      'import-x/no-restricted-paths': ['error', { zones }],
      'no-restricted-imports': ['error', { paths: [VSCODE] }],
    },
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: ['src/core/run/cache/provider-cache.ts', 'src/core/model/providers/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: "MemberExpression[property.name='markers']:matches([object.name='rule'], [object.property.name='rule'])",
          message: "Only the provider's cache tests a rule's kind.",
        },
      ],
    },
  },
  { files: ['src/extension/**/*.ts'], rules: { 'no-restricted-imports': ['error', { patterns: [WORKER_CODE] }] } },
  {
    files: ['src/service/transcript/{,host/}*.ts'],
    rules: { 'no-restricted-imports': ['error', { paths: [VSCODE], patterns: [WORKER_CODE] }] },
  },
  {
    files: ['src/extension/**/*.ts'],
    ignores: ['src/extension/ask.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['showQuickPick', 'showInputBox'].map((property) => ({ property, message: 'Use extension/ask.ts.' })),
      ],
    },
  },
  {
    files: ['src/webview/**/*.{ts,tsx}'],
    rules: { 'no-restricted-imports': ['error', { paths: [VSCODE], patterns: [SERVICE_CODE] }] },
  },
  {
    files: ['src/{core,service,webview,frameworks}/**/*.{ts,tsx}', 'src/edge.ts'],
    rules: { 'import-x/no-nodejs-modules': 'error' },
  },
);
