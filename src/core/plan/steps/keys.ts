// The keys by which stand-ins name what they replace. They depend on the history alone, and are safe as file names.
import { hashText } from '../../base/text/hash';
import type { SizedMessage } from '../../model/tokens/sized-message';
import { loadParts } from '../../model/transcript/body';
import type { Part } from '../../model/transcript/message';
import { summarized, type WayBack, wayBackNote } from '../../model/transcript/stand-in';

export interface EarlierSummary {
  index: number;
  part: number;
  text: string;
  /** What it stands for. */
  messages: number;
  tokens: number;
}

export function findSummary(
  items: readonly SizedMessage[],
  load: (item: SizedMessage) => readonly Part[],
): EarlierSummary | undefined {
  for (const [index, item] of items.entries()) {
    const { role, parts } = item.message;
    if (role !== 'user' || !parts.some(({ kind }) => kind === 'text')) continue;
    for (const [part, { kind, text }] of load(item).entries()) {
      const counts = kind === 'text' ? summarized(text) : undefined;
      if (counts) return { index, part, text, ...counts };
    }
  }
  return undefined;
}

export class PieceKeys {
  private seed?: number;

  constructor(
    private readonly wayBack: WayBack,
    private readonly items: readonly SizedMessage[],
  ) {}

  /** Removed text goes into files, so a client resumes the result. */
  get inFiles(): boolean {
    return 'file' in this.wayBack;
  }

  note(key: string): string {
    return wayBackNote(this.wayBack, key);
  }

  ofResult(item: SizedMessage, part: number): string {
    return this.key('r', item, part);
  }

  ofText(item: SizedMessage): string {
    return this.key('t', item);
  }

  ofDrop(count: number): string {
    return this.key('d', this.items[count - 1] as SizedMessage);
  }

  /** Indices come again after each drop, and so may texts. The summary that the drop left tells them apart. */
  private key(kind: string, { message, index }: SizedMessage, part?: number): string {
    this.seed ??= hashText(findSummary(this.items, (item) => loadParts(item.message))?.text ?? '');
    const parts = part === undefined ? loadParts(message) : loadParts(message).slice(part, part + 1);
    const hash = parts.reduce((chain, { id, text }) => hashText(`${part} ${id} ${text}`, chain), this.seed);
    return `${kind}${index}-${(hash % 36 ** 6).toString(36)}`;
  }
}
