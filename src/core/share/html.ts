// One page that loads nothing and runs nothing. Text gets into it only through `element`, which escapes it.
import { formatCompact, oneLine, plural } from '../base/text/format';
import { CONTENT_NAMES } from '../words/contents';
import { describeLine } from '../model/conversations/run';
import type { FileChanges } from '../run/changes/changes';
import { MOMENT_NAMES, NO_MOMENTS } from '../run/moments/words';
import { type MarkdownNode, parseMarkdown } from '../words/markdown-tree';
import { PAGE_STYLE } from './page-style';
import type { SharedEntry, SharedRun } from './shared-run';
import { clipText, formatChange, labelEdit, labelEntry, NO_NET_CHANGE, SHARED_LINES } from './words';

interface Markup {
  html: string;
}
type Child = Markup | string | false | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined>;

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const VOID_TAGS = new Set(['br', 'hr', 'meta']);
const SIGN_CLASSES: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'gap' };
const SUMMARY_CHARS = 140;
/** A longer diff starts folded. */
const OPEN_DIFF_LINES = 30;

function render(child: Child): string {
  if (Array.isArray(child)) return child.map(render).join('');
  return typeof child === 'string' ? child.replace(/[&<>"]/g, (sign) => ESCAPES[sign] ?? '') : child ? child.html : '';
}

function element(tag: string, attributes: Attributes, ...children: Child[]): Markup {
  const written = Object.entries(attributes).map(([name, value]) =>
    value === undefined || value === false ? '' : value === true ? ` ${name}` : ` ${name}="${render(String(value))}"`,
  );
  return { html: `<${tag}${written.join('')}>${VOID_TAGS.has(tag) ? '' : `${render(children)}</${tag}>`}` };
}

export function writeHtml(run: SharedRun): string {
  const { title, facts, moments, files, threads } = run;
  const head = [
    element('meta', { charset: 'utf-8' }),
    element('meta', { 'http-equiv': 'Content-Security-Policy', content: "default-src 'none'; style-src 'unsafe-inline'" }),
    element('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    element('title', {}, title),
    element('style', {}, { html: PAGE_STYLE }),
  ];
  const byEntry = new Map(moments.map((moment) => [moment.id, moment]));
  const body = [
    element('h1', {}, title),
    element('p', { class: 'muted' }, facts.join(' · ')),
    element('p', { class: 'notice' }, run.masking),
    drawBar(run),
    element('h2', { id: 'moments' }, 'Where it went wrong'),
    moments.length === 0
      ? element('p', { class: 'muted' }, NO_MOMENTS)
      : element('ol', { class: 'moments' }, moments.map(drawMoment)),
    files.length > 0 && [element('h2', {}, `${plural(files.length, 'file')} changed`), files.map(drawFile)],
    threads.map(({ label, entries }, at) => [
      element('h2', {}, at === 0 ? 'Conversation' : label),
      entries.map((entry) => drawEntry(entry, byEntry.get(entry.id))),
    ]),
    element('footer', { class: 'muted' }, `Made by Transcript Lens. ${run.omissions}`),
  ];
  return `<!doctype html>\n${render(element('html', { lang: 'en' }, element('head', {}, head), element('body', {}, element('main', {}, body))))}\n`;
}

function drawBar({ bar: { caption, tokens, spans, plan } }: SharedRun): Markup {
  const width = (part: number): string => `width:${((100 * part) / Math.max(1, tokens)).toFixed(2)}%`;
  const legend = Object.entries(CONTENT_NAMES).flatMap(([content, name]) => {
    const total = spans.reduce((sum, [own, size]) => sum + (own === content ? size : 0), 0);
    return total > 0 ? element('span', {}, element('i', { class: content }), `${name} ${formatCompact(total)}`) : [];
  });
  return element(
    'figure',
    {},
    element('figcaption', { class: 'muted' }, caption),
    element(
      'div',
      { class: 'bar', role: 'img', 'aria-label': 'The context, drawn to scale' },
      spans.map(([content, size]) => element('i', { class: content, style: width(size) })),
      plan && element('b', { class: 'break', style: width(tokens - plan.breakTokens) }),
    ),
    element('p', { class: 'legend' }, legend),
    plan && element('p', {}, element('strong', { class: 'bad' }, `${plan.breakLabel} (hatched). `), plan.sentences.join(' ')),
  );
}

function drawMoment({ id, kind, message, evidence, ...place }: SharedRun['moments'][number]): Markup {
  return element(
    'li',
    {},
    element('span', { class: 'tag' }, MOMENT_NAMES[kind]),
    ` ${message} `,
    id !== undefined && element('a', { href: `#e${id}` }, describeLine(place)),
    evidence.length > 0 &&
      element(
        'details',
        {},
        element('summary', { class: 'muted' }, 'Evidence'),
        evidence.map(({ label, quote, ...at }) =>
          element('p', {}, element('span', { class: 'muted' }, `${label}, ${describeLine(at)}: `), quote),
        ),
      ),
  );
}

function drawFile({ path, edits, combined, ...size }: FileChanges): Markup {
  return element(
    'details',
    { class: 'file' },
    element(
      'summary',
      {},
      element('code', {}, path),
      element('span', { class: 'muted' }, ` ${formatChange(size)} in ${plural(edits.length, 'edit')}`),
    ),
    combined.lines
      ? combined.lines.length > 0
        ? drawDiff(combined.lines)
        : element('p', { class: 'muted' }, NO_NET_CHANGE)
      : [
          element('p', { class: 'muted' }, `${combined.reason} Its edits follow one by one.`),
          edits.map(({ lines }) => drawDiff(lines)),
        ],
  );
}

function drawDiff(lines: readonly string[]): Markup {
  const rows = lines.map((line) =>
    element('span', { class: SIGN_CLASSES[line.charAt(0)] }, line.startsWith('@') ? `⋯${line.slice(1)}` : line),
  );
  return element('pre', { class: 'diff' }, rows);
}

function drawEntry(entry: SharedEntry, moment: SharedRun['moments'][number] | undefined): Markup {
  const { id, kind, line, text, edits, outcome } = entry;
  const label = element('b', { class: outcome === 'failed' ? 'bad' : undefined }, labelEntry(entry));
  const place = element('span', { class: 'line' }, `line ${line}`);
  const tag = moment && element('a', { class: 'tag', href: '#moments' }, MOMENT_NAMES[moment.kind]);
  const attributes = { id: `e${id}`, class: `entry is-${kind}${moment ? ' moment' : ''}` };
  if (kind === 'user' || kind === 'assistant') {
    const nodes = kind === 'assistant' ? parseMarkdown(text) : undefined;
    const body = nodes ? nodes.map(drawNode) : element('p', { class: 'verbatim' }, text);
    return element('section', attributes, element('header', {}, label, tag, place), body);
  }
  const gist = element('span', { class: 'gist' }, oneLine(edits?.map(labelEdit).join(', ') ?? text, SUMMARY_CHARS));
  const isShortEdit = edits !== undefined && edits.flatMap(({ lines }) => lines).length <= OPEN_DIFF_LINES;
  return element(
    'details',
    { ...attributes, open: moment !== undefined || isShortEdit },
    element('summary', {}, label, tag, gist, place),
    edits?.map((edit) => [edits.length > 1 && element('p', {}, labelEdit(edit)), drawDiff(edit.lines)]) ??
      element('pre', {}, (kind === 'result' ? clipText(text, SHARED_LINES) : text) || '(no output)'),
  );
}

function drawNode(node: MarkdownNode): Child {
  if (typeof node === 'string') return node;
  if (node.tag === 'pre') return element('pre', {}, node.code);
  return element(node.tag, { class: node.class, start: node.start }, node.children.map(drawNode));
}
