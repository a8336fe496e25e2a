// Adds up what each kind of content cost, over the calls that count.
import type { CostPart, CostPartKind, SessionPlace } from './report';
import type { ThreadSummary } from './summary';

const PLACES = 5;
const LISTED_FILES = 100;

export class PartTotals {
  private readonly parts = new Map<CostPartKind, Map<string | undefined, CostPart>>();

  /** `counted` says for each of the thread's calls whether it counts. */
  addThread(file: string, thread: number, { calls, contents }: ThreadSummary, counted: readonly boolean[]): void {
    const prices = calls.map(({ price }, request) => (counted[request] ? price : undefined));
    const placeOf = (call: number): Omit<SessionPlace, 'cost'> => ({
      file,
      thread,
      request: calls[call]?.request,
      line: calls[call]?.line ?? 1,
    });
    // What one token cost in all calls before each.
    const before = new Float64Array(calls.length + 1);
    const whole = { preamble: 0, unlogged: 0, output: 0, fees: 0 };
    prices.forEach((price, request) => {
      before[request + 1] = (before[request] ?? 0) + (price?.shares.perToken ?? 0);
      if (!price) return;
      const { bill, shares } = price;
      whole.preamble += shares.preamble;
      whole.unlogged += shares.unlogged;
      whole.output += bill.output;
      whole.fees += bill.fees;
      if (shares.miss) this.add('miss', shares.miss.cause, { ...placeOf(request), cost: shares.miss.cost });
    });
    const opening = counted.indexOf(true);
    for (const kind of ['preamble', 'unlogged', 'output', 'fees'] as const)
      this.add(kind, undefined, { ...placeOf(opening), cost: whole[kind] });
    for (const { kind, tool, file: path, tokens, first, last, index, line, live } of contents) {
      const cost = tokens * ((before[last + 1] ?? 0) - (before[first] ?? 0) + (prices[first]?.shares.perNewToken ?? 0));
      const place = { file, thread, request: live ? undefined : calls[last]?.request, index, line, cost };
      this.add(kind, tool, place);
      if (path !== undefined) this.add('file', path, place);
    }
  }

  add(kind: CostPartKind, name: string | undefined, place: SessionPlace): void {
    const { cost } = place;
    if (cost === 0) return;
    let named = this.parts.get(kind);
    if (!named) this.parts.set(kind, (named = new Map<string | undefined, CostPart>()));
    let part = named.get(name);
    if (!part) named.set(name, (part = { kind, name, cost: 0, estimated: kind !== 'output' && kind !== 'fees', places: [] }));
    part.cost += cost;
    const { places } = part;
    if (cost <= (places.length < PLACES ? 0 : (places[PLACES - 1]?.cost ?? 0))) return;
    places.splice(places.findLastIndex((other) => other.cost >= cost) + 1, 0, place);
    if (places.length > PLACES) places.pop();
  }

  lists(): { byPart: CostPart[]; byFile: CostPart[] } {
    const parts = [...this.parts.values()].flatMap((named) => [...named.values()]).sort(byCost);
    return {
      byPart: parts.filter(({ kind }) => kind !== 'file'),
      byFile: parts.filter(({ kind }) => kind === 'file').slice(0, LISTED_FILES),
    };
  }
}

function byCost(a: { cost: number }, b: { cost: number }): number {
  return b.cost - a.cost;
}
