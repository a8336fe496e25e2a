import { words } from './bodies';

interface Call {
  system: string;
  turns: number;
  read?: number;
  /** False leaves the response out. */
  metered?: boolean;
}

/** One line of a request log, whose conversation is told by its system prompt. */
export function loggedCall({ system, turns, read = 0, metered = true }: Call): string {
  const messages = Array.from({ length: turns * 2 - 1 }, (_, at) => ({
    role: at % 2 ? 'assistant' : 'user',
    content: `${system.slice(0, 4)} turn ${at}`,
  }));
  const request = {
    model: 'claude-sonnet-4-6',
    system: `${system}\n${words(900, system.slice(0, 4))}`,
    cache_control: { type: 'ephemeral' },
    messages,
  };
  const usage = {
    input_tokens: 0,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: 3000 + turns * 10 - read,
    output_tokens: 5,
  };
  return `${JSON.stringify({ request, ...(metered && { response: { type: 'message', usage } }) })}\n`;
}

/** Two agents take turns. Request 4 misses, as the first one's system prompt gains a trailing space. */
export function twoConversations(): string {
  const calls: Call[] = [
    { system: 'Code for me.', turns: 1 },
    { system: 'Review it.', turns: 1 },
    { system: 'Code for me.', turns: 2, read: 3010 },
    { system: 'Review it.', turns: 2, read: 3010 },
    { system: 'Code for me. ', turns: 3 },
  ];
  return calls.map(loggedCall).join('');
}
