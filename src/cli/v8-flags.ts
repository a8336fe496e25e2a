// V8's settings for long work. After any change it refuses its code caches, Node's own too, so short work leaves them alone.
// Only flags that V8 reads anew each time are safe here: `--single-threaded-gc`, for one, crashes it.
import { setFlagsFromString } from 'node:v8';

const LARGE_BYTES = 8 << 20;

const HEAP = [
  // An index is many small objects that all survive. Letting the young heap reach its full size at once saves copying them.
  '--semi-space-growth-factor=16',
  // Where a few objects survive, V8 would put all later ones of their kind straight into the old heap. A pass over all requests
  // makes millions that last for one request, which would pile up there to several times the index's size.
  '--no-allocation-site-pretenuring',
];

/** Smaller units are compiled sooner, which counts for more than their speed in a run of seconds. */
export function tuneForFile(bytes: number): void {
  if (bytes > LARGE_BYTES) set(...HEAP, '--max-inlined-bytecode-size-cumulative=200');
}

/** Every core is reading, and each thread optimises the same code anew. Doing less of that saves a third of the time. */
export function tuneForThreads(): void {
  set(...HEAP, '--no-turbo-inlining');
  // Later versions lack this flag, and would print an error.
  if (process.versions.node.startsWith('20.')) set('--interrupt-budget=2000000');
}

function set(...flags: string[]): void {
  // Node compiles the code of these streams when they are first named.
  void [process.stdout, process.stderr];
  for (const flag of flags) setFlagsFromString(flag);
}
