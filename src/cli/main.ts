#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { version } from '../../package.json';
import { run } from './run';

// An index is many small objects that all survive. Letting the young heap reach its full size at once saves copying them.
setFlagsFromString('--semi-space-growth-factor=16');

// A reader such as `head` may close the pipe early, which is no failure of ours.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

void run(process.argv.slice(2), version).then(({ status, stdout, stderr }) => {
  process.exitCode = status;
  // Left to end by itself, Node would first free the whole index.
  process.stderr.write(stderr, () => process.stdout.write(stdout, () => process.exit()));
});
