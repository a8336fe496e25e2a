import { anthropic } from './anthropic';
import { openai } from './openai';
import type { Provider } from './provider';
import { deepseek, gemini } from './unmodelled';

/** The first that knows a model counts. Their figures are as of the date in `rules.json`. */
export const PROVIDERS: Provider[] = [anthropic, openai, gemini, deepseek];
