// What a recorded call cost.
import { feeOf, type Modifier } from '../../model/providers/modifiers';
import type { PriceList, Rates, ServedRates } from '../../model/providers/prices';
import { type Usage, withoutPasses } from '../../model/transcript/usage';

/** All that a bill depends on. It survives JSON. */
interface BilledCall {
  model?: string | undefined;
  usage: Usage;
  time?: number | undefined;
}

/** In US dollars. */
export interface Bill {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
  /** For the provider's own tools, such as web search. */
  fees: number;
  total: number;
}

/** Something that a call used, and whose price is not known. */
export type Unpriced = { model: string } & (
  | ({ kind: 'modifier' } & Modifier)
  | { kind: 'extra'; name: string }
  | { kind: 'pass' }
);

/** `line` is that of the first request. */
export type UnpricedUse = Unpriced & { line: number | undefined; requests: number };

/**
 * The rates of a call's own model, as it was served. `model` replaces the recorded one, and `promptTokens` asks what a prompt of
 * another size would have paid in its place.
 */
export function ratesFor(prices: PriceList, call: BilledCall, model?: string, promptTokens?: number): ServedRates | undefined {
  return prices(model ?? call.model, promptTokens ?? call.usage.prompt, call.time, call.usage.terms);
}

/** Nothing if a model that worked on the call has no price. What `unpricedIn` lists is left out. */
export function computeBill(prices: PriceList, call: BilledCall, model?: string): Bill | undefined {
  const bill = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, fees: 0, total: 0 };
  for (const part of partsOf(call, model)) {
    const rates = ratesFor(prices, part);
    if (!rates) return undefined;
    const { input, cacheRead, cacheWrite, longWrite, output, extras } = part.usage;
    bill.input += (input * rates.input) / 1e6;
    bill.cacheRead += (cacheRead * rates.cacheRead) / 1e6;
    bill.cacheWrite += ((cacheWrite - longWrite) * rates.cacheWrite + longWrite * rates.cacheWriteLong) / 1e6;
    bill.output += (output * rates.output) / 1e6;
    if (extras) for (const [name, count] of Object.entries(extras)) bill.fees += count * (feeOf(part.model ?? '', name) ?? 0);
  }
  bill.total = promptCost(bill) + bill.output + bill.fees;
  return bill;
}

export function promptCost({ input, cacheRead, cacheWrite }: Bill): number {
  return input + cacheRead + cacheWrite;
}

/** What a call paid, on average, for a token of its own prompt that it did not read. */
export function unreadRate(call: BilledCall, rates: Rates): number {
  const { cacheWrite, longWrite, input } = withoutPasses(call.usage);
  const paid = input * rates.input + (cacheWrite - longWrite) * rates.cacheWrite + longWrite * rates.cacheWriteLong;
  return (cacheWrite + input === 0 ? rates.input : paid / (cacheWrite + input)) / 1e6;
}

/** What a call paid for the tokens that it missed, beyond reading them. */
export function missCostOf(call: BilledCall, rates: Rates, repaidTokens: number): number {
  return repaidTokens * (unreadRate(call, rates) - rates.cacheRead / 1e6);
}

/** What keeps the bills of these calls from being whole, apart from a call's own model having no price. */
export function unpricedIn(prices: PriceList, calls: Iterable<BilledCall & { line?: number }>, model?: string): UnpricedUse[] {
  const uses = new Map<string, UnpricedUse>();
  for (const call of calls) {
    const { terms, extras, passes } = call.usage;
    if (!(terms ?? extras ?? passes ?? ratesFor(prices, call, model)?.unpriced)) continue;
    for (const unpriced of unpricedInCall(prices, call, model)) {
      const key = JSON.stringify(unpriced);
      const use = uses.get(key) ?? { ...unpriced, line: call.line, requests: 0 };
      uses.set(key, { ...use, requests: use.requests + 1 });
    }
  }
  return [...uses.values()];
}

function unpricedInCall(prices: PriceList, call: BilledCall, override?: string): Unpriced[] {
  const [own, ...passes] = partsOf(call, override);
  const [model, rates] = [own.model, ratesFor(prices, own)];
  if (model === undefined || !rates) return [];
  const extras = Object.keys(own.usage.extras ?? {}).filter((name) => feeOf(model, name) === undefined);
  return [
    ...(rates.unpriced ?? []).map((modifier): Unpriced => ({ kind: 'modifier', model, ...modifier })),
    ...extras.map((name): Unpriced => ({ kind: 'extra', model, name })),
    ...passes.filter((pass) => !ratesFor(prices, pass)).map((pass): Unpriced => ({ kind: 'pass', model: pass.model ?? model })),
  ];
}

/** The call's own work, then each pass. Another model's pass shares the call's tier and region, but not its speed. */
function partsOf({ model: recorded, usage, time }: BilledCall, override?: string): [BilledCall, ...BilledCall[]] {
  const model = override ?? recorded;
  const passes = (usage.passes ?? []).map((pass): BilledCall => {
    const isOwn = pass.model === undefined || pass.model === recorded;
    const terms = isOwn ? usage.terms : { ...usage.terms, speed: undefined };
    return { model: isOwn ? model : pass.model, usage: { ...pass.usage, terms }, time };
  });
  return [{ model, usage: withoutPasses(usage), time }, ...passes];
}
