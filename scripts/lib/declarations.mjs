import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import ts from 'typescript';

/**
 * Writes the declarations of `entry` and of the files that those mention, and none of the internals behind them.
 * The package has no "type", so `nodenext` reads them as CommonJS, where imports without an extension resolve as for a bundler.
 */
export function writeDeclarations(entry, outDir) {
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, '.');
  const emit = {
    noEmit: false,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: resolve(dirname(entry)),
    outDir: resolve(outDir),
  };
  const program = ts.createProgram([resolve(entry)], { ...options, ...emit });

  // A set's iteration also visits what is added on the way.
  const sources = new Set([resolve(entry)]);
  for (const source of sources) {
    const { diagnostics } = program.emit(program.getSourceFile(source), (path, text) => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
      for (const { fileName } of ts.preProcessFile(text).importedFiles.filter(({ fileName }) => fileName.startsWith('.'))) {
        sources.add(resolve(ts.resolveModuleName(fileName, source, options, ts.sys).resolvedModule.resolvedFileName));
      }
    });
    if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  }
}
