// Links subagents to the calls that started them. Where the log names no call, the subagent's first prompt is the call's `prompt`.
import { asList, asObject, asText, type JsonObject, tryParse } from '../../../base/json/value';
import { toText } from '../../../base/bytes/bytes';
import { neighbourJson, type Neighbours } from '../../reader/neighbours';
import { hashText } from '../../../base/text/hash';
import type { SubagentFile } from '../../../model/transcript/transcript';

const STARTERS = new Set<unknown>(['Task', 'Agent']);
const AGENT_FILE = /^agent-.+\.jsonl$/;
/** Workflows keep their agents two folders down. */
const DEEPEST = 2;
const FIRST_LINE_BYTES = 1 << 17;

export class SubagentCalls {
  /** By the hash of their prompt. */
  private readonly calls = new Map<number, Set<string>>();
  private readonly claimed = new Set<string>();

  constructor(private readonly neighbours: Neighbours) {}

  noteReply(content: unknown): void {
    for (const block of asList(content)) {
      const { name, id, input } = asObject(block);
      if (!STARTERS.has(name) || typeof id !== 'string') continue;
      const hash = hashOfPrompt(asObject(input).prompt);
      this.calls.set(hash, (this.calls.get(hash) ?? new Set<string>()).add(id));
    }
  }

  /** Of several calls with one prompt, each starts one subagent. */
  claim(firstPrompt: unknown, claimed = this.claimed): string | undefined {
    for (const id of this.calls.get(hashOfPrompt(firstPrompt)) ?? []) {
      if (claimed.size < claimed.add(id).size) return id;
    }
    return undefined;
  }

  /** For a transcript that is itself a subagent's file. */
  ownStarter(): string | undefined {
    return this.starterInMeta(this.neighbours.path.at(-1) ?? '');
  }

  /** For a transcript that is itself a subagent's file. */
  findParentFile(sessionId: string | undefined): string | undefined {
    const above = this.neighbours.path
      .slice(-2 - DEEPEST, -1)
      .reverse()
      .indexOf('subagents');
    const folder = above < 0 ? './' : '../'.repeat(above + 2);
    const name = above < 0 ? sessionId : this.neighbours.path.at(-3 - above);
    return this.neighbours.list(folder).includes(`${name}.jsonl`) ? `${folder}${name}.jsonl` : undefined;
  }

  files(sessionId: string | undefined): SubagentFile[] {
    const folder = `${this.neighbours.path.at(-1)?.replace(/\.jsonl.*$/, '')}/subagents`;
    const claimed = new Set<string>();
    const link = (path: string, first: JsonObject): SubagentFile => ({
      path,
      callId: this.starterInMeta(path) ?? this.claim(asObject(first.message).content, claimed),
    });
    // Older releases keep the subagents of all sessions beside them.
    const beside = this.filesIn('.', 0).flatMap((path) => {
      const first = this.firstRecordOf(path);
      return sessionId !== undefined && first.sessionId === sessionId ? [link(path, first)] : [];
    });
    return [...this.filesIn(folder, DEEPEST).map((path) => link(path, this.firstRecordOf(path))), ...beside];
  }

  private filesIn(folder: string, levels: number): string[] {
    return this.neighbours.list(folder).flatMap((name) => {
      if (AGENT_FILE.test(name)) return [`${folder}/${name}`];
      return levels > 0 && !name.includes('.') ? this.filesIn(`${folder}/${name}`, levels - 1) : [];
    });
  }

  private starterInMeta(path: string): string | undefined {
    const meta = path.endsWith('.jsonl') && neighbourJson(this.neighbours, path.replace(/\.jsonl$/, '.meta.json'));
    return asText(asObject(meta).toolUseId);
  }

  private firstRecordOf(path: string): JsonObject {
    const start = this.neighbours.read(path, FIRST_LINE_BYTES);
    return asObject(start && tryParse(toText(start).split('\n', 1).join()));
  }
}

function hashOfPrompt(content: unknown): number {
  return hashText(asText(Array.isArray(content) ? asObject(content[0]).text : content) ?? '');
}
