import { asList, asObject, asText, type JsonObject } from '../json/value';
import type { FormatInfo } from '../transcript/format-info';
import type { Dialect } from '../transcript/transcript';
import { isItem, roleOf } from './decode/message';

/** Where several have left a sign, the first here wins. */
const PRECEDENCE: Dialect[] = ['deepstrike', 'agent-framework', 'responses', 'anthropic', 'chat'];
const ANTHROPIC_BLOCKS = new Set<unknown>([
  'tool_use',
  'server_tool_use',
  'mcp_tool_use',
  'tool_result',
  'thinking',
  'redacted_thinking',
]);

/** Collects the signs by which plain message lists are told apart. */
export class DialectSigns {
  private readonly seen = new Set<Dialect>();
  private claudeModel = false;

  body(body: JsonObject): void {
    if (body.input !== undefined && body.messages === undefined) this.seen.add('responses');
    if (body.system !== undefined || body.anthropic_version !== undefined) this.seen.add('anthropic');
    if (body.preserved_refs !== undefined) this.seen.add('deepstrike');
    for (const tool of asList(body.tools).map(asObject)) {
      if (tool.input_schema) this.seen.add('anthropic');
      if (tool.function) this.seen.add('chat');
    }
    this.claudeModel = /claude/i.test(asText(body.model) ?? '');
  }

  message(message: JsonObject, index: number): void {
    const { seen } = this;
    if (message.contents) seen.add('agent-framework');
    if (message.token_count !== undefined) seen.add('deepstrike');
    if (message.type === 'message' && /claude/i.test(asText(message.model) ?? '')) this.claudeModel = true;
    if (isItem(message)) seen.add('responses');
    for (const call of asList(message.tool_calls).map(asObject))
      seen.add(call.name === undefined || call.function ? 'chat' : 'deepstrike');
    for (const block of asList(message.content).map(asObject)) {
      if (block.type === 'tool_result' && block.call_id !== undefined) seen.add('deepstrike');
      else if (ANTHROPIC_BLOCKS.has(block.type) || (block.type === 'image' && block.source)) seen.add('anthropic');
      else if (block.type === 'input_text' || block.type === 'output_text') seen.add('responses');
    }
    // Newer Claude models accept a system message too, but not as the first.
    const role = roleOf(message);
    if (role === 'tool' || role === 'developer' || (role === 'system' && index === 0)) seen.add('chat');
  }

  get dialect(): Dialect {
    return PRECEDENCE.find((dialect) => this.seen.has(dialect)) ?? (this.claudeModel ? 'anthropic' : 'chat');
  }
}

export function formatOf(dialect: Dialect): FormatInfo {
  if (dialect === 'chat' || dialect === 'responses') return { id: 'openai', label: 'OpenAI' };
  return {
    id: dialect,
    label: { anthropic: 'Anthropic', deepstrike: 'DeepStrike', 'agent-framework': 'Agent Framework' }[dialect],
  };
}
