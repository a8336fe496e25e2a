// What there is to know of a provider. Each has a file of its own, and a line in `list.ts`.
import type { PartKind } from '../transcript/message';
import type { Markers } from '../transcript/transcript';

/** The parts of a request, in the order in which they are cached. */
export type Section = 'tools' | 'system' | 'messages';

/** For a cache whose entries end at markers. */
export interface MarkerRule {
  /** The field that marks a block. */
  field: 'cache_control' | 'prompt_cache_breakpoint';
  /** How many positions a marker searches, its own included. */
  lookback: number;
  /** The same, as the provider's guide puts it. */
  reach: string;
  /** Whether a block adds a position. `endsInput`: a request could end with it. */
  takesPosition(kind: PartKind, previous: PartKind | undefined, endsInput: boolean): boolean;
  /** The sections at whose end the provider puts a marker of its own. */
  implicit(markers: Markers | undefined): readonly Section[];
}

export interface CacheRule {
  provider: string;
  /** Without markers, any prefix is an entry. */
  markers?: MarkerRule;
  maxMarkers: number;
  /** An entry has at least `minimum` tokens, and a multiple of `step`. */
  minimum: number;
  step: number;
  /** Nothing is cached unless the request asks for it, and usage reports all that was. */
  optIn?: boolean;
  /** Seconds. Unknown for some providers. */
  lifetime?: number;
  longLifetime?: number;
  longTtl?: string;
  /** The rule for a request that asks for `ttl`, and for any that was made before the default changed. */
  earlier?: { rule: CacheRule; ttl: string; until: number };
  /** All that a marker may ask for, where the API refuses any other. */
  ttls?: readonly string[];
  /** The lifetime is exact, and not a least or a usual one. */
  exactLifetime?: boolean;
  /** The opening that all of a client's sessions share is served long after the rest has gone. */
  keepsOpening?: boolean;
  /** The first section that is lost when a setting changes. Without this, settings do not count. */
  lostWith?(setting: string): Section;
  /** A system block that starts like this is no part of the prefix. */
  ignoredBlock?: string;
  /** Of the input price, for a model whose cache prices are not listed. */
  multipliers?: { read: number; write: number; longWrite: number };
  /** The provider's rules are not modelled, so the unchanged prefix is the most that it could serve. */
  upperBound?: boolean;
  /** The minimum is an assumption for this model. */
  unverified?: boolean;
}

export type ImageRule =
  | { edge: number; tokens: number }
  | { patches: number; original?: number; factor?: number }
  | { base: number; tile: number };

/** Characters per token by kind of content, and the tokens that frame a message and each call or result. */
export interface Counting {
  text: number;
  thinking: number;
  call: number;
  result: number;
  opaque: number;
  perCall: number;
  perMessage: number;
  images: ImageRule;
  /** The tokens of a PDF's page and of a second of sound, where the provider has a rule of its own. */
  perPage?: number;
  perSecond?: number;
}

/** How one model caches and counts. */
export interface Profile {
  cache: CacheRule;
  counting: Counting;
  hasTokenizer?: boolean;
  /** An edit voids every later signed thinking block. */
  bindsThinking?: boolean;
  /** Earlier thinking leaves the prompt when a new user turn arrives. */
  dropsThinking?: boolean;
}

/** Nothing for another provider's model. `name` is the plain name, and `id` the one in the file, with what a gateway adds. */
export type Provider = (name: string, id: string) => Profile | undefined;
