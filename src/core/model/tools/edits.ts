// What a tool call changes in files. Agents name their tools as they like, but an edit's arguments take only a few forms.
import { diffLines } from 'diff';
import { asList, asObject, asText, asTexts, type JsonObject, tryParse } from '../../base/json/value';
import type { FileEdit } from './file-edit';
import { hunkLines, patchEdits, searchAndReplacePairs } from './patch';

const PATH = /^(?:(?:file|notebook|absolute|target)_?)?(?:path|file)$/i;
const OLD_TEXT = /^old_?(?:string|str|text)$/i;
const NEW_TEXT = /^new_?(?:string|str|text)$/i;
const INSERTED_TEXT = /^(?:new_?(?:string|str|text|source)|insert_text|code(?:_edit)?)$/i;
const WHOLE_TEXT = /^(?:contents?|file_text)$/;
const PAIRS = /^(?:edits|replacements)$/;
const DIFF = /^diff$/;
/** Narrower than `changesFiles`: only for these is a lone text what gets written. */
const WRITING_TOOL = /write|create|edit|insert/i;
const PATCH = /^\s*(?:apply_?patch\s*<<\s*\S+\s+)?\*\*\* Begin Patch/;
/** Finding the shortest diff takes time in the square of the lines that differ. */
const MOST_COMPARED_CHANGES = 500;

/** `input` is the call's arguments. Empty for a call that edits nothing. */
export function parseEdits(tool: string, input: string): FileEdit[] {
  const parsed = tryParse(input) ?? input;
  const args = asObject(parsed);
  const patch = asTexts([parsed, ...Object.values(args).flat()]).find((text) => PATCH.test(text));
  if (patch) return patchEdits(patch);
  const path = textNamed(args, PATH);
  const changes = [args, ...asList(named(args, PAIRS)).map(asObject)].flatMap((pair) => classifyChange(pair, path));
  if (changes.length > 0) return joinByFile(changes);
  const edit = path ? otherEdit(tool, args) : undefined;
  return path && edit ? [{ path, ...edit }] : [];
}

/** Whether a diff shows this argument already. */
export function isEditArgument(name: string, value: unknown): boolean {
  const names = [PATH, OLD_TEXT, INSERTED_TEXT, WHOLE_TEXT, PAIRS, DIFF];
  return names.some((pattern) => pattern.test(name)) || asTexts([value].flat()).some((text) => PATCH.test(text));
}

function named(args: JsonObject, name: RegExp): unknown {
  return Object.entries(args).find(([key]) => name.test(key))?.[1];
}

function textNamed(args: JsonObject, name: RegExp): string | undefined {
  const value = named(args, name);
  return typeof value === 'string' ? value : undefined;
}

function classifyChange(pair: JsonObject, outerPath: string | undefined): FileEdit[] {
  // That command deletes the text if it is given no new one.
  const [path = outerPath, before, after = pair.command === 'str_replace' ? '' : undefined] = [PATH, OLD_TEXT, NEW_TEXT].map(
    (name) => textNamed(pair, name),
  );
  return path && before !== undefined && after !== undefined
    ? [{ path, action: 'change', lines: compareLines(before, after) }]
    : [];
}

function joinByFile(changes: FileEdit[]): FileEdit[] {
  const byPath = new Map<string, FileEdit>();
  for (const change of changes) {
    const known = byPath.get(change.path);
    if (known) known.lines = known.lines.concat('@', change.lines);
    else byPath.set(change.path, change);
  }
  return [...byPath.values()];
}

function otherEdit(tool: string, args: JsonObject): Omit<FileEdit, 'path'> | undefined {
  if (args.type === 'delete_file') return { action: 'delete', lines: [] };
  const diff = asText(named(args, DIFF));
  if (diff) {
    const replaced = searchAndReplacePairs(diff).flatMap(([before, after]) => ['@', ...compareLines(before, after)]);
    const lines = replaced.length > 0 ? replaced.slice(1) : hunkLines(diff);
    return { action: args.type === 'create_file' ? 'write' : 'change', lines };
  }
  if (!WRITING_TOOL.test(tool)) return undefined;
  const [whole, inserted] = [textNamed(args, WHOLE_TEXT), textNamed(args, INSERTED_TEXT)];
  const text = whole ?? inserted;
  return text === undefined ? undefined : { action: whole === undefined ? 'change' : 'write', lines: signed('+', text) };
}

export function compareLines(before: string, after: string): string[] {
  const changes = diffLines(before, after, { ignoreNewlineAtEof: true, maxEditLength: MOST_COMPARED_CHANGES });
  if (!changes) return [...signed('-', before), ...signed('+', after)];
  return changes.flatMap(({ added, removed, value }) => signed(added ? '+' : removed ? '-' : ' ', value));
}

function signed(sign: string, text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines.map((line) => sign + line);
}
