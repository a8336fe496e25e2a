import type { Command } from '../command';

/** Loaded on use, so that a command pays only for its own code. */
export const COMMANDS = new Map<string, () => Promise<Command>>([
  ['inspect', async () => (await import('./inspect')).inspect],
  ['preview', async () => (await import('./preview')).preview],
  ['plan', async () => (await import('./plan')).plan],
  ['apply', async () => (await import('./apply')).apply],
  ['cache', async () => (await import('./cache')).cache],
  ['check', async () => (await import('./check')).check],
  ['backtest', async () => (await import('./backtest')).backtest],
  ['hindsight', async () => (await import('./hindsight')).hindsight],
  ['cost', async () => (await import('./cost')).cost],
  ['report', async () => (await import('./report')).report],
  ['diff', async () => (await import('./diff')).diff],
  ['key', async () => (await import('./key')).key],
  ['keys', async () => (await import('./keys')).keys],
  ['align', async () => (await import('./align')).align],
]);
