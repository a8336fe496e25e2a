// Finds the earlier call that each call of a log goes on from. A call costs time in proportion to its own length.
import type { Request, UnmeteredCall } from '../transcript/transcript';
import { isSameModel } from '../providers/model-name';
import {
  type Contents,
  contentsOf,
  extendsLastMessage,
  holdsSummary,
  isSameAgent,
  looksDifferent,
  type CallOutline,
} from './outline';
import { onlyAppends } from '../transcript/history';

export type ConversationCall = Request | UnmeteredCall;

export interface Link {
  call: ConversationCall;
  /** Its place among all the calls of the log. */
  order: number;
  outline: CallOutline;
  /** How many different blocks its messages have. */
  blocks: number;
  /** The last two. */
  ending: number[];
  parent: Link | undefined;
  /** It has another system prompt than its parent, so it may be a side request that only borrows the messages. */
  otherAgent: boolean;
  hasChild: boolean;
}

/** How many calls are remembered for one list of messages or one block, and looked at where none shares anything. */
const HOLDERS = 4;
const SAME_LIST = 16;
const RECENT = 16;

export class Predecessors {
  readonly links: Link[] = [];
  private readonly byList = new Map<number, Link[]>();
  private readonly byBlock = new Map<number, Link[]>();
  private readonly byCall = new Map<ConversationCall, Link>();
  private readonly byName = new Map<string, Link>();

  add(call: ConversationCall): void {
    // A stored list has as many calls as replies, and each names the one before, so only what it adds is looked at.
    const named = call.follows && !call.setup.continues ? this.byCall.get(call.follows) : undefined;
    const base = named && onlyAppends(named.call, call) ? named : undefined;
    const contents = contentsOf(call, base && { tip: base.call.tip, outline: base.outline });
    const { outline } = contents;
    const blocks = new Set(contents.blocks);
    const link: Link = {
      call,
      order: this.links.length,
      outline,
      blocks: blocks.size + (base?.blocks ?? 0),
      ending: contents.blocks.slice(-2),
      parent: undefined,
      otherAgent: false,
      hasChild: false,
    };
    if (named) link.parent = named;
    else if (call.setup.continues || !call.tip) link.parent = this.withoutHistory(link);
    else this.findParent(link, contents, blocks);
    if (link.parent) link.parent.hasChild = true;

    this.links.push(link);
    this.byCall.set(call, link);
    if (call.conversation !== undefined) this.byName.set(call.conversation, link);
    remember(this.byList, outline.key, link, SAME_LIST);
    for (const block of blocks) remember(this.byBlock, block, link, HOLDERS);
  }

  private findParent(link: Link, contents: Contents, blocks: Set<number>): void {
    const extended = this.extended(link, contents);
    // An earlier call's own reply is the one turn that the next call adds. More turns came from calls in between.
    const direct = extended.filter(({ outline }) => outline.replies >= link.outline.replies - 1);
    link.parent = this.summarisedAfterTask(link, direct) ?? sameAgent(link, direct);
    if (link.parent) return;
    const overlapping = link.outline.replies > 0 ? [...this.overlapping(link, contents, blocks), ...extended.slice(0, 1)] : [];
    link.parent =
      overlapping.find((other) => isSameAgent(other.outline, link.outline)) ?? this.summarised(link) ?? this.oneTurnShorter(link);
    if (link.parent) return;
    const others = [...direct, ...overlapping];
    link.parent =
      others.find(({ outline }) => !looksDifferent(outline, link.outline)) ??
      others.find(({ outline }) => outline.replies < link.outline.replies);
    link.otherAgent = link.parent !== undefined;
  }

  /** The calls with whose messages this one starts, newest first. */
  private extended(link: Link, { prefixes }: Contents): Link[] {
    const found: Link[] = [];
    for (const { key, replies } of prefixes.toReversed()) {
      if (found.length > 0 && replies < link.outline.replies - 1) break;
      for (const other of this.byList.get(key) ?? []) if (mayFollow(link, other)) found.push(other);
    }
    return found.sort((a, b) => b.order - a.order);
  }

