import { sessionLine } from './bodies';

export const QUOTED_LINE = 'const value100 = compute("send", 100);';

/** The agent reads three files, and in its reply to request 3 edits a line from the middle of the first, which is in #2. */
export function strandingSession(): string {
  const source = (name: string): string =>
    Array.from({ length: 200 }, (_, line) => `const value${line} = compute("${name}", ${line});`).join('\n');
  const calls: [name: string, input: object, result: string][] = [
    ...['send', 'retry', 'queue'].map((name): [string, object, string] => [
      'Read',
      { file_path: `src/${name}.ts` },
      source(name),
    ]),
    ['Edit', { file_path: 'src/send.ts', old_string: QUOTED_LINE, new_string: '' }, 'Edited.'],
  ];
  const contents = [
    [{ type: 'text', text: 'Mend the uploader.' }],
    ...calls.flatMap(([name, input, content], at) => [
      [{ type: 'tool_use', id: `call_${at}`, name, input }],
      [{ type: 'tool_result', tool_use_id: `call_${at}`, content }],
    ]),
    [{ type: 'text', text: 'Done.' }],
  ];
  let [sent, tokens] = [0, 8000];
  return contents
    .map((content, turn) => {
      const usage = {
        input_tokens: 0,
        cache_read_input_tokens: sent,
        cache_creation_input_tokens: tokens - sent,
        output_tokens: 9,
      };
      const isReply = turn % 2 === 1;
      if (isReply) sent = tokens;
      tokens += Math.ceil(JSON.stringify(content).length / 3);
      const reply = isReply && { id: `msg_${turn}`, model: 'claude-sonnet-4-6', usage };
      return sessionLine(turn, '', { message: { role: isReply ? 'assistant' : 'user', content, ...reply } });
    })
    .join('');
}
