// pi logs its system prompt and tools as a first message, and then as changes to that.
import { asList, asObject, asTexts, type JsonObject, textOf } from '../../base/json/value';
import { toChatTool } from './translated/chat';

export interface PiSystem {
  instructions: readonly string[];
  sections: ReadonlyMap<string, string>;
  tools: ReadonlyMap<unknown, JsonObject>;
}

export const NO_SYSTEM: PiSystem = { instructions: [], sections: new Map(), tools: new Map() };

export function applySystemMessage(before: PiSystem, { content, sections, toolsAdded, toolsRemoved }: JsonObject): PiSystem {
  const texts = Array.isArray(content) ? asList(content).map((block) => asObject(block).text) : [content];
  const after = {
    instructions: [...before.instructions, ...asTexts(texts)],
    sections: new Map(before.sections),
    tools: new Map(before.tools),
  };
  for (const [name, text] of Object.entries(asObject(sections))) {
    if (text === null) after.sections.delete(name);
    else after.sections.set(name, textOf(text));
  }
  for (const tool of asList(toolsRemoved)) after.tools.delete(asObject(tool).name);
  for (const tool of asList(toolsAdded)) after.tools.set(asObject(tool).name, toChatTool(tool));
  return after;
}

export function toPreamble({ instructions, sections, tools }: PiSystem): { tools: JsonObject[]; system: string } {
  return { tools: [...tools.values()], system: [...instructions, ...sections.values()].filter(Boolean).join('\n\n') };
}
