import { asList, asObject, asText, isObject, type JsonObject } from '../../base/json/value';
import { type Terms, TOKEN_FIELDS, type Usage, tokenCount } from '../../model/transcript/usage';
import type { WarningLog } from '../../base/common/warnings';

/** What providers call the list price, and what they write when they have nothing to say. */
const STANDARD = new Set([
  '',
  'standard',
  'normal',
  'default',
  'auto',
  'standard_only',
  'on_demand',
  'global',
  'not_available',
  'unspecified',
]);

function termOf(value: unknown): string | undefined {
  if (typeof value !== 'string' || STANDARD.has(value)) return undefined;
  const term = value
    .slice(0, 40)
    .toLowerCase()
    .replace(/^(?:on_demand|service_tier|traffic_type)_/, '');
  return STANDARD.has(term) ? undefined : term;
}

/** From the providers' own values. Nothing if all are standard. */
export function termsOf(stated: { [Key in keyof Terms]?: unknown }): Terms | undefined {
  const speed = termOf(stated.speed);
  const tier = termOf(stated.tier);
  const region = termOf(stated.region);
  return (speed ?? tier ?? region) ? { speed, tier, region } : undefined;
}

export function addExtra(usage: Usage, name: string, count: number): void {
  if (count > 0) usage.extras = { ...usage.extras, [name]: count };
}

/** Where a usage object says how its writes divide by lifetime: the tokens with the long one. */
export function statedLongWrite(usage: JsonObject): unknown {
  const details = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details);
  const anthropic = usage.cache_creation ?? details.cache_creation_token_details ?? details.cache_creation;
  if (isObject(anthropic)) return anthropic.ephemeral_1h_input_tokens ?? 0;
  const openai = details.cache_write_tokens_details ?? usage.cache_write_tokens_details;
  if (isObject(openai)) return openai.ttl_12h_tokens ?? 0;
  const bedrock = asList(usage.cacheDetails).map(asObject);
  if (bedrock.length > 0) return bedrock.find(({ ttl }) => ttl === '1h')?.inputTokens ?? 0;
  return usage.claude_cache_creation_1_h_tokens;
}

/** Reads the providers' usage objects into one shape, and warns of figures that cannot be true. */
export class UsageReader {
  private line = 0;

  constructor(private readonly warnings: WarningLog) {}

  /** Tells the provider by the names of the fields. */
  any(usage: JsonObject, line: number): Usage {
    if ('inputTokens' in usage) return this.bedrock(usage, line);
    if ('total_input_tokens' in usage) return this.interactions(usage, line);
    if ('promptTokenCount' in usage || 'prompt_token_count' in usage) return this.gemini(usage, line);
    return isAnthropicUsage(usage) ? this.anthropic(usage, line) : this.openai(usage, line);
  }

  anthropic(figures: JsonObject, line: number): Usage {
    this.line = line;
    const usage = this.anthropicPass(figures);
    if (figures.iterations) this.addIterations(usage, asList(figures.iterations).map(asObject));
    this.addServed(usage, figures);
    return usage;
  }

  /** Chat, Responses, Codex, DeepSeek and gateways, whose prompt figure includes what was read and written. */
  openai(figures: JsonObject, line: number): Usage {
    this.line = line;
    const details = asObject(figures.prompt_tokens_details ?? figures.input_tokens_details);
    const outputDetails = asObject(figures.completion_tokens_details ?? figures.output_tokens_details);
    const stated = this.figure(figures.prompt_tokens ?? figures.input_tokens);
    const output = this.figure(figures.completion_tokens ?? figures.output_tokens);
    const cacheRead = this.firstFigure(
      details.cached_tokens,
      figures.cached_input_tokens,
      figures.prompt_cache_hit_tokens,
      figures.cache_read_input_tokens,
      figures.cached_tokens,
    );
    const cacheWrite = this.firstFigure(
      details.cache_write_tokens,
      details.cache_creation_tokens,
      details.cache_creation_input_tokens,
      figures.cache_write_input_tokens,
      figures.cache_creation_input_tokens,
      figures.cache_creation_tokens,
      figures.cache_write_tokens,
    );
    // Some gateways keep the cache out of the prompt figure, or reasoning out of the output. The total gives them away.
    const rest = (tokenCount(figures.total_tokens) ?? 0) - stated - output;
    const cacheApart = rest === cacheRead + cacheWrite || rest === cacheWrite ? rest : 0;
    const reasoningApart = cacheApart === 0 && rest === tokenCount(outputDetails.reasoning_tokens) ? rest : 0;
    const usage = this.inclusive(stated + cacheApart, cacheRead, cacheWrite, output + reasoningApart);
    usage.longWrite = Math.min(cacheWrite, this.figure(statedLongWrite(figures)));
    this.addServed(usage, figures);
    addExtra(usage, 'audio_tokens', this.figure(details.audio_tokens) + this.figure(outputDetails.audio_tokens));
    return usage;
  }

  /** `usageMetadata`, in either spelling. Thoughts and the prompts of built-in tools are counted apart. */
  gemini(figures: JsonObject, line: number): Usage {
    this.line = line;
    const field = (name: string): unknown => figures[name] ?? figures[name.replace(/[A-Z]/g, '_$&').toLowerCase()];
    const count = (name: string): number => this.figure(field(name));
    const output = count('candidatesTokenCount') + count('thoughtsTokenCount');
    const usage = this.inclusive(count('promptTokenCount'), count('cachedContentTokenCount'), 0, output);
    usage.input += count('toolUsePromptTokenCount');
    const terms = termsOf({ tier: field('serviceTier') ?? field('trafficType') });
    if (terms) usage.terms = terms;
    const audio = asList(field('promptTokensDetails'))
      .map(asObject)
      .find(({ modality }) => modality === 'AUDIO');
    addExtra(usage, 'audio_tokens', this.figure(audio?.tokenCount ?? audio?.token_count));
    return usage;
  }

