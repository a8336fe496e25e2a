// Fits estimates to recorded usage: the size at each request is the provider's, and estimates only share it out.
import type { Counting } from '../providers/profile';
import { type Anchor, type History, isLogged, samePreamble } from '../transcript/history';
import type { Message, PartInfo } from '../transcript/message';
import type { Request } from '../transcript/transcript';
import { isSameModel } from '../providers/model-name';
import { applyClearing, estimateMessage } from './estimate';
import { type SizedMessage, tokensOf } from './sized-message';
import { sumBy } from '../../base/common/numbers';

/** Growth beyond this multiple of the estimate is context that the log does not show, and no step can free it. */
const MOST_STRETCH = 1.5;
/** Growth below this share of the estimate means that something earlier left the prompt. */
const LEAST_GROWTH = 0.25;

/** How many messages are scaled before all further scaling is left to the end. It keeps the time linear. */
const MOST_SCALED = 2_000_000;

interface Fit {
  /** The part of the preamble that the file does not hold. */
  unlogged: number;
  /** The last recorded prompt size, unless the history has been cleared since. */
  measured: number;
  /** The requests at which the prompt shrank and most of that was taken off the preamble. */
  smallerPreambles: Request[];
}

/** An anchor with the size that its prompt would have had under the history's own preamble. */
interface SizedAnchor extends Anchor {
  size: number;
}

/**
 * Changes the sizes of `preamble` and `items` in place. Nothing if the history has no recorded usage. Requests are taken in their
 * order, so a later one changes a size only if it shows that the prompt lost something, or is counted by another model.
 */
export function fitToUsage(
  history: History,
  preamble: SizedMessage[],
  items: SizedMessage[],
  counting: Counting,
): Fit | undefined {
  const anchors = sizeAnchors(history, counting);
  const [first] = anchors;
  if (!first) return undefined;
  let epoch = 0;
  const clearUpTo = (last: number): void => {
    const isDue = ({ id = '' }: PartInfo): boolean => {
      const at = history.clearedIn.get(id) ?? 0;
      return at > epoch && at <= last;
    };
    if (last > epoch) for (const item of items) applyClearing(item, counting, isDue);
    epoch = last;
  };
  clearUpTo(first.epoch);
  let unlogged = fitOpening(history, preamble, items.slice(0, first.count), first.size);

  // Where two requests cannot be compared, the later one still says what everything before it adds up to.
  let [previous, scaled] = [first, 0];
  let unsettled: SizedAnchor | undefined;
  const smallerPreambles: Request[] = [];
  const settle = (anchor: SizedAnchor, recounted = false): void => {
    clearUpTo(anchor.epoch);
    const sent = items.slice(0, anchor.count);
    const before = { unlogged, held: tokensOf(sent) };
    unlogged = fitTotal({ unlogged, preamble, items: sent }, anchor, recounted);
    if (before.unlogged - unlogged > before.held - tokensOf(sent)) smallerPreambles.push(anchor.request);
    scaled += items.length;
    unsettled = undefined;
  };
  for (const anchor of anchors.slice(1)) {
    const recounted = !isSameModel(previous.request.model, anchor.request.model);
    const growth = anchor.size - previous.size;
    if (recounted || anchor.epoch > previous.epoch || growth < 0) {
      if (unsettled && scaled < MOST_SCALED) settle(unsettled);
      if (scaled < MOST_SCALED) settle(anchor, recounted);
      else unsettled = anchor;
    } else if (!shareGrowth(items.slice(previous.count, anchor.count), growth)) unsettled = anchor;
    previous = anchor;
  }
  if (unsettled) settle(unsettled);
  clearUpTo(history.epoch);
  return {
    unlogged,
    smallerPreambles,
    measured: previous.epoch < history.epoch || previous.request.estimated ? 0 : previous.size,
  };
}

/** A session goes on through a change of tools. In a log of requests, another preamble is another prompt. */
function sizeAnchors({ anchors, prompt }: History, counting: Counting): SizedAnchor[] {
  const sizes = new Map<Message, number>();
  const sizeOf = (message: Message): number =>
    sizes.get(message) ?? sizes.set(message, estimateMessage(message, 0, counting).tokens).get(message) ?? 0;
  const own = prompt.setup.preamble;
  return anchors.flatMap((anchor): SizedAnchor | [] => {
    const { usage, setup } = anchor.request;
    const isSame = samePreamble(prompt.setup, setup);
    if (usage.prompt <= 0 || (!isSame && isLogged(prompt))) return [];
    const change =
      isSame || own.length === 0 || setup.preamble.length === 0 ? 0 : sumBy(own, sizeOf) - sumBy(setup.preamble, sizeOf);
    return { count: anchor.count, request: anchor.request, epoch: anchor.epoch, size: Math.max(1, usage.prompt + change) };
  });
}

