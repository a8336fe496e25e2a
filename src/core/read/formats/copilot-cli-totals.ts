// A Copilot CLI session's usage. Its file has a call's output, but input only in the totals of a closing or a checkpoint.
import { sumBy } from '../../base/common/numbers';
import type { JsonRecord } from '../../base/json/records';
import { asList, asObject, asText, type JsonObject, textOf } from '../../base/json/value';
import type { SummedCalls } from '../../model/transcript/transcript';
import { isBilled, subtractUsage, tokenCount } from '../../model/transcript/usage';
import { timeOf } from '../reader/time';
import { UsageReader } from '../reader/usage';

const FIGURES = ['inputTokens', 'cacheReadTokens', 'cacheWriteTokens', 'outputTokens'];

export class SessionTotals {
  private readonly settled: SummedCalls[] = [];
  /** What the latest closing stated. */
  private stated: SummedCalls[] = [];
  /** The calls since then. */
  private readonly since = new Map<unknown, SummedCalls>();

  constructor(private readonly usage: UsageReader) {}

  /** How many calls have only their output. */
  get open(): number {
    return this.pending().filter(({ usage }) => usage.prompt === 0).length;
  }

  list(): SummedCalls[] {
    return [...this.settled, ...this.pending()].filter(({ usage }) => isBilled(usage));
  }

  /** One call's reply may come in several events. */
  addReply(record: JsonRecord, model: string | undefined): void {
    const { apiCallId, outputTokens } = asObject(record.value.data);
    const [known, call] = [this.since.get(apiCallId), this.readSum(record, model, { outputTokens }, 1)];
    if (!known) this.since.set(apiCallId ?? record, call);
    else if (known.usage.prompt === 0) known.usage.output += call.usage.output;
  }

  /** The SDK reports each call's usage, though the session's file does not keep it. */
  addCall(record: JsonRecord, model: string | undefined): void {
    const figures = asObject(record.value.data);
    // A compaction states its own.
    if (figures.interactionType !== 'conversation-compaction')
      this.since.set(figures.apiCallId ?? record, this.readSum(record, model, figures, 1));
  }

  /** The totals by model leave this call out. */
  addCompaction(record: JsonRecord, model: string | undefined): void {
    const figures = asObject(asObject(record.value.data).compactionTokensUsed);
    this.settled.push(this.readSum(record, asText(figures.model) ?? model, figures, 1));
  }

  /** Of a closing or a checkpoint. Only what has been added since the last one belongs to its time. */
  addTotals(record: JsonRecord): void {
    const sums = [...groupByModel(asObject(record.value.data))].map(([model, all]) => {
      const addUp = (part: string, field: string): number =>
        sumBy(all, (metrics) => tokenCount(asObject(metrics[part])[field]) ?? 0);
      const figures = Object.fromEntries(FIGURES.map((field) => [field, addUp('usage', field)]));
      return this.readSum(record, model, figures, addUp('requests', 'count'));
    });
    if (sums.length === 0) return;
    // After a resume, some releases count on and others start again. The number of calls tells which.
    const countsOn = countCalls(sums) - this.pending().length >= countCalls(this.stated) / 2;
    for (const sum of sums) {
      const before = countsOn ? this.stated.find(({ model }) => model === sum.model) : undefined;
      const added = before && { count: Math.max(0, sum.count - before.count), usage: subtractUsage(sum.usage, before.usage) };
      this.settled.push({ ...sum, ...added });
    }
    this.stated = sums;
    this.since.clear();
  }

  /** Where the SDK reports every call, a reply is no further one, even if it does not name its call. */
  private pending(): SummedCalls[] {
    const calls = [...this.since];
    const isReported = calls.some(([, { usage }]) => usage.prompt > 0);
    return calls.flatMap(([key, call]) => (isReported && call.usage.prompt === 0 && typeof key !== 'string' ? [] : call));
  }

  private readSum({ value, line }: JsonRecord, model: string | undefined, figures: JsonObject, count: number): SummedCalls {
    const usage = this.usage.openai(
      {
        input_tokens: figures.inputTokens ?? figures.input,
        cached_tokens: figures.cacheReadTokens ?? figures.cachedInput,
        cache_write_tokens: figures.cacheWriteTokens,
        output_tokens: figures.outputTokens ?? figures.output,
      },
      line,
    );
    return { id: asText(value.id) && `${textOf(value.id)}:${model}`, count, model, time: timeOf(value.timestamp), usage };
  }
}

/** A checkpoint lists a model once for each provider that served it. */
function groupByModel({ modelMetrics, providerModelMetrics }: JsonObject): Map<string | undefined, JsonObject[]> {
  const groups = new Map<string | undefined, JsonObject[]>(
    Object.entries(asObject(modelMetrics)).map(([model, metrics]) => [model, [asObject(metrics)]]),
  );
  if (groups.size > 0) return groups;
  for (const { modelId, metrics } of asList(providerModelMetrics).map(asObject))
    groups.set(asText(modelId), [...(groups.get(asText(modelId)) ?? []), asObject(metrics)]);
  return groups;
}

function countCalls(sums: readonly SummedCalls[]): number {
  return sumBy(sums, ({ count }) => count);
}
