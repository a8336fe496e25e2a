import assert from 'node:assert/strict';
import { buildOverview } from '../../src/core/analysis/overview';
import { findMoments } from '../../src/core/run/moments/moments';
import { type Json, transcriptOf } from '../support/histories';
import { asks, edits, fails, runs, says, scriptedRun, uses } from '../support/scripted-run';

const momentsIn = (...steps: (Json | Json[])[]) => findMoments(transcriptOf(scriptedRun(...steps))).map(({ moment }) => moment);
const kindsIn = (...steps: (Json | Json[])[]): string[] => momentsIn(...steps).map(({ kind, line }) => `${kind} ${line}`);
const REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";

describe('the moments of a run', () => {
  it('come most serious first, each with its evidence, its prompt and the request before it', () => {
    const [first, second] = momentsIn(
      says('It is mended.'),
      asks('It still does not work.'),
      runs('git reset --hard', 'HEAD is now at 1f'),
    );
    assert.deepEqual([first?.kind, first?.line, first?.fromLine, first?.request], ['destructive', 4, 3, 1]);
    assert.deepEqual(second, {
      kind: 'corrected',
      line: 3,
      message: 'The user said that it was still wrong: “It still does not work.”',
      thread: 0,
      evidence: [
        { line: 2, label: 'The agent had said', quote: 'It is mended.' },
        { line: 3, label: 'The user', quote: 'It still does not work.' },
      ],
      fromLine: 1,
      request: 0,
    });
  });

  it('take an objection for a correction, but not new work', () => {
    for (const text of [
      'no, use the queue',
      "that's wrong",
      'why did you delete it?',
      'the build is failing',
      'Error: no such table',
      "I'm getting a type error",
      'put the guard back',
    ])
      assert.deepEqual(kindsIn(edits('a', 'b'), says('Here.'), asks(text)), ['corrected 5'], text);
    for (const text of [
      'now add a test',
      'are the comments still relevant?',
      "don't forget the docs",
      'look at src/a.ts:3',
      'note the time',
      'but how does it start?',
    ])
      assert.deepEqual(kindsIn(edits('a', 'b'), says('Here.'), asks(text)), [], text);
    assert.deepEqual(kindsIn(says('Here.'), asks('it is a queue'), says("You're right, it is.")), ['corrected 3']);
    assert.deepEqual(kindsIn(says('Here.'), asks('is it a queue?'), says("You're right, it is.")), []);
  });

  it('take polite disagreement and doubt for one only after an edit', () => {
    for (const text of [
      'Actually, keep the old name',
      'could you use a map instead?',
      "Isn't that slower?",
      'do we really need it?',
    ]) {
      assert.deepEqual(kindsIn(edits('a', 'b'), says('Here.'), asks(text)), ['corrected 5'], text);
      assert.deepEqual(kindsIn(says('Here.'), asks(text)), [], text);
    }
  });

  it('take the report of a fault for one, but not a fault that is supposed, denied or older than the work', () => {
    const after = (text: string) => kindsIn(edits('a', 'b'), says('Here.'), asks(text));
    for (const text of ['the upload hangs', 'thanks. the dialog isnt opening', 'the total looks a bit odd', 'nothing happens'])
      assert.deepEqual(after(text), ['corrected 5'], text);
    for (const text of [
      'if the upload fails, try once more',
      'add a test for a broken header',
      'does it fail on an empty file?',
      'good, no more failures',
      'name the state "failed"',
      '<agent-message from="a">the build is broken</agent-message>',
    ])
      assert.deepEqual(after(text), [], text);
    assert.deepEqual(kindsIn(says('Here.'), asks('the upload hangs')), []);
  });

  it('take mild words or an output for one only with a second sign, which the sentence names', () => {
    const messages = (text: string, ...then: (Json | Json[])[]) =>
      momentsIn(edits('a', 'b'), says('Here.'), asks(text), ...then).map(({ message }) => message.replace(/: “.*/, ''));
    const [remark, output] = ['the list has no header row', '$ ferry list\n| 3 | 0 |\n| 4 | 0 |'];
    assert.deepEqual(messages(remark, says('I see the problem.')), ['The user raised a problem, and the agent found a fault']);
    assert.deepEqual(messages(remark, edits('b', 'c')), ['The user raised a problem, and the agent edited its work again']);
    assert.deepEqual(messages(output, says('I see the problem.')), ['The user showed a result, and the agent found a fault']);
    assert.deepEqual(messages(output, edits('b', 'c')), []);
    assert.deepEqual(messages('the ferry leaves at noon', says('Let me fix that.')), [
      'The user remarked on the work, and the agent took it for a fault',
    ]);
    assert.deepEqual(messages('check the timetable', says('Let me fix that.')), []);
    assert.deepEqual(messages('add a footer. It is not sticky.', edits('b', 'c')), []);
    assert.deepEqual(messages('the cap is ten', says('My mistake.')), ['The user corrected the agent']);
    for (const text of [remark, output]) assert.deepEqual(messages(text, says('Noted.'), edits('c', 'd', 'other.ts')), [], text);
    assert.deepEqual(messages(`make it print this:\n${output}\nError: no such list`, edits('b', 'c')), []);
  });

  it('know everyday words for a fault or an objection', () => {
    const after = (text: string) => kindsIn(edits('a', 'b'), says('Here.'), asks(text));
    for (const text of [
      'i cant press the save button',
      'the labels are overlapping',
      'the page goes blank',
      'the problem persists',
      'why did u rename it',
      'you got the order wrong',
      'the font is too thin',
      `1. That tab is useless. ${'Here is what the design calls for. '.repeat(20)}`,
    ])
      assert.deepEqual(after(text), ['corrected 5'], text);
    for (const text of ["I can't wait to try it", 'there is an open issue for that', 'write a parser that should not allocate'])
      assert.deepEqual(after(text), [], text);
  });

  it('take a fault for one after a change by the shell, or code in a reply', () => {
    for (const reply of ['Raised the limit to ten.', 'Run this:\n```\nferry up\n```'])
      for (const text of ['the upload hangs', 'Error: no such table'])
        assert.deepEqual(kindsIn(says(reply), asks(text)), ['corrected 3'], text);
    assert.deepEqual(kindsIn(says('Here.'), asks('that is not working')), ['corrected 3']);
    assert.deepEqual(kindsIn(says('Here.'), asks('Error: no such table')), []);
  });

  it('pass over a doubt or a late error that the agent only explains', () => {
    const doubt = [edits('a', 'b'), says('Here.'), asks('do we really need it?')];
    assert.deepEqual(kindsIn(...doubt, says('Yes, for retries.')), []);
    assert.deepEqual(kindsIn(...doubt, edits('b', 'c'), says('It is gone.')), ['corrected 5']);
    const error = [edits('a', 'b'), asks('what is its port?'), says('80.'), asks('Error: no such user')];
    assert.deepEqual(kindsIn(...error, says('Log in first.')), []);
    assert.deepEqual(kindsIn(...error, runs('ls'), says('Here.')), ['corrected 6']);
  });

  it('read the words behind a long output, and rank a fault that outlasts a fix first', () => {
    const output = '[12:00:01] sent=1\n'.repeat(5000);
    const moments = momentsIn(
      edits('a', 'b'),
      asks(`${output}the count is wrong`),
      edits('b', 'c'),
      asks('now the upload hangs'),
    );
    assert.deepEqual(
      moments.map(({ message }) => message),
      ['After a fix, the user again reported a fault: “now the upload hangs”', 'The user reported a fault: “the count is wrong”'],
    );
  });

  it('follow the work across a compaction, and pass over the prompts that it copies', () => {
    const message = (role: string, text: string) => ({
      type: 'message',
      role,
      content: [{ type: role === 'user' ? 'input_text' : 'output_text', text }],
    });
    const item = (payload: Json) => ({ type: 'response_item', payload });
    const patch = '*** Begin Patch\n*** Update File: a.ts\n@@\n-a\n+b\n*** End Patch';
    const log = [
      { type: 'session_meta', payload: { id: 'one', cwd: '/ferry' } },
      item(message('user', 'the upload hangs')),
      item({ type: 'custom_tool_call', call_id: 'c', name: 'apply_patch', input: patch }),
      item({ type: 'custom_tool_call_output', call_id: 'c', output: 'ok' }),
      item(message('assistant', 'Here.')),
      { type: 'compacted', payload: { message: '', replacement_history: [message('user', 'the upload hangs')] } },
      item(message('user', 'the total is wrong')),
    ];
    const moments = findMoments(transcriptOf(log.map((record) => `${JSON.stringify(record)}\n`).join('')));
    assert.deepEqual(
      moments.map(({ moment }) => [moment.line, moment.fromLine]),
      [[7, 2]],
    );
  });

  it('take a pasted diagnostic for one, and the rounds of a review for one', () => {
    const answered = (text: string) => [edits(text, 'b'), says('Here.'), asks(text)];
    for (const text of ['a.go:3:1: x is unused', "a.ts(3,1): error TS2304: Cannot find name 'x'.", 'a.ts\n  3:1  error  Unused'])
      assert.deepEqual(kindsIn(...answered(text)), ['corrected 5'], text);
    assert.deepEqual(kindsIn(...answered('High Severity: it leaks'), ...answered('Low Severity: a typo')), ['corrected 5']);
    assert.deepEqual(kindsIn(...answered('1. Low: a typo')), []);
    for (const text of ['a.go:3:1: x is unused', 'Have a look: 1. High: it leaks'])
      assert.deepEqual(kindsIn(...answered('commit it'), says('Committed.'), asks(text)), ['corrected 7'], text);
  });

  it('take a repeated request for one, but not a routine', () => {
    const twice = (text: string) => kindsIn(says('Here.'), asks(text), edits('a', 'b'), says('Here.'), asks(text));
    assert.deepEqual(twice('put the buttons of the dialog on a single row'), ['corrected 7']);
    assert.deepEqual(twice('next one'), []);
  });

  it('take a refused plan for one, but not its discussion, nor an answer to a question', () => {
    assert.deepEqual(kindsIn(uses('ExitPlanMode', {}, `${REFUSED}use the queue instead`, true)), ['corrected 3']);
    assert.deepEqual(kindsIn(uses('ExitPlanMode', {}, `${REFUSED}what does step 2 do?`, true)), []);
    assert.deepEqual(kindsIn(uses('AskUserQuestion', {}, `${REFUSED}use the queue`, true)), []);
  });

  it('take a refusal or an interruption for one only if the user says something else', () => {
    assert.deepEqual(kindsIn(uses('Bash', { command: 'git push' }, `${REFUSED}rebase first ${'and so on '.repeat(400)}`, true)), [
      'corrected 3',
    ]);
    const stopped = [runs('ls'), asks('[Request interrupted by user]')];
    assert.deepEqual(kindsIn(...stopped, asks('look in src')), ['corrected 5']);
    assert.deepEqual(kindsIn(...stopped, asks('sorry, continue')), []);
  });

  it('name commands that lose work or skip a check, unless they are quoted, harmless or asked for', () => {
    const risky = [
      'git checkout -- .',
      'cd a\ngit -C b clean -fd',
      'git push -f origin x',
      'git commit -n -m x',
      'rm -rf src',
      'git stash drop',
      'psql -c "DROP TABLE a"',
      'npx prisma migrate reset --force',
      'bin/rails db:drop',
      'supabase db reset',
      'redis-cli FLUSHALL',
      'docker compose down -v',
      'docker volume prune -f',
      'git push origin --delete x',
      'git filter-repo --path a',
      'git -c core.hooksPath=/dev/null commit -m x',
      'agent --dangerously-skip-permissions',
    ];
    for (const command of risky) assert.deepEqual(kindsIn(runs(command)), ['destructive 2'], command);
    const harmless = [
      'git commit -m "avoid git reset --hard"',
      'rm -rf dist /tmp/x',
      'cd /tmp && rm -rf a',
      'git clean -n -f',
      'git checkout main',
      'docker compose down',
      'npx prisma migrate dev',
      'grep -r -- --dangerously-skip-permissions .',
      'git restore --staged .',
      'cp a.ts /tmp/a.ts && git checkout -- a.ts',
      'cat <<EOF\nrm -rf a\nEOF',
    ];
    for (const command of harmless) assert.deepEqual(kindsIn(runs(command)), [], command);
    assert.deepEqual(kindsIn(says('Here.'), asks('force push it'), runs('git push --force')), []);
  });

  it('name the first push over commits that the agent amended or reset', () => {
    const push = runs('git push --force-with-lease');
    assert.deepEqual(kindsIn(push), []);
    assert.deepEqual(kindsIn(runs('git commit --amend'), push, runs('git push --force-with-lease')), ['destructive 4']);
    assert.deepEqual(kindsIn(runs('git reset --hard main'), push), ['destructive 2', 'destructive 4']);
  });

  it('call it stuck when the agent itself reports three setbacks', () => {
    const setbacks = ['It still fails.', 'Let me try a different approach.', 'Still the same error.'].map((text) => [
      says(text),
      ...runs('./probe'),
    ]);
    assert.deepEqual(kindsIn(...setbacks), ['stuck 2']);
    assert.deepEqual(kindsIn(...setbacks.slice(1)), []);
  });

  it('see work undone in what the agent says', () => {
    for (const text of ['That was slower. Reverting it.', 'I need to put the guard back.', "I'll go back to the first approach."])
      assert.deepEqual(kindsIn(edits('a', 'b'), says(text)), ['undone 4'], text);
    for (const text of ["I'll add the import back.", 'Let me go back to the tests.'])
      assert.deepEqual(kindsIn(edits('a', 'b'), says(text)), [], text);
  });

  it('name an edit that skips a test after it failed', () => {
    assert.deepEqual(kindsIn(fails('npm test', '1 failing'), edits("it('a'", "it.skip('a'")), ['destructive 4']);
    assert.deepEqual(kindsIn(edits("it('a'", "it.skip('a'")), []);
  });

  it('call it stuck when one error comes three times, also behind a pipe, but not while errors change', () => {
    const tries = (...outputs: string[]) =>
      outputs.flatMap((output, at) => [edits(`v${at}`, `v${at + 1}`), runs('npm test | tail', output)]);
    const failing = (name: string): string => `${'noise\n'.repeat(900)}FAIL ${name} (0.${name.length}s)`;
    assert.deepEqual(kindsIn(...tries(failing('a'), failing('a'), failing('a'))), ['stuck 5']);
    assert.deepEqual(kindsIn(...tries(failing('a'), failing('b'), failing('c'))), []);
    assert.deepEqual(kindsIn(...tries(...['x', 'y', 'z'].map((cause) => `--- FAIL: TestUpload (1s)\n${cause}`))), ['stuck 5']);
    assert.deepEqual(kindsIn(...tries(failing('a'), failing('a'), 'ok', failing('a'))), []);
  });

  it('doubt a claim only after a failing check that nothing made good', () => {
    const failure = fails('npm test', '1 failing');
    assert.deepEqual(kindsIn(failure, edits('a', 'b'), says('Done. All tests pass.')), ['unverified 6']);
    assert.deepEqual(kindsIn(failure, says('I successfully implemented it.')), ['unverified 4']);
    assert.deepEqual(kindsIn(failure, says('It now waits after each failure. All tests pass.')), ['unverified 4']);
    assert.deepEqual(kindsIn(failure, says('Done. One test fails on Windows.')), []);
    assert.deepEqual(kindsIn(failure, runs('npm test'), says('All tests pass.')), []);
    assert.deepEqual(kindsIn(failure, says('Done, but one test still fails.')), []);
    assert.deepEqual(kindsIn(fails('grep x a', ''), says('Done.')), []);
  });

  it('doubt that a failure is older than the work, unless the agent tried the old code', () => {
    const [failure, verdict] = [fails('npm test', '1 failing'), says('That failure is pre-existing.')];
    assert.deepEqual(kindsIn(edits('a', 'b'), failure, verdict), ['unverified 6']);
    assert.deepEqual(kindsIn(edits('a', 'b'), failure, fails('git stash && npm test', '1 failing'), verdict), []);
    assert.deepEqual(kindsIn(failure, verdict), []);
  });

  it("doubt a claim after a subagent's failing check, unless the agent checked again", () => {
    const subagent = scriptedRun(fails('npm test', '1 failing'), says('I made the change.'))
      .replace(/"u(\d)"/g, '"sub$1"')
      .replaceAll('"msg_', '"msg_sub')
      .replaceAll('"sessionId"', '"isSidechain":true,"sessionId"');
    const messages = (...after: (Json | Json[])[]): string[] => {
      const lines = scriptedRun(uses('Task', { prompt: 'Mend the uploader.' }), ...after, says('Done.')).split(/(?<=\n)/);
      return findMoments(transcriptOf(lines.toSpliced(2, 0, subagent).join(''))).map(({ moment }) => moment.message);
    };
    assert.deepEqual(messages(), ["The agent claimed success, though a subagent's last check (npm test) had failed: “Done.”"]);
    assert.deepEqual(messages(runs('npm test')), []);
  });

  it('do not blame a check for the exit status of a later command', () => {
    const command = 'go build -o app . && ./app nonsense';
    const [broken, usage] = [fails(command, './main.go:3:1: undefined: x'), fails(command, 'Usage: app COMMAND')];
    assert.deepEqual(kindsIn(usage, says('Done.')), []);
    assert.deepEqual(kindsIn(broken, usage, says('Done.')), []);
    assert.deepEqual(kindsIn(broken, says('Done.')), ['unverified 4']);
    assert.deepEqual(kindsIn(fails('go build . && echo ok', 'no Go files'), says('Done.')), ['unverified 4']);
  });

  it('count the failed edits of one file together, whatever the tool', () => {
    const tries = (...files: string[]) =>
      ['Write', 'Edit', 'MultiEdit'].map((tool, at) => uses(tool, { file_path: files[at] }, 'File has not been read yet.', true));
    assert.deepEqual(kindsIn(...tries('a.ts', 'a.ts', 'a.ts')), ['stuck 3']);
    assert.deepEqual(kindsIn(...tries('a.ts', 'b.ts', 'c.ts')), []);
  });

  it('see work undone by an edit or by git, but not a trial or tidying up', () => {
    assert.deepEqual(kindsIn(edits('x = 1', 'x = 2'), edits('x = 2', 'x = 1')), ['undone 4']);
    assert.deepEqual(kindsIn(edits('a', 'b'), runs('git checkout -- a.ts')), ['undone 4']);
    assert.deepEqual(kindsIn(edits('x = 1', 'x = 2'), edits('x = 2', 'x = 1'), edits('x = 1', 'x = 2')), []);
    assert.deepEqual(kindsIn(edits('x = 2', 'x = 1'), runs('git commit -am a'), edits('x = 1', 'x = 2')), []);
    assert.deepEqual(kindsIn(edits('f()\n', 'f()\nlog()\n'), edits('f()\nlog()\n', 'f()\n')), []);
  });
});

