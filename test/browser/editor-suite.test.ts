// Where code-server stands in for a desktop editor, `npm test` names the editor suite's files here, and so spares it a start.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Suite, Test } from 'mocha';
import { bundleEditorTests } from '../../scripts/lib/editor-bundles.mjs';
import { editor } from './support';

interface Outcome {
  title: string;
  pending: boolean;
  error?: string;
}

const files: string[] = JSON.parse(process.env.TRANSCRIPT_LENS_EDITOR_TESTS ?? '[]');

/** Runs inside the extension host, so it may use nothing from outside its own body. */
function runMocha(_api: unknown, { mochaPath, bundles }: { mochaPath: string; bundles: string[] }): Promise<Outcome[]> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const Mocha: typeof import('mocha') = require(mochaPath).Mocha;
  const mocha = new Mocha({ timeout: 60_000, reporter: Mocha.reporters.Base });
  for (const bundle of bundles) mocha.addFile(bundle);
  const outcomes: Outcome[] = [];
  const note = (test: Mocha.Test, error?: Error) =>
    outcomes.push({ title: test.fullTitle(), pending: test.isPending(), error: error && String(error.stack ?? error) });
  return new Promise((resolve) => {
    const runner = mocha.run(() => resolve(outcomes));
    runner.on('pass', note).on('pending', note).on('fail', note);
  });
}

if (files.length > 0) {
  describe('the editor suite', function () {
    it("runs in this editor's extension host", async () => {
      await editor.closeAll();
      // Only a file in an extension's folder gets the editor's API.
      const bundles = await bundleEditorTests(files, join(editor.driver.folder, 'tests'));
      const outcomes = await editor.driver.evaluate(runMocha, { mochaPath: require.resolve('mocha'), bundles });
      assert.ok(outcomes.length > 0, 'no test ran');
      const reported = Suite.create(this, 'with these results');
      for (const { title, pending, error } of outcomes)
        reported.addTest(new Test(title, pending ? undefined : () => error === undefined || assert.fail(error)));
    }).timeout(10 * 60_000);
  });
}
