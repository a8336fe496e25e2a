// What every figure is held against: read the file in chunks, parse each line, keep nothing.
import { openSync, readSync } from 'node:fs';

const descriptor = openSync(process.argv[2], 'r');
let buffer = Buffer.allocUnsafe(1 << 20);
let filled = 0;
let lines = 0;
for (let count; (count = readSync(descriptor, buffer, filled, buffer.length - filled)) > 0;) {
  const bytes = buffer.subarray(0, filled + count);
  let start = 0;
  for (let end; (end = bytes.indexOf(10, start)) >= 0; start = end + 1, lines++) JSON.parse(bytes.toString('utf8', start, end));
  filled = bytes.length - start;
  if (filled === buffer.length) buffer = Buffer.allocUnsafe(2 * filled);
  bytes.copy(buffer, 0, start);
}
console.log(lines);
