import assert from 'node:assert/strict';
import { load } from '@langchain/core/load';
import { type BaseMessage, coerceMessageLikeToMessage, mapStoredMessagesToChatMessages } from '@langchain/core/messages';
import { convertToModelMessages, modelMessageSchema, validateUIMessages } from 'ai';

/** Python names its classes by an older path, which JavaScript's loader does not know. */
const forJavaScript = (message) => ({ ...message, id: ['langchain_core', 'messages', message.id.at(-1)] });

/** Each throws if the framework refuses the list, and gives the number of messages that it would send. */
export const PARSERS: Record<string, (list) => Promise<number>> = {
  'ai-sdk': async (list) => modelMessageSchema.array().parse(list).length,
  'ai-sdk-ui': async (list) =>
    modelMessageSchema.array().parse(await convertToModelMessages(await validateUIMessages({ messages: list }))).length,
  langchain: async (list) => {
    const [first] = list;
    const messages: BaseMessage[] = first.lc
      ? await load(JSON.stringify(list.map(forJavaScript)))
      : first.data
        ? mapStoredMessagesToChatMessages(list)
        : list.map(coerceMessageLikeToMessage);
    assert.ok(messages.every(({ type }) => ['system', 'human', 'ai', 'tool'].includes(type)));
    return messages.length;
  },
};
