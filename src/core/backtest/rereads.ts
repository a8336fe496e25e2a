// Finds the calls that need text which one policy has cut, and brings that text back.
import { valueRef } from '../base/store/value-store';
import { type SizedMessage, newSizedMessage } from '../model/tokens/sized-message';
import { type Quote, readableText } from '../model/tools/quotes';
import { type Decoded, indexPart, type Message, type MessageId, newMessage, type Part } from '../model/transcript/message';
import { type Holder, LIVE, type QuoteIndex } from './quote-index';
import type { ReplayedHistory } from './replayed-history';

interface HeldQuote {
  quote: Quote;
  holders: readonly Holder[];
}

/** A recorded reply, with what all policies ask about it. */
export class QuotingReply {
  private held: HeldQuote[][] | undefined;
  private readonly rereads = new Map<Holder, SizedMessage>();

  /** `number` is the place of what is read again before it. */
  constructor(
    private readonly quotes: QuoteIndex,
    private readonly messages: readonly Message[],
    private readonly number: number,
  ) {}

  /** What each of its calls quotes. */
  get calls(): readonly HeldQuote[][] {
    const { quotes } = this;
    return (this.held ??= this.messages
      .flatMap((message) => quotes.quotedBy(message))
      .map((call) => call.map((quote) => ({ quote, holders: quotes.findHolders(quote.text) }))));
  }

  /** One message holds the call and its result, with an id of their own, so that no drop is tied to the first reading. */
  reread(source: Holder): SizedMessage {
    let item = this.rereads.get(source);
    if (item) return item;
    const { message, sizes, index } = source.arrival.item;
    const id = `reread_${this.number}_${index}_${source.part}`;
    const parts: Part[] = [
      { kind: 'call', id, name: 'read', text: '', block: [] },
      { kind: 'result', id, text: this.quotes.load(message)[source.part]?.text ?? '', block: [], slot: [] },
    ];
    const decoder = { path: [], decode: (): Decoded => ({ role: 'tool', parts }) };
    const again = newMessage(id, 'tool', parts.map(indexPart), [
      Object.assign(valueRef(null, message.refs[0]?.line ?? 1), { decoder }),
    ]);
    const [info, call] = [message.parts[source.part], again.parts[0]];
    if (call) call.file = info?.file ?? this.quotes.fileOfCall(info?.id);
    this.rereads.set(source, (item = newSizedMessage(again, this.number, [0, sizes[source.part] ?? 0], 0)));
    return item;
  }
}

export class Rereads {
  /** How often the client had compacted when the policy left the recorded history. */
  private readonly since: number;
  /** For each part that was read again, the message that it came back in. */
  private readonly fetched = new Map<Holder, MessageId>();

  /** `changed` is what the policy's cuts have left of each message that they touched. */
  constructor(
    quotes: QuoteIndex,
    private readonly changed: ReadonlyMap<MessageId, SizedMessage | null>,
  ) {
    this.since = quotes.compactions;
  }

  /** The stranded calls of a reply, and the results that the agent has to fetch again for them. */
  check(
    reply: QuotingReply,
    history: ReplayedHistory,
  ): { strandedCalls: number; strandedEdits: number; results: SizedMessage[] } {
    const [first] = history.items;
    const summary = first?.index === -1 ? (first.texts ?? []).join('\n') : '';
    const sources: Holder[] = [];
    let [strandedCalls, strandedEdits] = [0, 0];
    for (const call of reply.calls) {
      let [isStranded, lacksLine] = [false, false];
      for (const { quote, holders } of call) {
        const source = this.findLost(quote.text, holders);
        if (!source || summary.includes(quote.text)) continue;
        isStranded = true;
        lacksLine ||= quote.kind === 'line';
        if (!sources.some(({ quotes }) => quotes.has(quote.text))) sources.push(source);
      }
      if (isStranded) strandedCalls++;
      if (lacksLine) strandedEdits++;
    }
    const results: SizedMessage[] = [];
    for (const source of sources) {
      const item = reply.reread(source);
      this.fetched.set(source, item.message.id);
      results.push(item);
    }
    return { strandedCalls, strandedEdits, results };
  }

  /** The newest part that held it, if the recorded prompt had the quote and the policy's has it no more. */
  private findLost(quote: string, holders: readonly Holder[]): Holder | undefined {
    let source: Holder | undefined;
    let isRecorded = false;
    for (let at = holders.length - 1, holder; (holder = holders[at]); at--) {
      const { item, writtenAt, removedAt } = holder.arrival;
      const info = item.message.parts[holder.part];
      if (removedAt <= this.since || !info || info.cleared) continue;
      isRecorded ||= removedAt === LIVE;
      if (writtenAt > this.since) continue;
      const again = this.fetched.get(holder);
      if (this.holds(item.message.id, holder.part, quote) || (again !== undefined && this.holds(again, 1, quote)))
        return undefined;
      source ??= holder;
    }
    return isRecorded ? source : undefined;
  }

  private holds(id: MessageId, part: number, quote: string): boolean {
    const left = this.changed.get(id);
    if (left === null) return false;
    const text = left?.texts?.[part];
    if (text === undefined || text === null) return text === undefined;
    return readableText({ kind: left?.message.parts[part]?.kind ?? 'text', text }).includes(quote);
  }
}
