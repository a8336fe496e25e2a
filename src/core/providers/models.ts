const PROVIDERS = ['anthropic', 'openai', 'google', 'deepseek'];
const CHAT_MODEL = /^(?:claude|gpt-[4-9]|o\d|gemini|deepseek)(?!.*(?:audio|realtime|tts|image|embedding|transcribe|live))/;

/** Names to choose a model from. Any other name may have a price too. */
export async function pricedModels(): Promise<string[]> {
  const { findProvider } = await import('@pydantic/genai-prices');
  return PROVIDERS.flatMap(
    (providerId) =>
      findProvider({ providerId })
        ?.models.map(({ id }) => id)
        .reverse() ?? [],
  ).filter((id) => CHAT_MODEL.test(id));
}
