// A short Claude Code session with one of each thing that a reader looks for.
import { words } from './bodies';
import type { Json } from './histories';
import { jsonLines, START } from './sessions';

export const OLD_SOURCE = [
  'export function send(part) {',
  '  const tries = 1;',
  '  return post("/upload", part, tries);',
  '}',
].join('\n');

/**
 * Its messages: 0 a prompt; 1–2 three reads at once, with results on lines 5, 6 and 7; 3–4 a command that fails; 5–6 an edit;
 * 7–8 a subagent; 9 an answer; 10 a prompt after ten minutes; 11–12 an edit that fails; 13 an answer.
 */
export function troubledRun(cwd = '/home/dev/ferry'): string {
  const records: Json[] = [];
  let [time, parent, replies] = [START, null as string | null, 0];
  const add = (seconds: number, type: string, message: Json): void => {
    const uuid = `u${records.length}`;
    const timestamp = new Date((time += seconds * 1000)).toISOString();
    records.push({ type, uuid, parentUuid: parent, sessionId: 's', cwd, timestamp, message: { role: type, ...message } });
    parent = uuid;
  };
  const ask = (seconds: number, ...texts: string[]): void =>
    add(seconds, 'user', { content: texts.map((text) => ({ type: 'text', text })) });
  const reply = (...blocks: Json[]): void => {
    const usage = {
      input_tokens: 3,
      cache_read_input_tokens: 20_000 + 9000 * replies,
      cache_creation_input_tokens: 9000,
      output_tokens: 9,
    };
    const id = `msg_${replies++}`;
    for (const block of blocks) add(2, 'assistant', { id, model: 'claude-sonnet-4-6', usage, content: [block] });
  };
  const call = (id: string, name: string, input: Json): Json => ({ type: 'tool_use', id: `toolu_${id}_01`, name, input });
  const result = (seconds: number, id: string, content: string, failed = false): void =>
    add(seconds, 'user', { content: [{ type: 'tool_result', tool_use_id: `toolu_${id}_01`, content, is_error: failed }] });
  const listing = (name: string): string =>
    Array.from({ length: 60 }, (_, at) => `${at + 1}\tconst ${name}${at} = "${words(4)}";`).join('\n');

  ask(0, '<system-reminder>A note of the client.</system-reminder>', 'Mend the uploader.');
  const files = ['send', 'queue', 'retry'];
  reply(...files.map((name) => call(name, 'Read', { file_path: `${cwd}/src/${name}.ts` })));
  for (const name of files) result(1, name, listing(name));
  reply(call('test', 'Bash', { command: 'npm test -- "send"', description: 'Run the tests' }));
  result(42, 'test', 'Exit code 1\n1 failing: gives up after one try', true);
  const edit = { file_path: `${cwd}/src/send.ts`, old_string: OLD_SOURCE, new_string: OLD_SOURCE.replace('= 1', '= 3') };
  reply(call('edit', 'Edit', edit));
  result(1, 'edit', `The file ${cwd}/src/send.ts has been updated.`);
  reply(call('task', 'Task', { description: 'Find callers', prompt: 'Find the callers of send.' }));
  const subagent = (uuid: string, type: string, content: string, parentUuid: string | null): Json => ({
    ...{ type, uuid, parentUuid, isSidechain: true, sessionId: 's' },
    message: { role: type, id: uuid, content: [{ type: 'text', text: content }] },
  });
  records.push(
    subagent('a0', 'user', 'Find the callers of send.', null),
    subagent('a1', 'assistant', 'Only the queue calls it.', 'a0'),
  );
  result(30, 'task', '{"callers":["queue"],"sure":true}');
  reply({ type: 'text', text: 'It tries three times now:\n\n```ts\nconst tries = 3;\n```' });
  ask(600, 'Now do the same outside the project.');
  reply(call('stray', 'Edit', { file_path: `${cwd}/../outside.ts`, old_string: 'a', new_string: 'b' }));
  result(1, 'stray', '<tool_use_error>String to replace not found in file.</tool_use_error>', true);
  reply({ type: 'text', text: 'That file does not have it.' });
  return jsonLines(records);
}
