import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from './paths.mjs';

// Tests find their fixtures from where their source lies. On the first line, so that no line number changes.
const sourcePaths = {
  name: 'source-paths',
  setup({ onLoad }) {
    onLoad({ filter: /[\\/]test[\\/].*\.ts$/ }, async ({ path }) => {
      const paths = `const __filename = ${JSON.stringify(path)}, __dirname = ${JSON.stringify(dirname(path))};`;
      return { contents: paths + (await readFile(path, 'utf8')), loader: 'ts' };
    });
  },
};

/**
 * Makes one script of test files and the source that they import. Compiled file by file, every use of an import calls a
 * getter and every closure is given its name, and the tests take twice as long.
 */
export async function bundleTests(files, outfile) {
  await build({
    stdin: { contents: files.map((file) => `import ${JSON.stringify(file)};`).join('\n'), resolveDir: ROOT },
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    target: 'node20',
    sourcemap: true,
    sourcesContent: false,
    plugins: [sourcePaths],
    logLevel: 'warning',
  });
}
