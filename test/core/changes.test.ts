import assert from 'node:assert/strict';
import fc from 'fast-check';
import { joinRun } from '../../src/core/model/conversations/run';
import { describeChanges, findChangedFiles } from '../../src/core/run/changes/changes';
import { type Json, transcriptOf } from '../support/histories';
import { edits, scriptedRun, uses } from '../support/scripted-run';

const changesIn = (...steps: Json[][]) =>
  findChangedFiles(joinRun(transcriptOf(scriptedRun(...steps)))).files.map(describeChanges);

describe('the files that a run changed', () => {
  it('are listed once however they are named, without the edits that failed', () => {
    const files = changesIn(
      edits('x = 1', 'x = 2'),
      uses('Edit', { file_path: 'b.ts', old_string: 'a', new_string: 'b' }, 'not found', true),
      uses('Edit', { file_path: './src/../a.ts', old_string: 'x = 2', new_string: 'x = 3' }),
    );
    assert.deepEqual(
      files.map(({ path, edits: own, combined }) => [path, own.map(({ line }) => line), combined.lines]),
      [['a.ts', [2, 6], ['-x = 1', '+x = 3']]],
    );
  });

  it('have no combined diff where something else changed the file', () => {
    const write = (): Json[] => uses('Write', { file_path: 'a.ts', content: 'one\ntwo\n' });
    assert.deepEqual(changesIn(write(), edits('two', 'three'))[0]?.combined.lines, ['+one', '+three']);
    assert.match(changesIn(write(), edits('four', 'five'))[0]?.combined.reason ?? '', /line 4 does not fit/);
    assert.match(changesIn(edits('a', 'b'), write())[0]?.combined.reason ?? '', /line 4 replaces the file/);
  });

  it('have none where the log lacks what was in the file, or what a call did to it', () => {
    const reason = (...steps: Json[][]): string => changesIn(...steps)[0]?.combined.reason ?? '';
    assert.match(
      reason(uses('apply_patch', { input: '*** Begin Patch\n*** Delete File: a.ts\n*** End Patch' })),
      /deletes the file/,
    );
    assert.match(
      reason(uses('Write', { file_path: 'a.ts', content: 'a' }, 'The file a.ts has been updated.')),
      /replaces the file/,
    );
    assert.match(
      reason(edits('a', 'b'), uses('str_replace_editor', { command: 'undo_edit', path: 'a.ts' })),
      /could not be read/,
    );
  });

  it('keep their lines apart where an edit only removes text', () => {
    const after = (removal: Json[]) =>
      changesIn(uses('Write', { file_path: 'a.ts', content: 'a\nb x\nc\n' }), removal)[0]?.combined.lines;
    assert.deepEqual(after(edits(' x', '')), ['+a', '+b', '+c']);
    assert.deepEqual(after(edits('\nb x', '')), ['+a', '+c']);
    assert.deepEqual(after(uses('str_replace_editor', { command: 'str_replace', path: 'a.ts', old_str: 'b x\n' })), ['+a', '+c']);
  });

  it('follow an edit beside lines that were removed, and have none where a short overlap leaves a doubt', () => {
    const [a, b, c, d] = [...'abcd'].map((name) => `const ${name} = computeSomethingLong('${name}');`);
    const combined = (...steps: Json[][]) => changesIn(...steps)[0]!.combined;
    const { lines } = combined(edits(`x\n${b}`, `${a}\n${b}`), edits(b, ''), edits(`${a}\n${c}`, `${d}\n${c}`));
    assert.deepEqual(lines, ['-x', `-${b}`, `+${d}`, ` ${c}`]);
    assert.match(combined(edits(a, `i++;\n${b}`), edits('j++;\ni++;', 'k++;')).reason ?? '', /line 4 does not fit/);
  });

  it('have a combined diff that removes and adds just what the edits did, in whatever order they overlap', () => {
    const lineOf = (name: string): string => `const ${name} = computeSomethingLong('${name}');`;
    fc.assert(
      fc.property(
        fc.array(fc.tuple(fc.nat(11), fc.integer({ min: 1, max: 4 }), fc.nat(3)), { minLength: 1, maxLength: 6 }),
        (places) => {
          const original = Array.from({ length: 12 }, (_none, at) => lineOf(`old${at}`));
          const file = [...original];
          const steps = places.map(([from, length, offset], at) => {
            const before = file.slice(from, from + length);
            file[from + (offset % before.length)] = lineOf(`new${at}`);
            return edits(before.join('\n'), file.slice(from, from + length).join('\n'));
          });
          const { lines } = changesIn(...steps)[0]!.combined;
          const signed = (sign: string): string[] | undefined =>
            lines?.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : [])).sort();
          assert.deepEqual(signed('+'), file.filter((line) => !original.includes(line)).sort());
          assert.deepEqual(signed('-'), original.filter((line) => !file.includes(line)).sort());
        },
      ),
      { numRuns: 300 },
    );
  });
});

describe('an edit of text that an earlier one replaced', () => {
  it('leaves no combined diff, since something put that text back', () => {
    const [file] = changesIn(edits('await sleep(200);', 'await sleep(900);'), edits('await sleep(200);', 'await sleep(400);'));
    assert.match(file?.combined.reason ?? '', /line 4 does not fit/);
  });
});

describe('an edit in an unknown form', () => {
  it('is counted, and a look at a file or a to-do list is not', () => {
    const log = scriptedRun(
      uses('edit', { search: 'a', replace: 'b' }),
      uses('str_replace_editor', { command: 'view', path: 'a.ts' }),
      uses('TodoWrite', { todos: [] }),
    );
    assert.deepEqual(findChangedFiles(joinRun(transcriptOf(log))), { files: [], unknownCalls: 1 });
  });
});
