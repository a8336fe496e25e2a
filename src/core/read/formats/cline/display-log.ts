// What a task's other files add to its messages: each call's exact usage, and when the history was cut or edited.
import { asList, asObject, asText, type JsonObject, textOf, tryParse } from '../../../base/json/value';
import { neighbourJson, type Neighbours } from '../../reader/neighbours';
import { timeOf } from '../../reader/time';
import type { UsageReader } from '../../reader/usage';
import { tokenCount, isBilled, type Usage } from '../../../model/transcript/usage';
import { blocksOf } from './blocks';
import type { TaskChange, StoredTaskMessage, TaskCall } from './task';
import type { SummedCalls } from '../../../model/transcript/transcript';

export const HISTORY_FILE = 'api_conversation_history.json';
const DISPLAY_FILE = 'ui_messages.json';

/** An entry of "ui_messages.json", with the index of the first reply that was stored after it. */
interface Entry {
  value: JsonObject;
  at: number;
}

export class DisplayLog {
  private readonly entries: Entry[] = [];

  constructor(
    private readonly neighbours: Neighbours,
    private readonly messages: readonly StoredTaskMessage[],
    /** The entries, if theirs is the file that was opened. */
    shown: JsonObject[],
  ) {
    const replies = messages.flatMap(({ value }, index) => (value.role === 'assistant' && !isMarker(value) ? [index] : []));
    const hasTimes = messages.some(({ value }) => typeof value.ts === 'number');
    let [next, started] = [0, 0];
    for (const value of shown.length > 0 ? shown : asList(readTaskFile(neighbours, DISPLAY_FILE)).map(asObject)) {
      const { conversationHistoryIndex: last, ts, say } = value;
      const isPast = (reply: number): boolean => {
        if (typeof last === 'number') return reply <= last;
        return hasTimes ? Number(messages[reply]?.value.ts) < Number(ts) : say === 'api_req_started' && next < started;
      };
      while (next < replies.length && isPast(replies[next] ?? 0)) next++;
      if (say === 'api_req_started') started++;
      this.entries.push({ value, at: replies[next] ?? messages.length });
    }
  }

  calls(reader: UsageReader): (TaskCall & { model?: string })[] {
    return this.entries.flatMap(({ value, at }) => {
      if (value.say !== 'api_req_started') return [];
      const figures = asObject(tryParse(textOf(value.text)));
      const usage = readFigures(reader, figures, this.messages[at]?.line ?? 1);
      return [{ at, usage, time: timeOf(value.ts), model: asText(asObject(value.modelInfo).modelId) }];
    });
  }

  /** Calls of which only the sum is left: a subagent's, or those that a rewind removed. */
  sums(reader: UsageReader, model: string | undefined): SummedCalls[] {
    return this.entries.flatMap(({ value: { say, text, ts } }) => {
      if (say !== 'deleted_api_reqs' && say !== 'subagent_usage') return [];
      const usage = readFigures(reader, asObject(tryParse(textOf(text))), 1);
      return isBilled(usage) ? [{ count: 1, usage, time: timeOf(ts), model }] : [];
    });
  }

  changes(): TaskChange[] {
    return [...this.deletedRanges(), ...this.edits(), ...this.markers()];
  }

  /** Cline keeps the first two messages, and leaves out a range after them. */
  private deletedRanges(): TaskChange[] {
    let lastEnd: number | undefined;
    return this.entries.flatMap(({ value, at }) => {
      const end = tokenCount(asList(value.conversationHistoryDeletedRange)[1]);
      if (end === undefined || end === lastEnd) return [];
      lastEnd = end;
      return [{ at, apply: (messages) => messages.forEach((message, index) => (message.isHidden = index >= 2 && index <= end)) }];
    });
  }

  /** Cline's new texts for single blocks, such as a notice in place of a file that was read again. */
  private edits(): TaskChange[] {
    const edits = asList(readTaskFile(this.neighbours, 'context_history.json')).flatMap((ofMessage) => {
      const [index, kindAndBlocks] = asList(ofMessage);
      return asList(asList(kindAndBlocks)[1]).flatMap((ofBlock) =>
        asList(asList(ofBlock)[1]).map((edit) => ({
          index: tokenCount(index) ?? -1,
          block: asList(ofBlock)[0],
          time: Number(asList(edit)[0]),
          text: asList(asList(edit)[2])[0],
        })),
      );
    });
    let next = 0;
    return edits
      .sort((a, b) => a.time - b.time)
      .map(({ index, block, time, text }, number) => {
        while (Number(this.entries[next]?.value.ts) <= time) next++;
        const apply: TaskChange['apply'] = (messages) => {
          const message = messages[index];
          if (!message || !asText(text)) return;
          const edited = (old: JsonObject): JsonObject =>
            old.type === 'tool_result' ? { ...old, content: text } : { ...old, text };
          message.value = {
            ...message.value,
            content: blocksOf(message.value).map((old, at) => (at === block ? edited(old) : old)),
          };
          message.id = `${index} edit ${number}`;
        };
        return { at: this.entries[next]?.at ?? this.messages.length, apply };
      });
  }

  /** Roo Code puts a summary or a marker where it cuts, which may be well before the message at which it did. */
  private markers(): TaskChange[] {
    const times = new Map(
      this.entries.map(({ value, at }) => [
        asObject(value.contextCondense).condenseId ?? asObject(value.contextTruncation).truncationId,
        at,
      ]),
    );
    return this.messages.flatMap((marker, place) => {
      if (!isMarker(marker.value)) return [];
      const id = asText(marker.value.condenseId ?? marker.value.truncationId);
      marker.isHidden = true;
      const isCut = ({ value }: StoredTaskMessage, index: number): boolean =>
        id === undefined ? index < place : value.condenseParent === id || value.truncationParent === id;
      const apply: TaskChange['apply'] = (messages) => {
        messages.forEach((message, index) => (message.isHidden ||= isCut(message, index)));
        marker.isHidden = false;
      };
      return [{ at: Math.max(place + 1, times.get(id ?? null) ?? 0), apply }];
    });
  }
}

/** Under another name the opened file is a copy, and those beside it may be another task's. */
export function readTaskFile(neighbours: Neighbours, name: string): unknown {
  return [HISTORY_FILE, DISPLAY_FILE].includes(neighbours.path.at(-1) ?? '') ? neighbourJson(neighbours, name) : undefined;
}

function isMarker({ isSummary, isTruncationMarker }: JsonObject): boolean {
  return Boolean(isSummary ?? isTruncationMarker);
}

/** Only Roo Code names the protocol, and its later releases count the cache in the input. */
function readFigures(reader: UsageReader, figures: JsonObject, line: number): Usage {
  const { tokensIn: input, tokensOut: output, cacheReads: cacheRead, cacheWrites: cacheWrite, apiProtocol } = figures;
  return reader.of({ input, output, cacheRead, cacheWrite }, line, { mayHoldCache: apiProtocol !== undefined });
}
