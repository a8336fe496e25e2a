import type { Command } from '../command';

/** Loaded on use, so that a command pays only for its own code. */
export const COMMANDS = new Map<string, () => Promise<Command>>([
  ['inspect', async () => (await import('./inspect')).inspect],
  ['cache', async () => (await import('./cache')).cache],
  ['check', async () => (await import('./check')).check],
  ['backtest', async () => (await import('./backtest')).backtest],
  ['key', async () => (await import('./key')).key],
  ['keys', async () => (await import('./keys')).keys],
  ['align', async () => (await import('./align')).align],
]);
