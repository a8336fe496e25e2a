const { writeFileSync } = require('node:fs');
const { reporters } = require('mocha');

/** Mocha's usual output, and the counts in a file, from which `npm test` adds up suites that ran in other processes. */
module.exports = class TallyReporter extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once('end', () => writeFileSync(process.env.TRANSCRIPT_LENS_TALLY, JSON.stringify(runner.stats)));
  }
};
