// Runs one command, and adds the functions that it compiled to the command line's code cache.
const { writeFileSync } = require('node:fs');
const { cacheFile, script } = require('../../dist/node/cli.cjs');

process.on('exit', () => writeFileSync(cacheFile, script.createCachedData()));
