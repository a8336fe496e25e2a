import { setTimeout as pause } from 'node:timers/promises';

export const PATIENCE_MS = 30_000;

/** Repeats `attempt` until it stops throwing, for assertions about things that the editor does in its own time. */
export async function eventually<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(50);
    }
  }
}