  /**
   * After an edit, or where the window slides: the calls that hold most of its blocks, or that end with one of them. One that ends
   * right before its newest reply comes first, however little else it shares, since a cut may be undone.
   */
  private overlapping(link: Link, { beforeReply }: Contents, blocks: Set<number>): Link[] {
    const leadsIn = ({ ending }: Link): number => Number(ending.length === 2 && ending.join() === beforeReply.join());
    const shared = new Map<Link, number>();
    for (const block of blocks)
      for (const other of this.byBlock.get(block) ?? []) shared.set(other, (shared.get(other) ?? 0) + 1);
    return [...shared]
      .filter(([other]) => mayFollow(link, other))
      .filter(([other, count]) => count * 2 >= Math.min(other.blocks, link.blocks) || blocks.has(other.ending.at(-1) ?? NaN))
      .sort(([a, inA], [b, inB]) => leadsIn(b) - leadsIn(a) || inB - inA || b.order - a.order)
      .slice(0, HOLDERS)
      .map(([other]) => other);
  }

  /** A summary may replace every message. It then follows the newest history of its agent that is no shorter. */
  private summarised(link: Link): Link | undefined {
    const longer = this.recentLonger(link);
    return longer.length > 0 && holdsSummary(link.outline.first) ? sameAgent(link, longer) : undefined;
  }

  /** A summary may replace all but the user's prompts. The call then only seems to go on from the one that set the task. */
  private summarisedAfterTask(link: Link, extended: Link[]): Link | undefined {
    const { replies, first, last, key } = link.outline;
    if (replies > 0 || first === last || extended.some(({ outline }) => outline.key === key)) return undefined;
    const longer = this.recentLonger(link).filter(({ outline }) => outline.first?.parts[0]?.hash === first?.parts[0]?.hash);
    return longer.length > 0 && holdsSummary(last) ? sameAgent(link, longer) : undefined;
  }

  private recentLonger(link: Link): Link[] {
    return this.recent(link).filter((other) => other.outline.replies > 0 && other.blocks >= link.blocks);
  }

  /** Where every message was changed, all that is left to go by is that a recent call of the same agent was one turn behind. */
  private oneTurnShorter(link: Link): Link | undefined {
    const { outline } = link;
    const open = this.recent(link).filter((other) => !other.hasChild && isSameModel(other.outline.model, outline.model));
    if (outline.replies > 0)
      return sameAgent(
        link,
        open.filter((other) => other.outline.replies === outline.replies - 1),
      );
    const latest = open.find((other) => other.outline.preambleKey === outline.preambleKey);
    return latest && extendsLastMessage(latest.outline, outline) ? latest : undefined;
  }

  /** For a call whose history is on the server, or was not logged. */
  private withoutHistory(link: Link): Link | undefined {
    const { conversation, follows } = link.call;
    if (follows) return this.byCall.get(follows);
    const recent = this.recent(link);
    if (conversation === undefined) return sameAgent(link, recent) ?? recent[0];
    // The first call of a chain gets its name only once the second has been read.
    return this.byName.get(conversation) ?? recent.find(({ call }) => call.conversation === conversation);
  }

  private recent(link: Link): Link[] {
    return this.links
      .slice(-RECENT)
      .filter((other) => mayFollow(link, other))
      .reverse();
  }
}

/** The first with the very same preamble, or else with a like one. Only the second needs the texts. */
function sameAgent({ outline }: Link, candidates: Link[]): Link | undefined {
  const exact = candidates.filter((other) => other.outline.preambleKey === outline.preambleKey);
  return (
    exact.find((other) => isSameModel(other.outline.model, outline.model)) ??
    exact[0] ??
    candidates.find((other) => isSameAgent(other.outline, outline))
  );
}

function mayFollow({ call: { conversation: a } }: Link, { call: { conversation: b } }: Link): boolean {
  return a === undefined || b === undefined || a === b;
}

function remember(index: Map<number, Link[]>, key: number, link: Link, most: number): void {
  const links = index.get(key);
  if (!links) index.set(key, [link]);
  else if (links.push(link) > most) links.shift();
}
