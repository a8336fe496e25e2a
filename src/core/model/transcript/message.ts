import type { Ref } from '../../base/store/store';
import type { JsonObject, Path } from '../../base/json/value';
import { countCodePoints, countWide } from '../../base/text/code-points';
import { fileOfCall } from './call-file';
import { isCancellation, isInterruption, isUsersAnswer, relaysUser, statesFailure } from './outcome';

export type Role = 'system' | 'developer' | 'user' | 'assistant' | 'tool';
/** `context` is what a client attaches to a message. No step can rewrite it. */
export type PartKind = 'text' | 'thinking' | 'call' | 'result' | 'image' | 'definition' | 'context' | 'other';

export interface ImageSize {
  width?: number;
  height?: number;
  detail?: string;
}

export interface Image extends ImageSize {
  mediaType?: string;
  base64?: string;
  /** Shown as text and never fetched. */
  url?: string;
}

/** What decides how many tokens a document or sound takes. One that is only linked has none of it. */
export interface FileSize {
  kind?: 'pdf' | 'text' | 'sound';
  bytes?: number;
  pages?: number;
  seconds?: number;
}

/** How a block of a known type breaks its API's schema. */
export type Malformed = 'bad-arguments' | 'bad-result' | 'bad-content' | 'wrong-role' | 'no-calls';

interface PartFacts {
  kind: PartKind;
  /** Of a call, or of the call that a result answers. */
  id?: string;
  name?: string;
  isError?: boolean;
  /** The result of a call that the client did not let run to its end. */
  cancelled?: boolean;
  /** A call or result of the provider's own tools. */
  server?: boolean;
  /** Length of a signature or of encrypted content, which take up prompt space unseen. */
  opaque?: number;
  /** A result that brings deferred tools into the request. */
  loadsTools?: boolean;
  /** The id of another part that has to stay with it, such as the server's code that made this call. */
  dependsOn?: string;
  /** Its type, if the message's shape does not know it. */
  unknown?: string;
  malformed?: Malformed;
  /** The id of the item itself, in an API whose items have one besides that of a call. */
  itemId?: string;
  /** The kind of tool that a call or result belongs to, in an API that has kinds besides functions. */
  toolKind?: string;
  /** A call that may stay unanswered, or a result that needs no call. */
  standsAlone?: boolean;
  /** It only names an item that the server holds, which may be a call. */
  isReference?: boolean;
  /** The API passes over all that stands before it. */
  restarts?: boolean;
  /** No drop may take it: a provider's summary, a change to the tools or settings, or a result that is the user's answer. */
  stays?: boolean;
  /** A result after which its call goes on, and may get more. */
  running?: boolean;
  /** Sealed thinking that is known not to be Claude's, and so outlasts an edit in front of it. */
  unbound?: boolean;
  files?: FileSize[];
}

/** One block of a message, with its content. */
export interface Part extends PartFacts {
  text: string;
  images?: Image[];
  /** Its cache markers: the lifetime that each asks for, which is empty for the default, and where it stands. */
  markers?: { ttl: string; path: Path }[];
  /** Where the block stands in its message's JSON, and where its text does. Edits need both. */
  block: Path;
  slot?: Path;
}

export type Injection =
  | 'reminder'
  | 'skills'
  | 'agents'
  | 'tools'
  | 'memory'
  | 'file'
  | 'environment'
  | 'report'
  | 'command'
  | 'hook'
  | 'interruption'
  | 'summary'
  | 'missing'
  | 'other';

/** In UTF-16 units. */
export interface ClientSpan {
  start: number;
  end: number;
  kind: Injection;
}

/** What the index keeps of a part. */
export interface PartInfo extends PartFacts {
  /** Code points, and how many of them are CJK or emoji. */
  chars: number;
  wide?: number;
  images?: ImageSize[];
  /** Of a call: the file or folder that it names, as written. */
  file?: string;
  /** The client's note that the user stopped the agent, or refused a call. */
  interrupts?: boolean;
  /** Bits of `HINT`: why its text may be worth loading. Without them, every text is. */
  hints?: number;
  /** A result to which the client has appended a message from the user. */
  relaysUser?: boolean;
  /** When it was logged, where a message's parts were logged one by one. */
  time?: number;
  /** Of a command, where the log keeps it apart from the text of the result. */
  exitCode?: number;
  /** Text of nothing but white space. */
  blank?: boolean;
  /** What it is, if the client added it under the user's role. */
  injected?: Injection;
  /** What the client added to a text that the user typed. */
  clientSpans?: ClientSpan[];
  /** Of context: the log lacks its wording, and holds its content at most. */
  rough?: boolean;
  /** Of context: it was sent in a system message after this one. */
  inSystem?: boolean;
  /** Of context: what it is where it is sent so. */
  systemForm?: PartInfo;
  /** The client emptied this result, though the file still holds its text. */
  cleared?: boolean;
  /** It is sent, but stands before a part that `restarts` the history, so the model does not see it. */
  ignored?: boolean;
  /** Of the content, where requests are compared with each other. */
  hash?: number;
}

