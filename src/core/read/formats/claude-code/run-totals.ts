// A stream's results state running totals by model. They hold calls that it never shows: most of a subagent's, and the client's own.
import { sumBy } from '../../../base/common/numbers';
import type { JsonRecord } from '../../../base/json/records';
import { asObject, asText, type JsonObject } from '../../../base/json/value';
import { isSameModel, plainModelName } from '../../../model/providers/model-name';
import type { Request, SummedCalls, Thread, Transcript } from '../../../model/transcript/transcript';
import { isBilled, subtractUsage, TOKEN_FIELDS, tokenCount, type Usage } from '../../../model/transcript/usage';
import { addExtra, UsageReader } from '../../reader/usage';

const NOTHING: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, longWrite: 0, prompt: 0 };

interface ModelTotal {
  stated: Usage;
  /** The calls that the stream shows, and what was found missing at earlier results. */
  counted: Usage;
  searches: number;
}

export class RunTotals {
  readonly unshown: SummedCalls[] = [];
  clientTotal: Transcript['clientTotal'];
  /** Of the model that made the main thread's last call. */
  window: number | undefined;
  private models = new Map<string, ModelTotal>();
  /** What the runs cost whose totals have ended, and what the current one has so far. */
  private readonly cost = { ended: 0, current: 0 };
  /** How many of each thread's requests the results so far have covered. */
  private readonly covered = new Map<Thread, number>();

  constructor(private readonly usage: UsageReader) {}

  /** The next result counts from nothing again. */
  restart(): void {
    this.models = new Map();
    this.cost.ended += this.cost.current;
    this.cost.current = 0;
  }

  addResult({ value, line }: JsonRecord, threads: readonly Thread[]): void {
    const stated = Object.entries(asObject(value.modelUsage)).map(([model, figures]) => ({
      model,
      usage: this.readUsage(asObject(figures), line),
      window: tokenCount(asObject(figures).contextWindow) || undefined,
      searches: tokenCount(asObject(figures).webSearchRequests) ?? 0,
    }));
    // A run that crashed states zeros.
    if (!stated.some(({ usage }) => isBilled(usage))) return;
    const shown = this.takeNewRequests(threads);
    const before = sumBy([...this.models.values()], (total) => total.stated.prompt);
    // A file may hold several runs, and older releases do not carry a total over a resume.
    if (sumBy(stated, ({ usage }) => usage.prompt) < before + sumBy(shown, ({ usage }) => usage.prompt)) this.restart();

    const [largest] = stated.toSorted((a, b) => b.usage.prompt - a.usage.prompt);
    const keyFor = ({ model = '' }: Request): string | undefined =>
      // Behind a gateway, a reply may give its model another name.
      (stated.find((each) => isSameModel(plainModelName(each.model), plainModelName(model))) ?? largest)?.model;
    const keys = shown.map(keyFor);
    const last = threads[0]?.requests.at(-1);
    this.window = stated.find(({ model }) => last && model === keyFor(last))?.window ?? this.window;
    for (const { model, usage, searches } of stated) {
      const total = this.models.get(model) ?? { stated: NOTHING, counted: NOTHING, searches: 0 };
      const own = shown.filter((_request, at) => keys[at] === model).map((request) => request.usage);
      const counted = own.reduce(addUsage, total.counted);
      const searched = total.searches + sumBy(own, ({ extras }) => extras?.web_search ?? 0);
      const missing = subtractUsage(usage, counted);
      this.models.set(model, { stated: usage, counted: addUsage(counted, missing), searches: Math.max(searches, searched) });
      addExtra(missing, 'web_search', searches - searched);
      // The size of no single prompt is known, so the price is that of a short one.
      const sum = { id: asText(value.uuid), count: 0, model, time: shown.at(-1)?.time, usage: { ...missing, prompt: 0 } };
      if (isBilled(missing)) this.unshown.push(sum);
    }
    if (typeof value.total_cost_usd !== 'number') return;
    this.cost.current = value.total_cost_usd;
    this.clientTotal = { cost: this.cost.ended + this.cost.current, line };
  }

  private takeNewRequests(threads: readonly Thread[]): Request[] {
    return threads.flatMap((thread) => {
      const fresh = thread.requests.slice(this.covered.get(thread));
      this.covered.set(thread, thread.requests.length);
      return fresh;
    });
  }

  private readUsage(figures: JsonObject, line: number): Usage {
    const {
      inputTokens: input,
      cacheReadInputTokens: cacheRead,
      cacheCreationInputTokens: cacheWrite,
      outputTokens: output,
    } = figures;
    return this.usage.of({ input, cacheRead, cacheWrite, output, longWrite: figures.cacheCreationEphemeral1hInputTokens }, line);
  }
}

function addUsage(a: Usage, b: Usage): Usage {
  const total = { ...NOTHING, prompt: a.prompt + b.prompt };
  for (const field of TOKEN_FIELDS) total[field] = a[field] + b[field];
  return total;
}
