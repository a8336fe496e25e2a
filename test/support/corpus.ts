import { resolve } from 'node:path';

/**
 * A suite over the real samples and reference vectors, which are not ours to ship. TRANSCRIPT_LENS_CORPUS names their folder;
 * without it `define` is never called, so it may read files while it declares tests, and one pending test shows the gap.
 */
export function describeCorpus(
  title: string,
  define: (this: Mocha.Suite, corpus: (relativePath: string) => string) => void,
): void {
  const folder = process.env.TRANSCRIPT_LENS_CORPUS;
  describe(title, function () {
    if (folder) define.call(this, (relativePath) => resolve(folder, relativePath));
    else it('needs the folder that TRANSCRIPT_LENS_CORPUS names');
  });
}
