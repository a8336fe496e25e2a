import type { ModelPrice } from '@pydantic/genai-prices';
import { plainModelName, profileOf } from './profile';
import rules from './rules.json';

/** US dollars per million tokens. */
export interface Rates {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /** For the provider's long lifetime. */
  cacheWriteLong: number;
  output: number;
}

/** By model name. What is left out comes from the bundled price, or follows from `input`. */
export type UserPrices = Record<string, Partial<Rates>>;

/** Prices vary with the prompt's size and the date. Nothing means that no price is known. */
export type PriceList = (model: string | undefined, promptTokens: number, time?: number) => Rates | undefined;

/** How a prompt's tokens are billed. */
export interface Split {
  read: number;
  write: number;
  uncached: number;
}

const OVERRIDES = rules.prices.map((entry) => ({ ...entry, pattern: new RegExp(entry.match) }));
export const RATE_FIELDS = ['input', 'cacheRead', 'cacheWrite', 'cacheWriteLong', 'output'] as const;
const HALF_HOUR = 1_800_000;

/** Later layers win: the bundled data, our dated overrides, the user's own. The data is large, so it loads on first use. */
export async function loadPrices(user: UserPrices = {}): Promise<PriceList> {
  const { calcPrice } = await import('@pydantic/genai-prices');
  const own = new Map(Object.entries(user).map(([name, rates]) => [plainModelName(name), validRates(rates)]));
  const known = new Map<string, (promptTokens: number) => Rates | undefined>();

  const resolve = (model: string, time: number): ((promptTokens: number) => Rates | undefined) => {
    const name = plainModelName(model);
    const bundled = calcPrice({}, name, { timestamp: new Date(time) })?.model_price;
    const override = validRates(OVERRIDES.find(({ pattern }) => pattern.test(name)));
    const mine = own.get(name) ?? own.get(name.replace(/-(?:\d{8}|\d{4}-\d\d-\d\d)$/, '')) ?? {};
    return (promptTokens) => complete(model, { ...(bundled && fromBundled(bundled, promptTokens)), ...override }, mine);
  };

  return (model, promptTokens, time = Date.now()) => {
    if (model === undefined) return undefined;
    // Prices change on a date or at a time of day, never within a half hour.
    const key = `${Math.floor(time / HALF_HOUR)} ${model}`;
    let rates = known.get(key);
    if (!rates) known.set(key, (rates = resolve(model, time)));
    return rates(promptTokens);
  };
}

function validRates(rates: Partial<Rates> | null | undefined): Partial<Rates> {
  const valid = RATE_FIELDS.filter(
    (field) => typeof rates?.[field] === 'number' && rates[field] >= 0 && Number.isFinite(rates[field]),
  );
  return Object.fromEntries(valid.map((field) => [field, rates?.[field]]));
}

function fromBundled(prices: ModelPrice, promptTokens: number): Partial<Rates> {
  const rate = (key: string): number | undefined => {
    const price = prices[key];
    return typeof price === 'object' ? (price.tiers.findLast(({ start }) => promptTokens > start)?.price ?? price.base) : price;
  };
  return {
    input: rate('input_mtok'),
    cacheRead: rate('cache_read_mtok'),
    cacheWrite: rate('cache_write_mtok'),
    cacheWriteLong: rate('cache_write_1h_mtok'),
    output: rate('output_mtok'),
  };
}

function complete(model: string, listed: Partial<Rates>, mine: Partial<Rates>): Rates | undefined {
  const input = mine.input ?? listed.input;
  if (input === undefined || (input === 0 && mine.input === undefined)) return undefined;
  // The cache rates are multiples of the input price, so they follow it.
  const scale = listed.input ? input / listed.input : 1;
  const follow = (field: keyof Rates): number | undefined =>
    mine[field] ?? (listed[field] === undefined ? undefined : listed[field] * scale);
  const { kind } = profileOf(model, 'chat').cache;
  const usual = kind === 'automatic' ? undefined : rules.multipliers[kind];
  const cacheWrite = follow('cacheWrite') ?? input * (listed.input ? 1 : (usual?.write ?? 1));
  return {
    input,
    cacheRead: follow('cacheRead') ?? input * (listed.input ? 1 : (usual?.read ?? 1)),
    cacheWrite,
    cacheWriteLong: follow('cacheWriteLong') ?? (usual && cacheWrite > input ? input * usual.longWrite : cacheWrite),
    output: mine.output ?? listed.output ?? 0,
  };
}

/** In millionths of a millionth of a dollar: a whole number, so that break-evens are exact. */
export function exactCost({ read, write, uncached }: Split, rates: Rates, long: boolean): number {
  const units = (rate: number): number => Math.round(rate * 1e6);
  return (
    read * units(rates.cacheRead) + write * units(long ? rates.cacheWriteLong : rates.cacheWrite) + uncached * units(rates.input)
  );
}

export function toDollars(exact: number): number {
  return exact / 1e12;
}

export function costOf(split: Split, rates: Rates, long: boolean): number {
  return toDollars(exactCost(split, rates, long));
}
