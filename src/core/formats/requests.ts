// Request bodies, stored message lists, and request logs, which are many bodies with their responses.
import { locate, locateChildren, type Located } from '../json/locate';
import type { JsonRecord } from '../json/records';
import { asList, asObject, asText, asTexts, isObject, type JsonObject, textOf } from '../json/value';
import { endsLong } from '../providers/lifetime';
import { profileOf } from '../providers/profile';
import { hashText } from '../text/hash';
import type { Message, Part } from '../transcript/message';
import type { MessageIndex } from '../transcript/message-index';
import { addRequest, addTurn, newThread, type Prompt, type Setup, type Turn } from '../transcript/transcript';
import { isBilled } from '../transcript/usage';
import type { WarningLog } from '../common/warnings';
import { type RequestBody, decodeBody, findList, type Piece } from './body';
import type { IndexBudget } from './budget';
import { decodeMessage } from './decode/message';
import { formatOf } from './dialect';
import { CallCounter, type IndexedFile, type FormatReader, type Reader } from './reader';
import { timeOf, UsageReader } from './usage';

export const requests: FormatReader = {
  recognises: (value) => findList(isObject(value.request) ? value.request : value) !== undefined,
  create: ({ warnings, budget, messages }) => new RequestReader(warnings, budget, messages),
};

class RequestReader implements Reader {
  private readonly thread = newThread('Main', { dialect: 'chat', preamble: [], complete: true });
  private readonly usage: UsageReader;
  private readonly sentCalls = new CallCounter();
  private readonly answeredCalls = new CallCounter();
  private readonly responseIds = new Set<string>();
  // By the hash of everything up to them, so that requests share what they have in common.
  private readonly turns = new Map<number, Turn>();
  private readonly instructions = new Map<number, Message>();
  private isLog = false;
  private bodies = 0;
  private preserved: string[] = [];

  constructor(
    private readonly warnings: WarningLog,
    private readonly budget: IndexBudget,
    private readonly messages: MessageIndex,
  ) {
    this.usage = new UsageReader(warnings);
  }

  push(record: JsonRecord): void {
    const { value, line } = record;
    const logged = isObject(value.request);
    const document = logged ? asObject(value.request) : value;
    const listPath = findList(document);
    if (!listPath) return this.warnings.add('not-a-request', 'skipped an object that holds no messages', line);
    if (++this.bodies === 2 && !logged)
      this.warnings.add(
        'several-bodies',
        'the file holds several requests; the last is shown, and the others are branches',
        line,
      );
    this.isLog ||= logged;
    this.preserved = asTexts(document.preserved_refs);

    const body = decodeBody(document, listPath);
    if (!body.complete)
      this.warnings.add('history-on-server', 'the earlier history is on the server, so this request shows only its end', line);
    const prompt = this.index(body, logged ? locate(record, ['request']) : record);
    this.thread.head = prompt;
    if (logged) this.respond(prompt, record);
    else for (const { decoded } of body.list) this.sentCalls.add(decoded);
  }

  contents(): IndexedFile {
    const format = this.isLog ? 'request-log' : formatOf(this.thread.head.setup.dialect);
    return {
      format,
      threads: [this.thread],
      toolCalls: (this.isLog ? this.answeredCalls : this.sentCalls).count,
      preserved: this.preserved,
    };
  }

  private index(body: RequestBody, document: Located): Prompt {
    const members = locateChildren(document);
    const list = locate(members.get(body.listPath[0] ?? '') ?? document, body.listPath.slice(1));
    let elements: Map<string | number, Located> | undefined;
    const build = (piece: Piece, hashes: number[]): Message => {
      const span = (typeof piece.key === 'string' ? members : (elements ??= locateChildren(list))).get(piece.key) ?? list;
      this.budget.spend(1 + hashes.length);
      const message = this.messages.addAt(piece.decoded, span, piece.decoder);
      message.parts.forEach((part, index) => (part.hash = hashes[index]));
      if (piece.flaw) this.warnings.add('odd-message', piece.flaw, span.line);
      return message;
    };

    const preamble = body.preamble.map((piece) => {
      const hashes = hashesOf(piece);
      return remember(this.instructions, hashText(hashes.join()), () => build(piece, hashes));
    });
    let tip: Turn | undefined;
    let chain = 0;
    for (const piece of body.list) {
      const hashes = hashesOf(piece);
      chain = hashText(`${piece.decoded.role} ${hashes.join()}`, chain);
      tip = remember(this.turns, chain, () => addTurn(this.thread, tip, build(piece, hashes)));
    }
    const setup: Setup = { dialect: body.dialect, preamble, complete: body.complete, settings: body.settings };
    return {
      tip,
      setup,
      model: body.model,
      markers: body.markers,
      envelope: { ref: this.messages.file.ref(document), listPath: body.listPath },
    };
  }

  private respond(prompt: Prompt, { value, line }: JsonRecord): void {
    const response = asObject(value.response);
    const id = asText(response.id);
    if (id !== undefined && this.responseIds.has(id)) return;
    const outputs = [...asList(response.output), ...asList(response.choices).map((choice) => asObject(choice).message)];
    for (const output of response.content ? [response] : outputs) this.answeredCalls.add(decodeMessage(output));
    const figures = asObject(response.usage);
    const anthropic = isAnthropic(response, figures);
    const usage = anthropic ? this.usage.anthropic(figures, line) : this.usage.openai(figures, line);
    if (!isBilled(usage))
      return this.warnings.add('no-usage', 'the response has no usage, so it is not counted as a request', line);
    if (id !== undefined) this.responseIds.add(id);

    // The response names the model that really served the call.
    prompt.model = asText(response.model) ?? prompt.model;
    if (anthropic && prompt.setup.dialect === 'chat') prompt.setup.dialect = 'anthropic';
    const stated = asText(
      asObject(asObject(response.diagnostics).cache_miss_reason).type ?? asObject(response.prompt_cache_diagnostics).reason,
    );
    // Some gateways leave out how a write divides by lifetime. Long markers come first, so a long last one settles it.
    if (anthropic && !isObject(figures.cache_creation)) {
      const { cache } = profileOf(prompt.model, prompt.setup.dialect);
      if (endsLong(cache, prompt.markers, false)) usage.longWrite = usage.cacheWrite;
    }
    addRequest(this.thread, { ...prompt, usage, time: timeOf(value.timestamp), line, stated });
  }
}

function isAnthropic(response: JsonObject, usage: JsonObject): boolean {
  return (
    usage.prompt_tokens === undefined &&
    (response.type === 'message' || 'cache_read_input_tokens' in usage || 'cache_creation_input_tokens' in usage)
  );
}

/** Markers are left out, as clients move them with each call, and a string equals one text block. */
function hashesOf({ decoded }: Piece): number[] {
  const facts = (part: Part): string =>
    textOf([decoded.role, part.kind, part.id, part.name, part.isError, part.opaque, part.images]);
  return decoded.parts.map((part) => hashText(part.text, hashText(facts(part))));
}

function remember<T>(known: Map<number, T>, key: number, make: () => T): T {
  let value = known.get(key);
  if (value === undefined) known.set(key, (value = make()));
  return value;
}
