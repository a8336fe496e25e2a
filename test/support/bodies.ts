// Small Anthropic requests for tests of the editor.

export const words = (count: number, word = 'lorem'): string =>
  Array.from({ length: count }, (_, at) => `${word}${at}`).join(' ');

/** A prompt, then `exchanges` calls, each with a large result (at the even indices from 2), then an answer. */
export function toolLoop(exchanges: number, fields: object = {}): { messages: { role: string; content: unknown }[] } {
  const loop = Array.from({ length: exchanges }, (_, at) => [
    {
      role: 'assistant',
      content: [
        { type: 'text', text: `Looking at file ${at}.` },
        { type: 'tool_use', id: `call_${at}`, name: at % 2 ? 'Grep' : 'Read', input: { path: `src/file${at}.ts` } },
      ],
    },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: `call_${at}`, content: `${words(600)} end-of-${at}` }] },
  ]);
  return {
    model: 'claude-sonnet-4-6',
    system: words(800, 'rule'),
    cache_control: { type: 'ephemeral' },
    messages: [
      { role: 'user', content: `Mend the **uploader**. ${words(500, 'detail')}` },
      ...loop.flat(),
      { role: 'assistant', content: 'Done.' },
    ],
    ...fields,
  } as ReturnType<typeof toolLoop>;
}

/** One line of a Claude Code session whose turns follow each other. */
export function sessionLine(turn: number, text: string, fields: object = {}): string {
  const role = turn % 2 === 0 ? 'user' : 'assistant';
  const usage = {
    input_tokens: 3,
    cache_read_input_tokens: turn > 1 ? 19_950 + 50 * turn : 0,
    cache_creation_input_tokens: turn > 1 ? 100 : 20_100,
    output_tokens: 9,
  };
  const reply = role === 'assistant' && { id: `msg_${turn}`, model: 'claude-sonnet-4-6', usage };
  const record = {
    type: role,
    uuid: `u${turn}`,
    parentUuid: turn === 0 ? null : `u${turn - 1}`,
    sessionId: 's',
    cwd: '/work-of-someone/ferry',
    timestamp: new Date().toISOString(),
    message: { role, content: [{ type: 'text', text }], ...reply },
    ...fields,
  };
  return `${JSON.stringify(record)}\n`;
}

export function session(turns: number, word = 'turn'): string {
  return Array.from({ length: turns }, (_, turn) => sessionLine(turn, `${word} ${turn}`)).join('');
}
