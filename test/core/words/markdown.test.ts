import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { Lexer, type Token, walkTokens } from 'marked';
import { inertMarkdown } from '../../../src/core/words/inert';
import { markdownReport } from '../../../src/core/words/markdown';
import { assistant, body, call, drop, example, excerpt, MARK, open, result, text, user } from '../../support/histories';
import { jsonLines, logged, Session } from '../../support/sessions';

const HOSTILE = [
  '<img src=x onerror=alert(1)>',
  '![i](https://example.com/i.png)',
  '[run](command:workbench.action.quit)',
  'https://example.com www.example.com me@example.com',
  'a | b\n# head\n```\n- item',
  '**b** _i_ ~~s~~ `c` $x$ &lt; \\',
  '\u001b[2J\u202eevil',
];

function tokensOf(markdown: string): Token[] {
  const found: Token[] = [];
  walkTokens(Lexer.lex(markdown), (token) => void found.push(token));
  return found;
}
const kindsIn = (markdown: string): string[] =>
  [...new Set(tokensOf(markdown).map(({ type }) => type))].filter((type) => !['text', 'escape', 'space'].includes(type)).sort();

describe('inert', () => {
  it('leaves nothing but text, and all of it', () => {
    const piece = fc.constantFrom(
      ...HOSTILE,
      ...'#>-+=*_`~|[]()<>!&\\:/@.$ \n',
      '1.',
      '1',
      '1)',
      '---',
      'www.',
      'http://',
      'a',
      'b.co',
    );
    const property = fc.property(fc.array(piece, { minLength: 1, maxLength: 8 }), (pieces) => {
      const raw = `${pieces.join('')}x`;
      assert.deepEqual(kindsIn(inertMarkdown(raw)), ['paragraph']);
      const shown = inertMarkdown(raw).replace(/\\(.)|&#8288;/g, '$1');
      assert.equal(shown.replace(/[^!-~]/g, ''), raw.replace(/[^!-~]/g, ''));
    });
    fc.assert(property, { seed: 7, numRuns: 2000 });
  });
});

describe('the Markdown report', () => {
  it("gives a plan's verdict and each miss", async () => {
    const analysis = await open(readFileSync(example('session.transcript.jsonl')), { tokenizer: 'auto' });
    const report = markdownReport({ name: 'run.jsonl', analysis, preview: analysis.preview([excerpt(86)]) });
    assert.match(report, /^# Cache report: run\.jsonl\n/);
    assert.match(report, /\| 1 \| Shorten results in #86 \| #86 \|/);
    assert.match(report, /With a cache marker on #84/);
    assert.match(report, /\| 28 \| \d+ \| Cache expired \(inferred\) \|/);
    assert.match(report, /\| 38 \| \d+ \| Compaction \(observed\) \|.*The clearing freed/);
  });

  it('leaves out message text unless asked', async () => {
    const said = { type: 'text', text: 'SECRET reply' };
    const requests = ['SECRET one', 'SECRET two'].map((system) =>
      body([user(text(3000)), assistant(said), user(text(5))], { system, ...MARK }),
    );
    const inputs = [
      `${jsonLines(requests.map((request) => logged(request, [0, 3000])))}{"SECRET\n`,
      `${new Session()
        .ask()
        .work(50, { blocks: [said] })
        .reply()}{"type":"custom-title","customTitle":"SECRET title"}\n`,
    ];
    for (const input of inputs) {
      const analysis = await open(input);
      const options = { name: 'run.jsonl', analysis, preview: analysis.preview([drop(3)]) };
      assert.doesNotMatch(markdownReport(options), /SECRET|abc abc/);
      assert.match(markdownReport({ ...options, includeText: true }), /SECRET reply[^]*SECRET one|SECRET title[^]*SECRET reply/);
    }
  });

  it('lets no name or text from the file become markup', async () => {
    for (const hostile of HOSTILE) {
      const messages = [
        user(text(3000)),
        assistant({ type: 'text', text: hostile }, call(hostile, hostile)),
        user(result(hostile, 900)),
      ];
      const requests = [
        body(messages, { tools: [], system: 'a '.repeat(300), ...MARK }),
        body(messages, {
          tools: [{ name: hostile, input_schema: {} }],
          system: hostile + 'a '.repeat(300),
          model: hostile,
          ...MARK,
        }),
      ];
      const analysis = await open(jsonLines(requests.map((request) => logged(request, [0, 4000]))));
      const report = markdownReport({ name: hostile, analysis, preview: analysis.preview([drop(2)]), includeText: true });
      assert.ok(report.includes(inertMarkdown(hostile)));
      assert.deepEqual(kindsIn(report), ['heading', 'list', 'list_item', 'paragraph', 'table']);
      assert.equal(tokensOf(report).filter(({ type }) => type === 'heading').length, 7);
      assert.doesNotMatch(report, /[\p{Cc}\u202e](?<!\n)/u);
    }
  });

  it('says so when the file records no requests, or too many misses to list', async () => {
    assert.match(markdownReport({ name: 'a', analysis: await open(body([user(text(5))])) }), /records no model calls/);
    const analysis = await open(String(new Session().ask().repeat(121, 50, { read: 0 })));
    assert.match(markdownReport({ name: 'a', analysis }), /the 100 largest of 120/);
  });
});
