import type { Dialect } from '../transcript/transcript';
import { plainModelName } from './model-name';
import rules from './rules.json';

export const RULES_DATE: string = rules.asOf;

export interface CacheRule {
  /** Entries stand at markers, found within `lookback` blocks or message ends; or, without markers, at every `step` tokens. */
  kind: 'blocks' | 'messages' | 'automatic';
  provider: string;
  minimum: number;
  lookback: number;
  maxMarkers: number;
  step: number;
  /** Seconds. Unknown for some providers. */
  lifetime?: number;
  longLifetime?: number;
  longTtl?: string;
  /** The provider's rules are not modelled, so the unchanged prefix is the most that it could serve. */
  upperBound?: boolean;
  /** The minimum is an assumption for this model. */
  unverified?: boolean;
}

export type ImageRule =
  { edge: number; tokens: number } | { patches: number; original?: number; factor?: number } | { base: number; tile: number };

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
}

export interface Profile {
  cache: CacheRule;
  counting: Counting;
  hasTokenizer: boolean;
  /** An edit voids every later signed thinking block. */
  bindsThinking: boolean;
  /** Earlier thinking leaves the prompt when a new user turn arrives. */
  dropsThinking: boolean;
}

interface ModelRule
  extends
    Partial<Pick<CacheRule, 'provider' | 'minimum' | 'step' | 'unverified'>>,
    Partial<Pick<Profile, 'bindsThinking' | 'dropsThinking'>> {
  match: string;
  cache?: string;
  counting?: string;
  images?: ImageRule;
}

const CACHES = rules.caches as Record<string, Partial<CacheRule>>;
const COUNTINGS: Record<string, Counting> = rules.counting;
const MODELS = (rules.models as ModelRule[]).map((rule) => ({ ...rule, pattern: new RegExp(rule.match) }));
const NO_MODEL = 'claude-sonnet-4-6';

const profiles = new Map<string, Profile>();

export function profileOf(model: string | undefined, dialect: Dialect): Profile {
  const key = model ?? `no model: ${dialect}`;
  let profile = profiles.get(key);
  if (!profile) profiles.set(key, (profile = buildProfile(model, dialect)));
  return profile;
}

function buildProfile(model: string | undefined, dialect: Dialect): Profile {
  // Without a model, the shape of the messages still names the provider.
  const name = model === undefined ? (dialect === 'anthropic' ? NO_MODEL : '') : plainModelName(model);
  const rule = MODELS.find(({ pattern }) => pattern.test(name));
  const family = rule ? (rule.cache ?? 'anthropic') : 'other';
  const base = { lookback: 0, maxMarkers: 0, step: 1, ...CACHES[family] } as CacheRule;
  const counting = COUNTINGS[rule?.counting ?? (family === 'anthropic' ? 'claude-4.7' : 'o200k')] ?? rules.counting.o200k;
  return {
    cache: {
      ...base,
      provider: rule?.provider ?? base.provider,
      minimum: rule?.minimum ?? base.minimum,
      step: rule?.step ?? base.step,
      unverified: rule?.unverified ?? (model === undefined && family === 'anthropic'),
    },
    counting: { ...counting, images: rule?.images ?? counting.images },
    hasTokenizer: family.startsWith('openai'),
    bindsThinking: rule?.bindsThinking ?? false,
    dropsThinking: rule?.dropsThinking ?? false,
  };
}
