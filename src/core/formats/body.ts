import { InputError } from '../common/errors';
import { asList, asObject, asText, isObject, type JsonObject, type Path, textOf, TOO_MANY_ITEMS, valueAt } from '../json/value';
import { LIMITS } from '../common/limits';
import type { Decoded, Decoder } from '../transcript/message';
import type { Dialect, Marker, Markers } from '../transcript/transcript';
import { contentDecoder, isItem, MESSAGE, roleName, roleOf, TOOLS } from './decode/message';
import { DialectSigns } from './dialect';

const SYSTEM = contentDecoder('system');
const USER_TEXT = contentDecoder('user');
/** A change to any of these voids the cached messages. */
const SETTINGS = [
  'tool_choice',
  'thinking',
  'output_config',
  'speed',
  'reasoning',
  'reasoning_effort',
  'text',
  'response_format',
  'verbosity',
  'parallel_tool_calls',
  'prompt_cache_key',
  'service_tier',
];

/** A message of a body, and the key under which it stands. */
export interface Piece {
  key: string | number;
  decoder: Decoder;
  decoded: Decoded;
  /** Why it is not quite a message. */
  flaw?: string;
}

/** One request body or stored list, decoded. */
export interface RequestBody {
  dialect: Dialect;
  model: string | undefined;
  listPath: Path;
  /** False if it goes on from a history that the server holds. */
  complete: boolean;
  preamble: Piece[];
  /** Keyed by index, or by the list's own key where it is a bare string. */
  list: Piece[];
  markers: Markers | undefined;
  settings: Record<string, string>;
}

export function looksLikeMessage(value: unknown): boolean {
  const message = asObject(value);
  return (
    isItem(message) || (roleName(message) !== undefined && ['content', 'contents', 'tool_calls'].some((key) => key in message))
  );
}

/** Where the messages of a document stand, if it has any. */
export function findList(document: JsonObject): Path | undefined {
  const stores = (key: string): Path[] => Object.keys(asObject(document[key])).map((name) => [key, name, 'messages']);
  const candidates: Path[] = [
    ['messages'],
    ['state', 'messages'],
    ...stores('state'),
    ['chat_message_store_state', 'messages'],
    ...stores('stateBag'),
    ['storeState', 'messages'],
  ];
  const lists = candidates.filter((path) => Array.isArray(valueAt(document, path)));
  const found =
    lists.find((path) => asList(valueAt(document, path)).some(looksLikeMessage)) ??
    lists.find((path) => asList(valueAt(document, path)).every((value) => roleOf(asObject(value))));
  if (found) return found;
  const { input, model } = document;
  return asList(input).some(looksLikeMessage) || (asText(model) && (typeof input === 'string' || Array.isArray(input)))
    ? ['input']
    : undefined;
}

export function flawOf(value: unknown): string | undefined {
  if (!isObject(value)) return 'a message is not a JSON object, and is shown as it is';
  if (roleOf(value) || (value.role === undefined && value.type !== undefined && value.type !== 'message')) return undefined;
  const name = roleName(value);
  return `${name === undefined ? 'a message has no role' : `the role "${name.slice(0, 40)}" is unknown`}, and is taken as "user"`;
}

export function decodeBody(document: JsonObject, listPath: Path): RequestBody {
  const signs = new DialectSigns();
  signs.body(document);
  const decoders: [string, Decoder][] = [
    ['tools', TOOLS],
    ['system', SYSTEM],
    ['instructions', SYSTEM],
  ];
  const preamble = decoders
    .map(([key, decoder]): Piece => ({ key, decoder, decoded: decoder.decode(document[key]) }))
    .filter(({ decoded }) => decoded.parts.length > 0);
  const values = valueAt(document, listPath);
  let items = 0;
  const list = asList(values).map((value, key): Piece => {
    signs.message(asObject(value), key);
    const decoder = isObject(value) ? MESSAGE : USER_TEXT;
    const decoded = decoder.decode(value);
    if ((items += 1 + decoded.parts.length) > LIMITS.listItems) throw new InputError(TOO_MANY_ITEMS);
    return { key, decoder, decoded, flaw: flawOf(value) };
  });
  if (typeof values === 'string') list.push({ key: 'input', decoder: USER_TEXT, decoded: USER_TEXT.decode(values) });
  const dialect = listPath.length > 1 && list.length === 0 ? 'agent-framework' : signs.dialect;
  const settings = Object.fromEntries(
    SETTINGS.filter((key) => document[key] !== undefined).map((key) => [key, textOf(document[key])]),
  );
  return {
    dialect,
    model: asText(document.model),
    listPath,
    complete: !(listPath[0] === 'input' && (document.previous_response_id ?? document.conversation)),
    preamble,
    list,
    settings,
    markers: findMarkers(document, [...preamble, ...list]),
  };
}

/** Nothing for a bare list without markers: only a whole request shows that it has none. */
export function findMarkers(document: JsonObject, pieces: readonly Pick<Piece, 'decoded'>[]): Markers | undefined {
  const explicit: Marker[] = [];
  pieces.forEach(({ decoded }, message) => {
    decoded.parts.forEach(({ marker }, part) => marker !== undefined && explicit.push({ message, part, ttl: marker }));
  });
  const automatic = isObject(document.cache_control) ? (asText(document.cache_control.ttl) ?? '') : undefined;
  if (explicit.length === 0 && automatic === undefined && document.model === undefined && document.max_tokens === undefined)
    return undefined;
  const options = asObject(document.prompt_cache_options);
  return {
    explicit,
    automatic,
    onlyExplicit: options.mode === 'explicit',
    ttl: asText(options.ttl ?? document.prompt_cache_retention),
  };
}
