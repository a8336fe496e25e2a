// The tools, servers and skills that a thread's requests offered and that were never used, and what sending them cost.
import { sumBy } from '../base/common/numbers';
import { profileFor } from '../model/providers/profile';
import { estimateMessage } from '../model/tokens/estimate';
import { listSkillsAndAgents, listTools } from '../model/tokens/offered';
import type { SizedMessage } from '../model/tokens/sized-message';
import { loadText } from '../model/transcript/body';
import { isInstruction, type Message, type MessageId } from '../model/transcript/message';
import { listTurns, messagesOf, type Thread, turnsTo } from '../model/transcript/transcript';
import type { OfferName } from '../read/reader/settings';
import { splitLike } from '../run/cache/recorded';
import type { SizedRequest } from '../run/cache/sized-requests';
import type { Agent } from './agent';
import { tokensIn } from './ledger';
import { countOffers, findServer, identifyOffer, listUses, testUnused } from './offers';
import type { UnusedOffer } from './result';
import type { Variant } from './variants';

/** Where one message holds an offer, or a part of it. */
interface Entry extends OfferName {
  message: Message;
  tokens: number;
  isUsed: boolean;
}

/** The requests without them. */
export function withoutUnused(thread: Thread, agent: Agent): Variant {
  const entries = findEntries(thread, agent);
  const used = new Set([
    ...(agent.threads ?? [thread]).flatMap(listUses),
    ...entries.filter(({ isUsed }) => isUsed).map(identifyOffer),
  ]);
  const isUnused = testUnused(entries, used);
  const offers = new Map<string, UnusedOffer>();
  const byMessage = new Map<MessageId, { offer: UnusedOffer; tokens: number }[]>();
  for (const entry of entries) {
    const { kind, name, title, message, tokens } = entry;
    const key = identifyOffer(entry);
    if (!isUnused(entry) || tokens === 0 || (kind === 'tool' && agent.settings?.essentialTools?.includes(name))) continue;
    const offer = offers.get(key) ?? { kind, name, tokens: 0, cost: 0 };
    offers.set(key, offer);
    offer.title ??= title;
    if (!byMessage.get(message.id)?.push({ offer, tokens })) byMessage.set(message.id, [{ offer, tokens }]);
  }
  const unused = [...offers.values()];
  const holders = new HoldersInPrompt(new Set(byMessage.keys()));
  return {
    name: 'smaller-preamble',
    label: 'Switch off what was never used',
    kind: 'setting',
    description:
      unused.length > 0
        ? `What happened, without the ${countOffers(unused)} that the requests offered and that nothing used.`
        : entries.length > 0
          ? 'The tools, servers and skills that the log shows were used, or are essential.'
          : 'The log does not show which tools, servers and skills were sent.',
    setting: agent.settings?.switchOff(unused, agent.release),
    unused,
    step(sized, billed) {
      if (unused.length === 0) return {};
      const prompt = tokensIn(billed.split);
      const sent = new Map<UnusedOffer, number>();
      let [cut, cutFromRead] = [0, 0];
      for (const { message, start, tokens: size } of holders.advance(sized))
        for (const { offer, tokens } of byMessage.get(message.id) ?? []) {
          sent.set(offer, (sent.get(offer) ?? 0) + tokens);
          cut += tokens;
          cutFromRead += tokens * Math.min(1, Math.max(0, billed.split.read - start) / Math.max(1, size));
        }
      if (cut === 0 || cut >= prompt) return {};
      const split = splitLike(sized.forecast.request, prompt - cut, Math.max(0, billed.split.read - Math.round(cutFromRead)));
      const saving = billed.price(billed.split) - billed.price(split);
      for (const [offer, tokens] of sent) {
        offer.tokens = Math.max(offer.tokens, tokens);
        offer.cost = billed.cost === null || offer.cost === null ? null : offer.cost + (saving * tokens) / cut;
      }
      return { split };
    },
  };
}

function findEntries(thread: Thread, { settings }: Agent): Entry[] {
  const { counting } = profileFor(thread.head);
  const size = (message: Message): SizedMessage => estimateMessage(message, 0, counting);
  const messages = [...new Set(messagesOf(listTurns(thread)))];
  const preamble = [...new Set([...thread.requests.flatMap(({ setup }) => setup.preamble), ...messages.filter(isInstruction)])];
  const sized = {
    preamble: preamble.map(size),
    items: messages.filter(({ parts }) => parts.some(({ injected }) => injected === 'skills' || injected === 'tools')).map(size),
  };
  const entries = [...listTools(thread, sized), ...listSkillsAndAgents(thread, sized)].flatMap(
    ({ kind, name, tokens, calls, message }): Entry | [] => {
      if (kind === 'agent' || (kind === 'tool' && isDeferred(message, name))) return [];
      const server = kind === 'tool' ? findServer(name) : undefined;
      return { kind: server ? 'server' : kind, name: server ?? name, message, tokens, isUsed: calls > 0 };
    },
  );
  let calls: string[] | undefined;
  const isNamedInCall = (sign: string): boolean =>
    (calls ??= messages.flatMap((message) =>
      message.parts.flatMap(({ kind }, at) => (kind === 'call' ? loadText(message, at) : [])),
    )).some((text) => text.includes(sign));
  for (const { message, sizes } of settings ? new Set([...sized.preamble, ...sized.items]) : [])
    message.parts.forEach(({ kind, injected, chars }, at) => {
      if (injected !== 'tools' && !(kind === 'text' && message.role === 'developer')) return;
      for (const { kind, name, title, sign, chars: own } of settings?.readListing(loadText(message, at)) ?? []) {
        const tokens = Math.round(((sizes[at] ?? 0) * own) / chars);
        entries.push({ kind, name, title, message, tokens, isUsed: sign !== undefined && isNamedInCall(sign) });
      }
    });
  return entries;
}

/** Such a definition is sent, but enters the prompt only once the model asks for it. */
function isDeferred(message: Message, name: string): boolean {
  return /"defer_loading":\s*true/.test(
    loadText(
      message,
      message.parts.findIndex((part) => part.name === name),
    ),
  );
}

/** A stretch of a prompt. */
interface Holder {
  message: Message;
  start: number;
  tokens: number;
}

/** Follows some messages from one request to the next. */
class HoldersInPrompt {
  private opening: Message[] = [];
  private readonly inHistory: (Holder & { position: number })[] = [];

  constructor(private readonly ids: ReadonlySet<MessageId>) {}

  advance({ forecast: { request }, items, itemTokens, preambleTokens, shared }: SizedRequest): Holder[] {
    const { inHistory } = this;
    if (shared === 0) {
      const messages = messagesOf(turnsTo(request.tip));
      this.opening = messages.slice(0, messages.length - items.length);
    }
    while ((inHistory.at(-1)?.position ?? -1) >= shared) inHistory.pop();
    const added = items.slice(shared);
    let start = preambleTokens + itemTokens - sumBy(added, ({ tokens }) => tokens);
    added.forEach(({ message, tokens }, at) => {
      if (this.ids.has(message.id)) inHistory.push({ message, start, tokens, position: shared + at });
      start += tokens;
    });
    const preamble = [...request.setup.preamble, ...this.opening].map((message) => ({
      message,
      start: 0,
      tokens: preambleTokens,
    }));
    return [...preamble, ...inHistory];
  }
}
