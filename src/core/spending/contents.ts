// Follows each piece of a thread's history from the first request that sent it to the last.
import type { SizedRequest } from '../cache/sized-requests';
import type { Item } from '../tokens/item';
import type { Message, PartInfo } from '../transcript/message';
import type { ContentKind, ContentSummary } from './summary';

export class ContentTracker {
  private readonly contents: ContentSummary[] = [];
  /** By position in the prompt. */
  private readonly sent: ContentSummary[][] = [];
  private readonly calls = new Map<string | undefined, PartInfo>();
  private request = -1;

  /** Takes the next request, and returns how many tokens of its messages are new. */
  advance({ items, unchanged }: SizedRequest): number {
    this.endFrom(unchanged);
    this.request++;
    let tokens = 0;
    for (const item of items.slice(unchanged)) {
      this.sent.push(this.contentsOf(item));
      tokens += item.tokens;
    }
    return tokens;
  }

  /** `isLive` says that the live history goes on from the last request. */
  finish(isLive: boolean): ContentSummary[] {
    if (isLive) for (const content of this.sent.flat()) content.live = true;
    this.endFrom(0);
    return this.contents;
  }

  private endFrom(position: number): void {
    for (const content of this.sent.splice(position).flat()) this.contents.push({ ...content, last: this.request });
  }

  private contentsOf({ message, sizes, extra, index }: Item): ContentSummary[] {
    const where = { first: this.request, last: this.request, index, line: message.refs[0]?.line ?? 1 };
    const contents = message.parts.map((part, at): ContentSummary => {
      if (part.kind === 'call') this.calls.set(part.id, part);
      const call = part.kind === 'call' || part.kind === 'result' ? (this.calls.get(part.id) ?? part) : undefined;
      return { kind: kindOf(message, part), tool: call?.name, file: call?.file, tokens: sizes[at] ?? 0, ...where };
    });
    const last = contents.at(-1);
    if (!last) return [{ kind: kindOf(message), tokens: extra, ...where }];
    last.tokens += extra;
    return contents.filter(({ tokens }) => tokens > 0);
  }
}

function kindOf({ role, origin }: Message, part?: PartInfo): ContentKind {
  if (part?.kind === 'call' || part?.kind === 'result') return 'tool';
  if (part?.kind === 'thinking' || part?.kind === 'image') return part.kind;
  if (origin === 'summary') return 'summary';
  if (role === 'assistant') return 'assistant';
  return role === 'user' && !origin ? 'user' : 'client';
}