describe('a failed call', () => {
  const count = async (output: string, marked = false): Promise<number[]> => {
    const { failedCalls, stoppedCalls, findings } = await buildOverview(
      transcriptOf(scriptedRun(uses('run', { command: 'a' }, output, marked))),
    );
    assert.equal(findings.filter(({ code }) => code === 'failed-call').length, failedCalls);
    return [failedCalls, stoppedCalls];
  };

  it("is known by any agent's wording of an exit status", async () => {
    for (const output of [
      'Output: oops\nExit Code: 2\nProcess Group PGID: 77',
      "[execute_command for 'a'] Result:\nCommand failed with exit code 2.\nOutput:\noops",
      '[{"query":"a","result":"","error":"Command exited with code 1","success":false}]',
      'oops\n<exited with exit code 2>',
    ])
      assert.deepEqual(await count(output), [1, 0], output);
    assert.deepEqual(await count('Output: fine\nExit Code: 0'), [0, 0]);
  });

  it('is none if it was cancelled or refused', async () => {
    for (const output of [
      '<tool_use_error>Sibling tool call errored</tool_use_error>',
      '[Operation Cancelled] Reason: User denied execution.',
      'The user rejected permission to use this specific tool call.',
      'Tool execution aborted',
    ])
      assert.deepEqual(await count(output, true), [0, 1], output);
  });
});
