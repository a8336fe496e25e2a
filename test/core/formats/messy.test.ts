import assert from 'node:assert/strict';
import { codesOf, fixture, FIXTURES, jsonLines, meaningOf, outline, partsAt, read, recordsOf } from './support';

/** Each rewrites a file's records, and may add warnings of the named kind only. */
const FORMS: [string, (records: unknown[]) => string, string?][] = [
  ['a byte order mark', (records) => `\ufeff${jsonLines(records)}`],
  ['CRLF', (records) => pretty(records).replaceAll('\n', '\r\n')],
  ['CRLF between lines', (records) => jsonLines(records).replaceAll('\n', '\r\n')],
  ['blank lines and indentation', (records) => `\n \n${jsonLines(records).replaceAll('\n', ' \n\n\t')}`],
  ['no last line end', (records) => jsonLines(records).trimEnd()],
  ['pretty-printing', pretty],
  ['pretty-printing without indentation', (records) => pretty(records).replace(/^ +/gm, '')],
  ['all records on one line', (records) => jsonLines(records).replaceAll('\n', '')],
  ['an array around the records', (records) => JSON.stringify(records, null, '\t')],
  ['joined files, each with a byte order mark', (records) => jsonLines(records).replaceAll('\n', '\n\ufeff')],
  ['comments', (records) => `// saved {today}\n/* a\n"b" */${pretty(records).replaceAll('{\n', '{ // note\n/* ] */')}// end`],
  ['trailing commas', (records) => pretty(records).replace(/\n *[}\]]/g, ',$&')],
  ['escapes for all but ASCII', (records) => jsonLines(records).replace(/[^\n -~]/g, escape)],
  [
    'roles in capitals',
    (records) => jsonLines(records).replace(/(?<="(?:role|type)":")(?:user|assistant|tool|system)(?=")/g, shout),
  ],
  ['a title', (records) => `Run of [2 March] {draft}\n=====\n${pretty(records)}`, 'not-json'],
  ['a Markdown fence', (records) => `\`\`\`json\n${pretty(records)}\`\`\`\n`, 'not-json'],
  [
    'a log prefix on each line',
    (records) => records.map((record) => `[10:15:00] [INFO] é: ${JSON.stringify(record)}\n`).join(''),
    'not-json',
  ],
];

/** Only their own programs write these logs. */
const FIXED_SPELLING = /^(?:pi|opencode|gemini-cli|cline|cursor|qwen-code|openhands|inspect|swe-agent)\b/;

function pretty(records: unknown[]): string {
  return records.map((record) => `${JSON.stringify(record, null, 2)}\n`).join('');
}

function escape(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

function shout(role: string): string {
  return role === 'system' ? role : role.toUpperCase();
}

describe('files as people have them', () => {
  const clean = new Map();
  before(() => {
    for (const name of FIXTURES) {
      const transcript = read(fixture(name));
      clean.set(name, { meaning: meaningOf(transcript), codes: transcript.warnings.map(({ code }) => code) });
    }
  });

  for (const [form, rewrite, warning] of FORMS) {
    it(`read like clean ones with ${form}`, () => {
      for (const name of form === 'roles in capitals' ? FIXTURES.filter((file) => !FIXED_SPELLING.test(file)) : FIXTURES) {
        const { meaning, codes } = clean.get(name);
        const text = rewrite(recordsOf(name));
        for (const chunkBytes of [undefined, 1, 97]) {
          const messy = read(text, { chunkBytes });
          assert.deepEqual(meaningOf(messy), meaning, name);
          assert.deepEqual(new Set(messy.warnings.map(({ code }) => code)), new Set(warning ? [...codes, warning] : codes), name);
        }
      }
    });
  }

  it('keep line separators and lone surrogates, and take null content', () => {
    const transcript = read('{"role":"user","content":"a\u2028b\u2029c\\ud83d"}\n{"role":"assistant","content":null}\n');
    assert.deepEqual([outline(transcript), transcript.warnings], [['user: a\u2028b\u2029c\ud83d', 'assistant: '], []]);
  });

  it("keep Python's NaN, and blocks whose type is in capitals", () => {
    const transcript = read('{"role":"tool","contents":[{"type":"FUNCTION_RESULT","result":[NaN,"NaN",-Infinity,1e3]}]}');
    assert.deepEqual([partsAt(transcript, 0)[0]?.text, transcript.warnings], ['["NaN","NaN","-Infinity",1000]', []]);
  });

  it('warn of bytes that are not UTF-8', () => {
    const transcript = read(Buffer.from('{"role":"user","content":"Hi"}\n{"role":"user","content":"Grüße"}\n', 'latin1'));
    assert.deepEqual([partsAt(transcript, 1)[0]?.text, codesOf(transcript)], ['Gr\ufffd\ufffde', ['bad-encoding@2']]);
  });
});

describe('a damaged line', () => {
  const line = (content: string): string => JSON.stringify({ role: 'user', content });
  const [A, B, C] = [line('a'), line('b'), line('c')];
  const cases: [string, string, string, string[]][] = [
    ['in the middle', `${A}\n{"role":"user",,}\n${C}\n`, 'ac', ['bad-line@2']],
    ['at the start', `{"role":"us\n${B}\n${C}\n`, 'bc', ['bad-line@1']],
    ['cut where a value should follow', `${A}\n{"role":"user","content":[\n${B}\n${C}\n`, 'abc', ['bad-line@2']],
    ['half written at the end', `${A}\n${B.slice(0, -3)}`, 'a', ['cut-tail@2']],
    ['with the next record straight after it', `${A}\n${B.slice(0, -2)}${C}\n`, 'ac', ['bad-line@2']],
    ['with zeros before the next record', `${A}\n${B.slice(0, -2)}${'\0'.repeat(5000)}${C}\n`, 'ac', ['bad-line@2']],
    ['of zeros before a record', `${A}\n${'\0'.repeat(5000)}${B}\n`, 'ab', ['not-json@2']],
    ['whose start is lost', `x","parts":[${B}]}\n${C}\n`, 'c', ['not-json@1']],
    ['that is JSON but no object', `${A}\n[1]\n42\n{"note":1}\n`, 'a', ['not-an-object@2', 'not-json@3', 'not-a-message@4']],
    ['that cuts an array short', `[\n  ${A},\n  ${B},\n  {"role":`, 'ab', ['bad-line@4']],
    ['far from the end of its line', `[\n  {{"role": "user", "content": "x"}\n]\n${A}\n`, 'a', ['bad-line@2']],
    ['inside a pretty-printed record', `${A}\n{\n  "role": user,\n  "x": ${B}\n}\n${C}\n`, 'ac', ['bad-line@3']],
  ];
  for (const [where, text, kept, warnings] of cases) {
    it(`${where} is skipped with a warning, and the rest is read`, () => {
      for (const chunkBytes of [undefined, 1]) {
        const transcript = read(text, { chunkBytes });
        assert.equal(outline(transcript).join('').replaceAll('user: ', ''), kept);
        assert.deepEqual(codesOf(transcript), warnings);
      }
    });
  }
});
