import { asList, asObject, asText, type JsonObject } from '../json/value';
import { LIMITS } from '../common/limits';
import type { Usage } from '../transcript/usage';
import type { WarningLog } from '../common/warnings';

/** Nothing unless the value is a believable count. Some writers put 64-bit numbers in strings. */
export function tokenCount(value: unknown): number | undefined {
  const count = typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value;
  return typeof count === 'number' && Number.isInteger(count) && count >= 0 && count <= LIMITS.tokens ? count : undefined;
}

export function timeOf(value: unknown): number | undefined {
  const time = typeof value === 'number' ? value * (value < 1e11 ? 1000 : 1) : Date.parse(asText(value) ?? '');
  return time > 0 && time < 1e14 ? time : undefined;
}

/** Reads the providers' usage objects into one shape, and warns of figures that cannot be true. */
export class UsageReader {
  private line = 0;

  constructor(private readonly warnings: WarningLog) {}

  anthropic(usage: JsonObject, line: number): Usage {
    this.line = line;
    const total = this.anthropicPass(usage);
    for (const entry of asList(usage.iterations).map(asObject)) {
      const pass = this.anthropicPass(entry);
      if (entry.type === 'message') total.prompt = pass.prompt;
      if (entry.type !== 'compaction' && entry.type !== 'advisor_message') continue;
      for (const key of ['input', 'cacheRead', 'cacheWrite', 'output', 'longWrite'] as const) total[key] += pass[key];
    }
    return total;
  }

  /** Chat, Responses, Codex and DeepSeek, whose prompt figure includes what was read and written. */
  openai(usage: JsonObject, line: number): Usage {
    this.line = line;
    const details = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details);
    const stated = this.figure(usage.prompt_tokens ?? usage.input_tokens);
    const cacheRead = this.figure(details.cached_tokens ?? usage.cached_input_tokens ?? usage.prompt_cache_hit_tokens);
    const cacheWrite = this.figure(details.cache_write_tokens ?? usage.cache_write_input_tokens);
    if (cacheRead + cacheWrite > stated) this.warnings.add('bad-usage', 'more tokens are cached than the prompt has', line);
    const prompt = Math.max(stated, cacheRead + cacheWrite);
    const longWrite = Math.min(
      cacheWrite,
      this.figure(asObject(details.cache_write_tokens_details ?? usage.cache_write_tokens_details).ttl_12h_tokens),
    );
    return {
      input: prompt - cacheRead - cacheWrite,
      cacheRead,
      cacheWrite,
      output: this.figure(usage.completion_tokens ?? usage.output_tokens),
      longWrite,
      prompt,
    };
  }

  private anthropicPass(usage: JsonObject): Usage {
    const input = this.figure(usage.input_tokens);
    const cacheRead = this.figure(usage.cache_read_input_tokens);
    const cacheWrite = this.figure(usage.cache_creation_input_tokens);
    const longWrite = Math.min(cacheWrite, this.figure(asObject(usage.cache_creation).ephemeral_1h_input_tokens));
    return {
      input,
      cacheRead,
      cacheWrite,
      output: this.figure(usage.output_tokens),
      longWrite,
      prompt: input + cacheRead + cacheWrite,
    };
  }

  private figure(value: unknown): number {
    if (value === undefined || value === null) return 0;
    const count = tokenCount(value);
    if (count === undefined)
      this.warnings.add('bad-usage', 'a usage figure is not a possible token count, and is taken as 0', this.line);
    return count ?? 0;
  }
}
