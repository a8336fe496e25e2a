// Preloaded into a timed process, which so reports its own peak memory in kilobytes.
process.on('exit', () => require('node:fs').writeSync(3, String(process.resourceUsage().maxRSS)));
