// Runs one command, and adds the functions that it compiled to the command line's code caches.
const { writeFileSync } = require('node:fs');
const { scripts } = require('../../dist/node/cli.cjs');

process.on('exit', () => scripts.forEach((script, cache) => writeFileSync(cache, script.createCachedData())));