export interface Decoded {
  role: Role;
  parts: Part[];
  /** The file's own count for the message. */
  declaredTokens?: number;
  messageId?: string;
  /** Why it is not quite a message of its shape. */
  odd?: string;
  /** Of a stored reply that says what it cost. */
  call?: StoredCall;
  /** Its framework made it in shortening the history. */
  rewritten?: boolean;
}

export interface StoredCall {
  id: string | undefined;
  model: string | undefined;
  /** In the fields of one of the providers. */
  usage: JsonObject;
}

/** How to get from a stored JSON value to a message. */
export interface Decoder {
  path: Path;
  decode(value: unknown): Decoded;
  /** For a stored value that is not in its thread's shape: the JSON of `message` in that shape. `stored` is the value as it was. */
  write?(message: Decoded, stored: Uint8Array): string;
}

export interface MessageRef extends Ref {
  readonly decoder: Decoder;
  /** For the `systemForm` of its parts. */
  systemForm?: MessageRef;
}

/** Unique in a transcript. It stays the same in copies of a message, in a replay, and when the file grows or is read again. */
export type MessageId = number | string;

/** Who made a message, where its role does not say. */
export type Origin = 'client' | 'local' | 'summary';

/** A message without its content, which `loadParts` fetches by the references. */
export interface Message {
  id: MessageId;
  role: Role;
  parts: PartInfo[];
  /** One for each record that holds some of its parts. */
  refs: MessageRef[];
  origin?: Origin;
  /** It is not quite a message of its shape. */
  odd?: boolean;
  /** When it was logged, in milliseconds since 1970. */
  time?: number;
  /** A prompt that was typed while tools ran. It stays a message of its own, after their results. */
  midTurn?: boolean;
  /** Of one that stands for history that the file lacks: how much of the prompt's unlogged size is the preamble instead. */
  unloggedPreamble?: number;
  declaredTokens?: number;
  messageId?: string;
}

export function newMessage(id: MessageId, role: Role, parts: PartInfo[], refs: MessageRef[], origin?: Origin): Message {
  return { id, role, parts, refs, origin, time: undefined };
}

export function indexPart(part: Part): PartInfo {
  const { kind, text, id, name } = part;
  const wide = countWide(text);
  const chars = wide > 0 ? countCodePoints(text) : text.length;
  // A field that is added later costs a second allocation, and slows every pass over all parts, so the usual ones have their place from the start.
  const info: PartInfo = {
    kind,
    chars,
    id,
    name,
    file: kind === 'call' ? fileOfCall(text) : undefined,
    time: undefined,
    hints: undefined,
    wide: wide || undefined,
    isError: undefined,
    opaque: undefined,
    injected: undefined,
  };
  if (part.isError || (kind === 'result' && statesFailure(text))) info.isError = true;
  if (part.server) info.server = true;
  if (part.opaque) info.opaque = part.opaque;
  if (part.loadsTools) info.loadsTools = true;
  if (part.dependsOn !== undefined) info.dependsOn = part.dependsOn;
  if (part.unknown !== undefined) info.unknown = part.unknown;
  if (part.malformed) info.malformed = part.malformed;
  if (part.itemId !== undefined) info.itemId = part.itemId;
  if (part.toolKind !== undefined) info.toolKind = part.toolKind;
  if (part.restarts) info.restarts = true;
  if (part.standsAlone) info.standsAlone = true;
  if (part.isReference) info.isReference = true;
  if (part.stays || (kind === 'result' && isUsersAnswer(text))) info.stays = true;
  if (kind === 'result' && relaysUser(text)) info.relaysUser = true;
  if (part.running) info.running = true;
  if (part.unbound) info.unbound = true;
  if (part.files) info.files = part.files;
  if (part.images) info.images = part.images.map(({ width, height, detail }) => ({ width, height, detail }));
  if ((kind === 'text' || kind === 'result') && isInterruption(text)) info.interrupts = true;
  else if (part.cancelled || (kind === 'result' && isCancellation(text))) info.cancelled = true;
  if (kind === 'text' && !/\S/.test(text)) info.blank = true;
  return info;
}

/** The one rule for a failed call, by its result. One that was refused or cancelled has not failed, though clients mark it so. */
export function hasFailed(result: PartInfo): boolean {
  return (result.isError === true || Boolean(result.exitCode)) && !wasStopped(result);
}

export function wasStopped({ interrupts, cancelled }: PartInfo): boolean {
  return interrupts === true || cancelled === true;
}

export function isInstruction({ role }: Pick<Message, 'role'>): boolean {
  return role === 'system' || role === 'developer';
}

/** A result that the client sent, and may therefore rewrite. */
export function isClientResult(part: PartFacts): boolean {
  return part.kind === 'result' && !part.server;
}

export function isClientCall(part: PartFacts): boolean {
  return part.kind === 'call' && !part.server;
}

/** The role as people think of it: Anthropic carries tool results in `user` messages. */
export function speakerOf({ role, parts }: Message): Role {
  return role === 'user' && parts.some(isClientResult) ? 'tool' : role;
}
