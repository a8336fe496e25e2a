import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { CACHE, ROOT } from './paths.mjs';
import { run, tool } from './programs.mjs';

const RELATIVE_IMPORT = /(?<=(?:from |import[ (])['"])\.[^'"]*/g;

/**
 * Writes the declarations of `entries` and of the files that those mention, and none of the internals behind them.
 * The package has no "type", so `nodenext` reads them as CommonJS, where imports without an extension resolve as for a bundler.
 * A framework has other types for CommonJS than for its users' modules, so its entry is declared as a module.
 */
export async function writeDeclarations(entries, outDir) {
  mkdirSync(CACHE, { recursive: true });
  const all = mkdtempSync(join(CACHE, 'declarations-'));
  try {
    await declareAll(entries, all);
    // A set's iteration also visits what is added on the way.
    const files = new Set(entries.map((entry) => relative('src', entry).replace(/\.ts$/, '.d.ts')));
    for (const file of files) {
      const text = readFileSync(join(all, file), 'utf8');
      const path = join(outDir, file);
      mkdirSync(dirname(path), { recursive: true });
      if (dirname(file) !== 'frameworks') writeFileSync(path, text);
      else writeFileSync(path.replace(/\.ts$/, '.mts'), text.replace(RELATIVE_IMPORT, '$&.js'));
      for (const name of text.match(RELATIVE_IMPORT) ?? []) {
        const module = join(dirname(file), name);
        files.add(existsSync(join(all, `${module}.d.ts`)) ? `${module}.d.ts` : join(module, 'index.d.ts'));
      }
    }
  } finally {
    rmSync(all, { recursive: true, force: true });
  }
}

/** Checking the code is left to `npm run types`. */
async function declareAll(entries, outDir) {
  const project = {
    extends: join(ROOT, 'tsconfig.json'),
    compilerOptions: {
      noEmit: false,
      noCheck: true,
      declaration: true,
      emitDeclarationOnly: true,
      rootDir: join(ROOT, 'src'),
      outDir,
    },
    files: entries.map((entry) => join(ROOT, entry)),
    include: [],
  };
  writeFileSync(join(outDir, 'tsconfig.json'), JSON.stringify(project));
  await run(tool('typescript-native', 'tsc', '--project', outDir));
}
