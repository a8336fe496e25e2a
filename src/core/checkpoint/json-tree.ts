import { type NodeType, type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';
import { InputError } from '../common/errors';
import { LIMITS } from '../common/limits';
import { pastLimit } from './limits';
import type { Span } from './model';

export interface JsonValue extends Span {
  type: NodeType;
  /** Set for a string, number, boolean or null. */
  literal?: unknown;
  /** An object's members in file order, repeats included, or an array's items. */
  children?: JsonValue[];
  /** Set for an object's member; the span leaves out the quotes. */
  name?: Span & { text: string };
}

export interface ParsedObject {
  /** As much as was read. */
  root: JsonValue;
  /** Just past the object, or where its problem is. */
  end: number;
  /** Where the search for another object can go on. */
  next: number;
  problem?: string;
}

const CUT_SHORT = 'the file ends in the middle of the JSON; it may be half written';
const PROBLEMS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidCharacter: 'a control character in a string is not escaped',
  UnexpectedEndOfString: 'a string is not closed',
  PropertyNameExpected: 'a name in double quotes is expected',
  ValueExpected: 'a value is expected',
  ColonExpected: 'a colon is expected',
  CommaExpected: 'a comma is expected',
  InvalidEscapeCharacter: 'a string has a bad escape',
  InvalidUnicode: 'a string has a bad \\u escape',
};

/** Ends a visit early, which the library has no other way to do. */
const STOP = new Error('stop');

/**
 * Reads the object that opens at `start`, with comments and trailing commas, and stops at its end or its first error.
 * Each value is taken from `budget`, which the objects of one file share.
 * The library's own tree would read on to the end of the text, and without a bound on depth or size.
 */
export function parseObjectAt(text: string, start: number, budget: { values: number }): ParsedObject {
  const holder: JsonValue = { type: 'array', offset: start, length: 0, children: [] };
  const open = [holder];
  let name: JsonValue['name'];
  let stop: Omit<ParsedObject, 'root'> = { end: text.length, next: text.length };

  const add = (value: JsonValue): JsonValue => {
    if (--budget.values < 0) throw pastLimit('JSON values', placeOf(text, value.offset));
    open.at(-1)?.children?.push(Object.assign(value, { name }));
    name = undefined;
    return value;
  };
  const begin = (type: 'object' | 'array') => (offset: number) => {
    if (open.length > LIMITS.nesting) {
      throw new InputError(`the JSON is nested deeper than the limit of ${LIMITS.nesting} levels`, placeOf(text, start + offset));
    }
    open.push(add({ type, offset: start + offset, length: 1, children: [] }));
  };
  const fail = (problem: string, offset: number, length: number): never => {
    // A stray brace may open the next object. A longer token is passed over, so that no text is scanned twice.
    stop = { problem, end: start + offset, next: start + offset + (length > 1 ? length : 0) };
    throw STOP;
  };
  const close = (offset: number, length: number): void => {
    if (length === 0) fail(CUT_SHORT, offset, length);
    const value = open.pop() ?? holder;
    value.length = start + offset + 1 - value.offset;
    if (open.length > 1) return;
    stop = { end: start + offset + 1, next: start + offset + 1 };
    throw STOP;
  };

  try {
    visit(
      text.slice(start),
      {
        onObjectBegin: begin('object'),
        onArrayBegin: begin('array'),
        onObjectEnd: close,
        onArrayEnd: close,
        onObjectProperty: (property, offset, length) =>
          (name = { text: property, offset: start + offset + 1, length: length - 2 }),
        onLiteralValue: (literal: unknown, offset, length) =>
          add({ type: typeOf(literal), offset: start + offset, length, literal }),
        onError: (code, offset, length) => fail(describeProblem(code, text.slice(start + offset), length), offset, length),
      },
      { allowTrailingComma: true },
    );
  } catch (error) {
    if (error !== STOP) throw error;
  }
  return { root: holder.children?.[0] ?? holder, ...stop };
}

/** Only a few well-known words are quoted back, since any other text could be an environment value. */
function describeProblem(code: ParseErrorCode, rest: string, tokenLength: number): string {
  if (!/\S/.test(rest.slice(tokenLength))) return CUT_SHORT;
  const [foreign] = /^(?:NaN|Infinity|True|False|None|undefined)\b/.exec(rest) ?? [];
  return `invalid JSON: ${foreign ? `${foreign} is no JSON value` : (PROBLEMS[printParseErrorCode(code)] ?? 'unexpected text')}`;
}

function typeOf(literal: unknown): NodeType {
  return literal === null ? 'null' : (typeof literal as 'string' | 'number' | 'boolean');
}

/** The last member of that name, as JSON readers take it. A null counts as absent. */
export function member(object: JsonValue | undefined, name: string): JsonValue | undefined {
  const found = object?.children?.findLast((child) => child.name?.text === name);
  return found?.type === 'null' ? undefined : found;
}

/** Line and column, both from 1. */
export function placeOf(text: string, offset: number): { line: number; column: number } {
  let line = 1;
  let lineStart = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) {
    line++;
    lineStart = at + 1;
  }
  return { line, column: offset - lineStart + 1 };
}
