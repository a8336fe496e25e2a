// Builds from a stream's events the response that the same call would have had without streaming.
import { asObject, type JsonObject } from '../../json/value';
import { anthropic } from './anthropic';
import type { Assembler } from './assembler';
import { chat } from './chat';
import { converse } from './converse';
import { gemini } from './gemini';
import { responses } from './responses';

const ASSEMBLERS: readonly Assembler[] = [anthropic, chat, responses, gemini, converse];

/** A stream that broke off gives what had come, with `incomplete`, and with `error` if it held one. */
export function assemble(values: readonly unknown[]): JsonObject {
  const events = values.map(asObject);
  const assembler = ASSEMBLERS.find(({ recognises }) => events.some(recognises));
  const error = events.find((event) => event.error)?.error ?? events.find(({ type }) => type === 'error');
  return {
    ...assembler?.assemble(events),
    ...(assembler && !events.some(assembler.isLast) && { incomplete: true }),
    ...(error !== undefined && { error }),
  };
}
