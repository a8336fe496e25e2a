// Reads the files that belong to a transcript's: those of its subagents and of theirs, and its parent's.
import { dirname, join, resolve } from 'node:path';
import { InputError, messageOf } from '../core/base/common/errors';
import { shortPath } from '../core/base/text/paths';
import { joinRun, type Run, type SubagentLog } from '../core/model/conversations/run';
import type { Quoted } from '../core/model/secrets/find';
import { findRunSecrets } from '../core/model/secrets/run-secrets';
import type { Secrets } from '../core/model/secrets/secrets';
import type { Transcript } from '../core/model/transcript/transcript';
import { fileError } from './file-errors';
import { readFileState } from './file-state';
import type { Input } from './input';
import { readNamedFile } from './read-file';

/** For a single look at a session, which leaves none of its files open. */
export async function findSessionSecrets(path: string, transcript: Transcript, quoted: Iterable<Quoted>): Promise<Secrets> {
  const files = new SubagentFiles(path);
  try {
    return await findRunSecrets(await files.readRun(transcript), quoted);
  } finally {
    files.close();
  }
}

/** A growing session asks again and again, so a file is read again only when it has changed. */
export class SubagentFiles {
  private last?: Run;

  constructor(
    private readonly path: string,
    private readonly known = new Map<string, { state: string; input: Input; transcript: Transcript }>(),
  ) {}

  /** The same object for as long as no file changes. */
  async readRun(transcript: Transcript): Promise<Run> {
    const [subagents, unread]: [SubagentLog[], string[]] = [[], []];
    const parents = [{ path: this.path, transcript }];
    const seen = new Set([resolve(this.path)]);
    for (const parent of parents)
      for (const { path: name, callId } of parent.transcript.subagentFiles?.() ?? []) {
        const path = join(dirname(parent.path), name);
        if (seen.size === seen.add(resolve(path)).size) continue;
        try {
          const subagent = { path, callId, transcript: await this.read(path) };
          subagents.push(subagent);
          parents.push(subagent);
        } catch (error) {
          const cause = fileError(error, path);
          unread.push(`${shortPath(path, 1)}: ${cause instanceof InputError ? cause.reason : messageOf(cause)}`);
        }
      }
    const { last } = this;
    const isSame =
      last?.transcript === transcript &&
      last.unread.join() === unread.join() &&
      last.subagents.length === subagents.length &&
      last.subagents.every((known, at) => known.transcript === subagents[at]?.transcript);
    if (isSame) return last;
    return (this.last = { ...joinRun(transcript, subagents, unread), readSession: () => this.readSession(transcript) });
  }

  close(): void {
    for (const { input } of this.known.values()) input.close();
  }

  /** A parent that cannot be read counts as absent. */
  private async readSession(own: Transcript): Promise<Run | undefined> {
    let root = { path: this.path, transcript: own };
    const seen = new Set([resolve(this.path)]);
    for (let name; (name = root.transcript.parentFile?.());) {
      const path = join(dirname(root.path), name);
      const transcript = seen.size < seen.add(resolve(path)).size && (await this.read(path).catch(() => undefined));
      if (!transcript) break;
      root = { path, transcript };
    }
    return root.transcript === own ? undefined : new SubagentFiles(root.path, this.known).readRun(root.transcript);
  }

  private async read(path: string): Promise<Transcript> {
    const [{ state }, known] = [readFileState(path), this.known.get(path)];
    if (known?.state === state) return known.transcript;
    const read = await readNamedFile({ name: path, path });
    known?.input.close();
    this.known.set(path, { state, ...read });
    return read.transcript;
  }
}
