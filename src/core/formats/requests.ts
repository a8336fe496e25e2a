// Request bodies, stored message lists, and request logs, which are many bodies with their responses.
import { locate, locateChildren, type Located } from '../json/locate';
import type { JsonRecord } from '../json/records';
import { asObject, asText, asTexts, isObject, type JsonObject, textOf } from '../json/value';
import { endsLong, isLongTtl } from '../providers/lifetime';
import { profileOf } from '../providers/profile';
import { expectedShape, PLAIN_SHAPE, shapeOf } from '../shapes/list';
import { hashText } from '../text/hash';
import type { Message, Part } from '../transcript/message';
import type { MessageIndex } from '../transcript/message-index';
import { addRequest, addTurn, newThread, type Prompt, type Setup, type Turn } from '../transcript/transcript';
import { isBilled, type Usage } from '../transcript/usage';
import type { WarningLog } from '../common/warnings';
import { type RequestBody, decodeBody, findList, type Piece } from './body';
import type { IndexBudget } from './budget';
import type { RecordFormat } from './format';
import { CallCounter, type IndexedFile, type Reader } from './reader';
import { readResponse } from './response';
import { StoredCalls } from './stored-calls';
import { timeOf } from './usage';

export const requests: RecordFormat = {
  id: 'request-log',
  label: 'Request log',
  recognises: (value) => findList(isObject(value.request) ? value.request : value) !== undefined,
  create: ({ warnings, budget, messages }) => new RequestReader(warnings, budget, messages),
};

class RequestReader implements Reader {
  private readonly thread = newThread('Main', { shape: PLAIN_SHAPE, preamble: [], complete: true });
  private readonly sentCalls = new CallCounter();
  private readonly answeredCalls = new CallCounter();
  private readonly responses = new Map<string, Set<string>>();
  // By the hash of everything up to them, so that requests share what they have in common.
  private readonly turns = new Map<number, Turn>();
  private readonly instructions = new Map<number, Message>();
  private stored?: StoredCalls;
  private isLog = false;
  private bodies = 0;
  private preserved: string[] = [];

  constructor(
    private readonly warnings: WarningLog,
    private readonly budget: IndexBudget,
    private readonly messages: MessageIndex,
  ) {}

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

    const body = decodeBody(document, listPath, expectedShape({ response: asObject(value.response) }));
    if (body.continues)
      this.warnings.add('history-on-server', 'the earlier history is on the server, so this request shows only its end', line);
    const prompt = this.index(body, logged ? locate(record, ['request']) : record);
    this.thread.head = prompt;
    if (logged) this.respond(prompt, document, record);
    else for (const { decoded } of body.list) this.sentCalls.add(decoded);
    if (!logged && body.shape.storesUsage)
      (this.stored ??= new StoredCalls(this.thread, this.warnings)).addAll(body.list, prompt);
  }

  contents(): IndexedFile {
    const format = this.isLog ? undefined : this.thread.head.setup.shape.format;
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
    const { shape, continues, settings } = body;
    const setup: Setup = { shape, preamble, complete: !continues && !shape.request.lacksPreamble, continues, settings };
    return {
      tip,
      setup,
      model: body.model,
      markers: body.markers,
      envelope: { ref: this.messages.file.ref(document), listPath: body.listPath },
    };
  }

  private respond(prompt: Prompt, request: JsonObject, { value, line }: JsonRecord): void {
    const response = asObject(value.response);
    const time = timeOf(value.timestamp);
    const model = prompt.model ?? asText(request.modelId);
    const facts = readResponse(response, { request, model, line }, this.warnings);
    const { id, usage } = facts;
    // A relay may give every response one id, so a repeat is also the same request with the same usage.
    const twins = id === undefined ? undefined : (this.responses.get(id) ?? new Set());
    const identity = `${prompt.tip?.message?.id} ${JSON.stringify(usage)}`;
    if (twins?.has(identity)) return;
    for (const output of facts.outputs) this.answeredCalls.add(shapeOf([output], prompt.setup.shape).decode(output));
    if (!isBilled(usage)) {
      const reason = value.response === undefined ? 'no-response' : response.error ? 'failed' : 'no-usage';
      (this.thread.unmetered ??= []).push({ ...prompt, time, line, reason, position: this.thread.requests.length });
      return this.warnings.add('no-usage', 'the response has no usage, so it is not counted as a request', line);
    }
    if (id !== undefined && twins) this.responses.set(id, twins.add(identity));

    prompt.model = facts.model;
    if (!facts.statesLifetimes) this.settleLifetimes(prompt, usage, line);
    addRequest(this.thread, { ...prompt, ...facts.cache, usage, time, line });
  }

  /** Some gateways leave out how a write divides by lifetime. Long markers come first, so a long last one settles it. */
  private settleLifetimes({ model, setup, markers }: Prompt, usage: Usage, line: number): void {
    const { cache } = profileOf(model, setup.shape);
    if (endsLong(cache, markers, false)) usage.longWrite = usage.cacheWrite;
    else if (usage.cacheWrite > 0 && usage.cacheRead === 0 && markers?.explicit.some(({ ttl }) => isLongTtl(cache, ttl)))
      this.warnings.add(
        'unpriced',
        'the markers ask for two cache lifetimes, and the usage does not say how much each wrote; all is priced at the shorter one',
        line,
      );
  }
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