/** Fits what the first request sent, and returns the part of its preamble that the file does not hold. */
function fitOpening({ prompt: { setup } }: History, preamble: SizedMessage[], items: SizedMessage[], size: number): number {
  const opening = [...preamble, ...items];
  const [first] = items;
  const gap = first?.message.unloggedPreamble;
  const holdsTools = preamble.some(({ message }) => message.parts[0]?.kind === 'definition');
  // A request with tools holds instructions for them that no file shows.
  const stretch = gap === undefined && (setup.complete ? preamble.length > 0 : holdsTools) ? MOST_STRETCH : 1;
  const rest = setup.complete && preamble.length === 0 ? 0 : Math.max(0, size - Math.round(tokensOf(opening) * stretch));
  scaleTo(opening, size - rest);
  if (!first || gap === undefined || rest <= gap) return rest;
  addTo(first, 0, rest - gap);
  return gap;
}

/** Makes a prompt add up to the anchor's size, and returns its new `unlogged`. `recounted` says that another model counted it. */
function fitTotal(
  { unlogged, preamble, items }: { unlogged: number; preamble: SizedMessage[]; items: SizedMessage[] },
  { size, request }: SizedAnchor,
  recounted: boolean,
): number {
  const room = size - tokensOf(preamble);
  const held = tokensOf(items);
  const last = items.at(-1);
  if (!last) return Math.max(0, room);
  if (held + unlogged <= room) {
    const all = [...preamble, ...items];
    const stretch = recounted ? Math.min(MOST_STRETCH, size / Math.max(1, tokensOf(all) + unlogged)) : 1;
    if (recounted) scaleTo(all, Math.floor(tokensOf(all) * stretch));
    const stretched = Math.floor(unlogged * stretch);
    addExtra(last, size - tokensOf(all) - stretched);
    return stretched;
  }
  let kept = unlogged > room ? Math.max(0, room - held) : unlogged;
  shedThinking(items, held + kept - room);
  const left = tokensOf(items);
  // A client that is started again may offer fewer tools. That is likelier than the loss of half of the messages.
  if (request.usage.cacheRead < kept && room - kept < left / 2 && room - left >= kept / 2) kept = room - left;
  else if (recounted && room >= 0) {
    const share = Math.max(1 / MOST_STRETCH, size / Math.max(1, tokensOf(preamble) + kept + left));
    scaleTo(preamble, Math.floor(tokensOf(preamble) * share));
    kept = Math.floor(kept * share);
  }
  if (room >= 0) scaleTo(items, size - tokensOf(preamble) - kept);
  else scaleTo([...preamble, ...items], size);
  return kept;
}

/** Shares the growth between two requests among the messages between them. False if it is too small to be theirs. */
export function shareGrowth(between: SizedMessage[], growth: number): boolean {
  const estimate = tokensOf(between);
  const last = between.at(-1);
  if (!last || growth < estimate * LEAST_GROWTH) return false;
  const shared = Math.min(growth, Math.round(estimate * MOST_STRETCH));
  scaleTo(between, shared);
  if (shared === growth) return true;
  const isHidden = (part: PartInfo): boolean => part.kind === 'thinking' && part.chars === 0 && !part.opaque;
  for (const isOwner of [isHidden, ({ rough }: PartInfo): boolean => rough === true]) {
    const owner = between.find((item) => item.message.parts.some(isOwner));
    if (!owner) continue;
    addTo(owner, owner.message.parts.findIndex(isOwner), growth - shared);
    return true;
  }
  addExtra(last, growth - shared);
  return true;
}

function addExtra(item: SizedMessage, tokens: number): void {
  item.extra += tokens;
  item.tokens += tokens;
}

function addTo(item: SizedMessage, part: number, tokens: number): void {
  item.sizes[part] = (item.sizes[part] ?? 0) + tokens;
  item.tokens += tokens;
}

/** Thinking is what providers drop unasked, oldest first, so a prompt that shrank lost that before anything else. */
function shedThinking(items: SizedMessage[], excess: number): void {
  let left = excess;
  for (const item of items) {
    if (left <= 0) return;
    item.message.parts.forEach(({ kind }, part) => {
      const tokens = kind === 'thinking' ? Math.min(left, item.sizes[part] ?? 0) : 0;
      addTo(item, part, -tokens);
      left -= tokens;
    });
  }
}

/** Scales every part alike, to whole numbers that add up to exactly `total`. */
export function scaleTo(items: SizedMessage[], total: number): void {
  const whole = tokensOf(items);
  let seen = 0;
  let given = 0;
  const share = (tokens: number): number => {
    seen += tokens;
    const before = given;
    given = whole === 0 ? total : Math.round(total * (seen / whole));
    return given - before;
  };
  for (const item of items) {
    const before = given;
    for (let part = 0; part < item.sizes.length; part++) item.sizes[part] = share(item.sizes[part] ?? 0);
    item.extra = share(item.extra);
    item.tokens = given - before;
  }
}
