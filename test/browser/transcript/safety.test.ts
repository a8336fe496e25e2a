import assert from 'node:assert/strict';
import { editor, eventually } from '../support';
import { button, made, opened, row, shows, tab } from './support';

const HOSTILE = [
  '<img src="https://example.invalid/a.png" onerror="window.pwned = 1">',
  '<script>window.pwned = 1</script>',
  '![picture](https://example.invalid/b.png)',
  '[run](command:workbench.action.files.newUntitledFile)',
  '[js](javascript:window.pwned=1) <https://example.invalid/c> <a href="https://example.invalid/d">link</a>',
  '<iframe src="https://example.invalid/e"></iframe><style>@import "https://example.invalid/f";</style>',
].join('\n\n');

/** A request log with that text in every field that is shown. */
function hostileLog(): string {
  const messages = [
    {
      role: 'user',
      content: [
        { type: 'text', text: HOSTILE },
        { type: 'image', source: { type: 'url', url: 'https://example.invalid/g.png' } },
      ],
    },
    {
      role: 'assistant',
      content: [
        { type: 'thinking', thinking: HOSTILE },
        { type: 'tool_use', id: HOSTILE, name: HOSTILE, input: { [HOSTILE]: HOSTILE } },
        {
          type: 'tool_use',
          id: 'e',
          name: 'Edit',
          input: { file_path: `${HOSTILE}.html`, old_string: 'a', new_string: HOSTILE },
        },
        { type: 'tool_use', id: 'b', name: 'Bash', input: { command: HOSTILE } },
      ],
    },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: HOSTILE, content: HOSTILE }] },
  ];
  const line = (tools: object[]): string =>
    JSON.stringify({
      request: { model: HOSTILE, system: HOSTILE, cache_control: { type: 'ephemeral' }, tools, messages },
      response: { content: [], usage: { input_tokens: 3, cache_creation_input_tokens: 9000, output_tokens: 1 } },
    });
  return `${line([])}\n${HOSTILE.split('\n')[0]}\n${line([{ name: HOSTILE, input_schema: {} }])}\n`;
}

describe('text from a transcript', () => {
  const NAME = process.platform === 'win32' ? '[a](b).transcript.jsonl' : '<img src=x> [a](b).transcript.jsonl';
  beforeEach(async () => {
    await editor.closeAll();
    editor.write(made(NAME), hostileLog());
  });
  const open = () => opened(made(NAME));

  it('stays text in every tab, and loads nothing', async () => {
    const view = await open();
    const isInert = async (): Promise<void> => {
      assert.equal(await view.locator('#root').locator('img, a, script, iframe, style, [onerror]').count(), 0);
      assert.equal(await view.locator('body').evaluate(() => 'pwned' in window), false);
    };
    await shows(row(view, 0).locator('.markdown'), '<script>window.pwned = 1</script>');
    await shows(row(view, 0), 'not loaded: https://example.invalid/g.png');
    await row(view, 0).locator('.markdown').getByText('run').click();
    await row(view, 1).locator('.diff .hljs-name').first().waitFor();
    await button(view, 'Prompts').click();
    await shows(view.locator('.outline'), '<img src=');
    await isInert();
    await tab(view, 'Requests');
    await button(view, 'Select request 1').click();
    await shows(view.locator('.card'), /<img src=/);
    await isInert();
    assert.equal(await editor.tabs.count(), 1);
    assert.deepEqual(editor.outsideRequests, []);
  });

  it('stays text in the preview of a report', async () => {
    await open();
    await editor.command('Transcript Lens: Create Markdown Report…');
    await editor.pick('With message text');
    await editor.tabs.nth(1).waitFor();
    await editor.run('markdown.showPreview');
    await eventually(async () => {
      const report = (await editor.webview()).locator('.markdown-body');
      assert.match(await report.innerText({ timeout: 2000 }), /Tools changed[^]*<img src=/);
      assert.equal(await report.locator('img, a[href], script, iframe').count(), 0);
    });
    assert.deepEqual(editor.outsideRequests, []);
  });

  it('could not load or run anything even if it became markup', async () => {
    const view = await opened('request.transcript.json');
    const body = view.locator('body');
    await body.evaluate((page) => {
      document.addEventListener('securitypolicyviolation', ({ effectiveDirective }) => page.classList.add(effectiveDirective));
      page.insertAdjacentHTML('beforeend', '<img src="nothing.png"><b onclick="window.pwned = 1"></b><style>p {}</style>');
      (page.lastElementChild!.previousElementSibling as HTMLElement).click();
    });
    await eventually(async () => {
      const classes = (await body.getAttribute('class'))!.split(' ');
      assert.deepEqual(classes.filter((name) => name.includes('-src')).sort(), ['img-src', 'script-src-attr', 'style-src-elem']);
    });
  });
});
