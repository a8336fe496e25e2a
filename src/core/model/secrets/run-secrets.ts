import type { Run } from '../conversations/run';
import { findSecrets, type Quoted } from './find';
import type { Secrets } from './secrets';

/** A secret passes between an agent and its subagents in their prompts and reports, so all files of a session count. */
export async function findRunSecrets(run: Run, quoted?: Iterable<Quoted>): Promise<Secrets> {
  const session = await run.readSession?.();
  return findSecrets(run.joined, quoted, session && (await findSecrets(session.joined, [])));
}
