// A file's summary as rows of numbers. Objects are slower to load from the cache: docs/measurements.md has the figure.
import type { Cause } from '../run/misses/cause';
import type { CallSummary, ContentKind, ContentSummary, FileSummary } from './summary';

export interface PackedSummary extends Omit<FileSummary, 'threads'> {
  /** A row holds a name as its place in this list, and an absent value as NaN. */
  names: (string | undefined)[];
  threads: { calls: Float64Array; contents: Float64Array }[];
}

const CALL_CELLS = 24;
const CONTENT_CELLS = 9;

export function pack({ threads, ...rest }: FileSummary): PackedSummary {
  const places = new Map<string | undefined, number>();
  const placeOf = (name: string | undefined): number => places.get(name) ?? places.set(name, places.size).size - 1;
  const callRow = ({
    key = NaN,
    time = NaN,
    model,
    request = NaN,
    line,
    count = NaN,
    usage,
    unloggedOutput,
    price,
  }: CallSummary): number[] => {
    const row = [key, time, placeOf(model), request, line, count, usage.input, usage.cacheRead, usage.cacheWrite, usage.output];
    row.push(unloggedOutput?.tokens ?? NaN, unloggedOutput?.cost ?? NaN);
    if (!price) return row;
    const { bill, shares } = price;
    row.push(bill.input, bill.cacheRead, bill.cacheWrite, bill.output, bill.fees, bill.total);
    row.push(shares.perToken, shares.perNewToken, shares.preamble, shares.unlogged);
    if (shares.miss) row.push(placeOf(shares.miss.cause), shares.miss.cost);
    return row;
  };
  const contentRow = ({ kind, tool, file, tokens, first, last, index, line, live }: ContentSummary): number[] => {
    return [placeOf(kind), placeOf(tool), placeOf(file), tokens, first, last, index, line, Number(live)];
  };
  const packed = threads.map(({ calls, contents }) => ({
    calls: tableOf(calls, CALL_CELLS, callRow),
    contents: tableOf(contents, CONTENT_CELLS, contentRow),
  }));
  return { ...rest, names: [...places.keys()], threads: packed };
}

export function unpack({ names, threads, ...rest }: PackedSummary): FileSummary {
  const callOf = (row: Row): CallSummary => ({
    key: row.optional(),
    time: row.optional(),
    model: names[row.next()],
    request: row.optional(),
    line: row.next(),
    count: row.optional(),
    usage: { input: row.next(), cacheRead: row.next(), cacheWrite: row.next(), output: row.next() },
    unloggedOutput: readUnlogged(row),
    price: row.hasEnded ? undefined : priceOf(row),
  });
  const priceOf = (row: Row): CallSummary['price'] => ({
    bill: {
      input: row.next(),
      cacheRead: row.next(),
      cacheWrite: row.next(),
      output: row.next(),
      fees: row.next(),
      total: row.next(),
    },
    shares: {
      perToken: row.next(),
      perNewToken: row.next(),
      preamble: row.next(),
      unlogged: row.next(),
      miss: row.hasEnded ? undefined : { cause: names[row.next()] as Cause, cost: row.next() },
    },
  });
  const contentOf = (row: Row): ContentSummary => ({
    kind: names[row.next()] as ContentKind,
    tool: names[row.next()],
    file: names[row.next()],
    tokens: row.next(),
    first: row.next(),
    last: row.next(),
    index: row.next(),
    line: row.next(),
    live: row.next() === 1,
  });
  const unpacked = threads.map(({ calls, contents }) => ({
    calls: itemsOf(calls, CALL_CELLS, callOf),
    contents: itemsOf(contents, CONTENT_CELLS, contentOf),
  }));
  return { ...rest, threads: unpacked };
}

function readUnlogged(row: Row): CallSummary['unloggedOutput'] {
  const [tokens, cost] = [row.optional(), row.next()];
  return tokens === undefined ? undefined : { tokens, cost };
}

function tableOf<T>(items: readonly T[], cells: number, rowOf: (item: T) => number[]): Float64Array {
  const table = new Float64Array(items.length * cells).fill(NaN);
  items.forEach((item, at) => table.set(rowOf(item), at * cells));
  return table;
}

function itemsOf<T>(table: Float64Array, cells: number, itemOf: (row: Row) => T): T[] {
  const items: T[] = [];
  for (let at = 0; at < table.length; at += cells) items.push(itemOf(new Row(table, at)));
  return items;
}

/** Gives the cells of a row in their order. */
class Row {
  constructor(
    private readonly table: Float64Array,
    private at: number,
  ) {}

  get hasEnded(): boolean {
    return Number.isNaN(this.table[this.at]);
  }

  next(): number {
    return this.table[this.at++] ?? NaN;
  }

  optional(): number | undefined {
    const cell = this.next();
    return Number.isNaN(cell) ? undefined : cell;
  }
}