  /** Gemini's Interactions API counts as `usageMetadata` does, under other names. */
  private interactions(figures: JsonObject, line: number): Usage {
    const renamed = {
      promptTokenCount: figures.total_input_tokens,
      cachedContentTokenCount: figures.total_cached_tokens,
      candidatesTokenCount: figures.total_output_tokens,
      thoughtsTokenCount: figures.total_thought_tokens,
      toolUsePromptTokenCount: figures.total_tool_use_tokens,
    };
    const usage = this.gemini(renamed, line);
    const audio = asList(figures.input_tokens_by_modality).find((entry) => asObject(entry).modality === 'audio');
    addExtra(usage, 'audio_tokens', this.figure(asObject(audio).tokens));
    return usage;
  }

  /** Converse, whose input figure is uncached. */
  bedrock(figures: JsonObject, line: number): Usage {
    this.line = line;
    return this.exclusive(
      figures.inputTokens,
      figures.cacheReadInputTokens ?? figures.cacheReadInputTokenCount,
      figures.cacheWriteInputTokens ?? figures.cacheWriteInputTokenCount,
      figures.outputTokens,
      statedLongWrite(figures),
    );
  }

  /** For a log with names of its own. With `mayHoldCache`, an input figure that is large enough for that includes the cache. */
  of(figures: Partial<Record<(typeof TOKEN_FIELDS)[number], unknown>>, line: number, { mayHoldCache = false } = {}): Usage {
    this.line = line;
    const usage = this.exclusive(figures.input, figures.cacheRead, figures.cacheWrite, figures.output, figures.longWrite);
    const uncached = usage.input - usage.cacheRead - usage.cacheWrite;
    return mayHoldCache && uncached >= 0 ? { ...usage, input: uncached, prompt: usage.input } : usage;
  }

  private anthropicPass(figures: JsonObject): Usage {
    return this.exclusive(
      figures.input_tokens,
      figures.cache_read_input_tokens,
      figures.cache_creation_input_tokens,
      figures.output_tokens,
      asObject(figures.cache_creation).ephemeral_1h_input_tokens,
    );
  }

  /** The top-level figures hold only the model that answered. An attempt that was declined before any output is free. */
  private addIterations(total: Usage, iterations: JsonObject[]): void {
    const fallback = iterations.find(({ type }) => type === 'fallback_message');
    const [first, second] = iterations.filter(({ type }) => type === 'message');
    if (first && second && !fallback && total.cacheRead > 0) total.firstRead = this.anthropicPass(first).cacheRead;
    for (const entry of iterations) {
      const usage = this.anthropicPass(entry);
      const declined = fallback && entry.type === 'message' && entry.model !== fallback.model;
      if (entry === fallback || (entry.type === 'message' && !declined)) total.prompt = usage.prompt;
      else if (declined ? usage.output > 0 : entry.type === 'compaction' || entry.type === 'advisor_message') {
        (total.passes ??= []).push({ model: asText(entry.model), usage });
        for (const field of TOKEN_FIELDS) total[field] += usage[field];
      }
    }
  }

  /** Anthropic's fields, which gateways pass on in Chat shape too. */
  private addServed(usage: Usage, figures: JsonObject): void {
    const terms = termsOf({ speed: figures.speed, tier: figures.service_tier, region: figures.inference_geo });
    if (terms) usage.terms = terms;
    const tools = asObject(figures.server_tool_use ?? figures.server_tool_use_details ?? figures.prompt_tokens_details);
    for (const name in tools)
      if (tools[name] && name.endsWith('_requests'))
        addExtra(usage, name.slice(0, -'_requests'.length).slice(0, 40), this.figure(tools[name]));
  }

  private exclusive(uncached: unknown, read: unknown, written: unknown, output: unknown, long: unknown): Usage {
    const input = this.figure(uncached);
    const cacheRead = this.figure(read);
    const cacheWrite = this.figure(written);
    const longWrite = Math.min(cacheWrite, this.figure(long));
    return { input, cacheRead, cacheWrite, output: this.figure(output), longWrite, prompt: input + cacheRead + cacheWrite };
  }

  private inclusive(stated: number, cacheRead: number, cacheWrite: number, output: number): Usage {
    if (cacheRead + cacheWrite > stated) this.warnings.add('bad-usage', 'more tokens are cached than the prompt has', this.line);
    const prompt = Math.max(stated, cacheRead + cacheWrite);
    return { input: prompt - cacheRead - cacheWrite, cacheRead, cacheWrite, output, longWrite: 0, prompt };
  }

  /** A gateway may fill one name for a figure and leave another at 0. */
  private firstFigure(...values: unknown[]): number {
    return this.figure(values.find(Boolean));
  }

  private figure(value: unknown): number {
    if (value === undefined || value === null) return 0;
    const count = tokenCount(value);
    if (count === undefined)
      this.warnings.add('bad-usage', 'a usage figure is not a possible token count, and is taken as 0', this.line);
    return count ?? 0;
  }
}

export function isAnthropicUsage(usage: JsonObject): boolean {
  return (
    (usage.prompt_tokens ?? usage.input_tokens_details) === undefined &&
    ('cache_read_input_tokens' in usage || 'cache_creation_input_tokens' in usage)
  );
}
