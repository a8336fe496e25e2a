// Splits a branch at the user's prompts, since every rule asks what was done for one prompt, or said about the one before.
import { oneLine } from '../../base/text/format';
import { commandOf, commandResultOf } from '../../model/tools/command';
import { isTyped, typedText } from '../../model/transcript/injected';
import type { Message } from '../../model/transcript/message';
import { findLine, isEdit, textAt } from '../findings/call-facts';
import type { Branch, PartAt, ToolUse } from '../findings/model';

/** A prompt, and all that the agent did about it. */
export interface Exchange {
  /** The prompt, or the first part of a branch that begins in the middle of the work. */
  start: PartAt;
  /** Empty without a prompt. */
  typed: string;
  uses: ToolUse[];
  /** The agent's texts. */
  replies: PartAt[];
  /** The agent's last step was a text. */
  endsInReply: boolean;
  /** The user stopped the agent after its last step. */
  stop?: PartAt;
}

const QUOTE_CHARS = 100;

export function splitExchanges({ turns, uses }: Branch): Exchange[] {
  const exchanges: Exchange[] = [];
  let nextUse = 0;
  const begin = (start: PartAt, typed: string): Exchange => {
    const exchange = { start, typed, uses: [], replies: [], endsInReply: false };
    exchanges.push(exchange);
    return exchange;
  };
  const add = (message: Message): void =>
    message.parts.forEach((info, position) => {
      const at = { message, position, info };
      const current = exchanges.at(-1) ?? begin(at, '');
      const use = uses[nextUse];
      if (use?.result.info === info) {
        current.uses.push(use);
        nextUse++;
      }
      if (message.role === 'assistant') {
        if (message.origin || info.blank || (info.kind !== 'text' && info.kind !== 'call')) return;
        [current.endsInReply, current.stop] = [info.kind === 'text', undefined];
        if (info.kind === 'text') current.replies.push(at);
      } else if (info.interrupts) current.stop ??= at;
      else if (info.kind === 'text' && isTyped(message, info)) {
        const typed = typedText(message, position, textAt(at)).trim();
        // A command such as /model is for the client.
        if (!typed || /^\/[\w:-]+$/.test(typed)) return;
        if (current.start.message === message && current.typed) current.typed += `\n${typed}`;
        else begin(at, typed);
      }
    });
  for (const { message, answer } of turns) {
    if (message) add(message);
    if (answer) add(answer);
  }
  return exchanges;
}

/** A compaction may begin the new history with prompts of the one that it `replaced`, all written on one line. */
export function withoutCopies(exchanges: readonly Exchange[], replaced: readonly Exchange[]): readonly Exchange[] {
  const known = new Set(replaced.map(({ typed }) => typed).filter(Boolean));
  const firstLine = exchanges[0] && findLine(exchanges[0].start);
  return exchanges.filter(({ start, typed }) => !known.has(typed) || findLine(start) !== firstLine);
}

export function loadCommand({ call }: ToolUse): string | undefined {
  return call.info.kind === 'call' ? commandOf(call.info.name ?? '', textAt(call)) : undefined;
}

export function loadOutput({ result }: ToolUse): string {
  return commandResultOf(textAt(result)).output.replace(/<\/?tool_use_error>/g, '');
}

/** The start and the end of a long text, so that the time a pattern takes has a limit. */
export function keepEnds(text: string, chars: number): string {
  return text.length > 2 * chars ? `${text.slice(0, chars)}\n${text.slice(-chars)}` : text;
}

export function hasEdit({ uses }: Exchange): boolean {
  return uses.some(isEdit);
}

export function quote(text: string): string {
  return `“${oneLine(text, QUOTE_CHARS)}”`;
}

/** The sentence or line of a text that holds a match. */
export function sentenceAt(text: string, at: number): string {
  const start = [...text.slice(0, at).matchAll(/[.!?]\s+|\n/g)].at(-1);
  return text.slice(start ? start.index + start[0].length : 0).split(/(?<=[.!?])\s|\n/, 1)[0] ?? '';
}
