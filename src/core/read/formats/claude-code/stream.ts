// What `claude -p --output-format stream-json` prints, and the Agent SDK yields: a session's records, and then a result.
import { apportion, sumBy } from '../../../base/common/numbers';
import type { JsonRecord } from '../../../base/json/records';
import { asObject, asText, asTexts, type JsonObject, textOf } from '../../../base/json/value';
import { formatCount } from '../../../base/text/format';
import { decodeRef } from '../../../model/transcript/body';
import type { Message } from '../../../model/transcript/message';
import { type Request, turnsTo } from '../../../model/transcript/transcript';
import type { RecordFormat } from '../../reader/format';
import type { IndexedFile } from '../../reader/reader';
import { totalUsage } from '../../../model/transcript/usage';
import { ClaudeCodeReader, holdsMessage, isStreamed, roleOf } from './reader';
import { RunTotals } from './run-totals';
import { CLAUDE_CODE_SETTINGS } from './settings';

export const claudeStream: RecordFormat = {
  id: 'claude-stream',
  label: 'Claude Code stream',
  lacks: ['system-prompt', 'tools', 'user-prompts', 'call-output', 'times'],
  recognises: (value) => holdsMessage(value) && isStreamed(value),
  settings: CLAUDE_CODE_SETTINGS,
  create: (context) => new StreamReader(context),
  explainRefusal: (first) =>
    first.type === 'result' && 'session_id' in first
      ? 'this is only the result of a Claude Code run; run it with "--output-format stream-json --verbose" to get its messages'
      : undefined,
};

class StreamReader extends ClaudeCodeReader {
  /** The length of each reply on the main thread since the last result. */
  private readonly replies = new Map<Request, number>();
  /** Of the calls before the last result. */
  private readonly settled = { prompt: 0, output: 0 };
  private sessionId: string | undefined;
  private readonly totals = new RunTotals(this.usage);
  /** The line of each message, by its `uuid`. */
  private readonly lines = new Map<unknown, number>();

  override push(record: JsonRecord): void {
    const { value, line } = record;
    super.push(value.type === 'system' || value.type === 'conversation_reset' ? { ...record, value: asLogged(value) } : record);
    const { main } = this.tree;
    const request = main.requests.at(-1);
    this.sessionId = asText(value.session_id) ?? this.sessionId;
    if (roleOf(value)) this.lines.set(value.uuid, line);
    this.retract(asTexts(value.supersedes ?? value.retracted_message_uuids));
    if (value.type === 'conversation_reset') {
      main.head.tip = undefined;
      if (value.trigger === 'clear') this.totals.restart();
    } else if (value.type === 'result') {
      this.readResult(value);
      this.totals.addResult(record, [...new Set([main, ...this.tree.threads()])]);
    } else if (request && roleOf(value) === 'assistant' && !value.parent_tool_use_id)
      this.replies.set(request, (this.replies.get(request) ?? 1) + textOf(asObject(value.message).content).length);
  }

  override contents(): IndexedFile {
    const { unshown: unshownCalls, clientTotal, window } = this.totals;
    const { input, cacheRead, cacheWrite } = totalUsage(unshownCalls);
    const missing = input + cacheRead + cacheWrite;
    this.context.warnings.remove('calls-not-shown');
    if (missing > 0)
      this.context.warnings.add(
        'calls-not-shown',
        `the run's result also counts calls with ${formatCount(missing)} input tokens that the stream does not show; "cost" includes them`,
      );
    return { ...super.contents(), sessionId: this.sessionId, unshownCalls, clientTotal, window };
  }

  /** The client takes back a reply that the model broke off with a refusal, and its results. They were paid for all the same. */
  private retract(uuids: readonly string[]): void {
    const lines = new Set(uuids.flatMap((uuid) => this.lines.get(uuid) ?? []));
    if (lines.size === 0) return;
    for (const uuid of uuids) this.lines.delete(uuid);
    const without = (message: Message | undefined): Message | undefined => {
      if (!message?.refs.some(({ line }) => lines.has(line))) return message;
      const partLines = message.refs.flatMap((ref) => decodeRef(ref).map(() => ref.line));
      const refs = message.refs.filter(({ line }) => !lines.has(line));
      return refs.length === 0
        ? undefined
        : { ...message, refs, parts: message.parts.filter((_part, at) => !lines.has(partLines[at] ?? 0)) };
    };
    for (const { head } of this.tree.threads()) {
      this.context.budget.revisit(head.tip?.depth ?? 0);
      for (const turn of turnsTo(head.tip)) [turn.message, turn.answer] = [without(turn.message), without(turn.answer)];
    }
  }

  /** A reply's own output figure is an early placeholder, so the result's true sum is shared out by the replies' lengths. */
  private readResult(result: JsonObject): void {
    const stated = this.usage.anthropic({ ...asObject(result.usage), iterations: undefined }, 0);
    const usages = [...this.replies.keys()].map(({ usage }) => usage);
    const prompt = sumBy(usages, (usage) => usage.prompt);
    const isCumulative = stated.prompt === this.settled.prompt + prompt;
    const unseen = stated.output - (isCumulative ? this.settled.output : 0) - sumBy(usages, ({ output }) => output);
    const shares = unseen > 0 && usages.length > 0 ? apportion(unseen, [...this.replies.values()]) : [];
    usages.forEach((usage, index) => (usage.output += shares[index] ?? 0));
    this.settled.prompt += prompt;
    this.settled.output += sumBy(usages, ({ output }) => output);
    this.replies.clear();
  }
}

/** A record as a session's file would have it. */
function asLogged(record: JsonObject): JsonObject {
  if (record.type === 'conversation_reset') return { uuid: record.uuid ?? 'reset', parentUuid: null };
  const { preserved_segment, preserved_messages } = asObject(record.compact_metadata);
  const [segment, listed] = [asObject(preserved_segment), asObject(preserved_messages)];
  const compactMetadata = {
    preservedSegment: { headUuid: segment.head_uuid, tailUuid: segment.tail_uuid, anchorUuid: segment.anchor_uuid },
    preservedMessages: { uuids: listed.uuids, anchorUuid: listed.anchor_uuid },
  };
  return record.subtype === 'api_retry' ? { ...record, subtype: 'api_error' } : { compactMetadata, ...record };
}
