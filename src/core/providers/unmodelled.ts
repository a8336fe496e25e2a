// Providers that promise no hit, or whose rules we do not know.
import { O200K_COUNTING } from './openai';
import type { Profile, Provider } from './provider';

export function unmodelled(provider: string, minimum = 0): Profile {
  return { cache: { provider, minimum, step: 1, maxMarkers: 0, upperBound: true, keepsOpening: true }, counting: O200K_COUNTING };
}

export const gemini: Provider = (name) =>
  name.startsWith('gemini') ? unmodelled('Gemini', name.startsWith('gemini-2') ? 2048 : 4096) : undefined;

export const deepseek: Provider = (name) => (name.startsWith('deepseek') ? unmodelled('DeepSeek') : undefined);
