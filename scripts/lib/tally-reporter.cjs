const { writeFileSync } = require('node:fs');
const { reporters } = require('mocha');

/** Mocha's usual output, and the outcome in a file, from which `npm test` adds up suites that ran in other processes. */
module.exports = class TallyReporter extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    const failures = [];
    runner.on('fail', (test, error) => failures.push({ title: test.fullTitle(), cause: error.stack ?? String(error) }));
    runner.once('end', () => writeFileSync(process.env.TRANSCRIPT_LENS_TALLY, JSON.stringify({ ...runner.stats, failures })));
  }
};
