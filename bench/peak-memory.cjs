// Preloaded into a timed process, which so reports its own peak memory and processor time.
process.on('exit', () => require('node:fs').writeSync(3, JSON.stringify(process.resourceUsage())));
