// A shared copy as Markdown. Text stands in a fence that it cannot close, or passes through `inertMarkdown`.
import { formatCompact, plural } from '../base/text/format';
import { describeLine } from '../model/conversations/run';
import type { FileChanges } from '../run/changes/changes';
import { MOMENT_NAMES, NO_MOMENTS } from '../run/moments/words';
import { bullets, inertMarkdown } from '../words/inert';
import { type MarkdownNode, parseMarkdown } from '../words/markdown-tree';
import type { SharedEntry, SharedRun } from './shared-run';
import { clipText, formatChange, formatDiff, labelEdit, labelEntry, NO_NET_CHANGE, SHARED_LINES } from './words';

const BAR_WIDTH = 50;

export function writeMarkdown(run: SharedRun): string {
  const { title, facts, moments, files, threads } = run;
  const blocks = [
    `# ${inertMarkdown(title)}`,
    inertMarkdown(facts.join(' · ')),
    `> ${inertMarkdown(run.masking)}`,
    ...drawBar(run),
    '## Where it went wrong',
    moments.map(listMoment).join('\n') || NO_MOMENTS,
    ...(files.length > 0 ? [`## ${plural(files.length, 'file')} changed`, ...files.flatMap(showFile)] : []),
    ...threads.flatMap(({ label, entries }, at) => [
      `## ${at === 0 ? 'Conversation' : inertMarkdown(label)}`,
      ...entries.flatMap(showEntry),
    ]),
    '---',
    inertMarkdown(`Made by Transcript Lens. ${run.omissions}`),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function drawBar({ bar: { caption, tokens, plan } }: SharedRun): string[] {
  if (!plan) return [inertMarkdown(caption)];
  const kept = Math.round((BAR_WIDTH * plan.breakTokens) / Math.max(1, tokens));
  const legend = `█ ${formatCompact(plan.breakTokens)} unchanged   ░ ${formatCompact(tokens - plan.breakTokens)} after the break`;
  return [
    inertMarkdown(caption),
    fence(`${'█'.repeat(kept)}│${'░'.repeat(BAR_WIDTH - kept)}\n${legend}`),
    bullets([`${plan.breakLabel}.`, ...plan.sentences]),
  ];
}

function listMoment({ kind, message, evidence, ...place }: SharedRun['moments'][number], at: number): string {
  const quotes = evidence.map(
    ({ label, quote, ...own }) => `\n    - ${inertMarkdown(`${label}, ${describeLine(own)}: ${quote}`)}`,
  );
  return `${at + 1}. **${inertMarkdown(describeLine(place).replace('l', 'L'))}, ${MOMENT_NAMES[kind]}.** ${inertMarkdown(message)}${quotes.join('')}`;
}

function showFile({ path, edits, combined, ...size }: FileChanges): string[] {
  const heading = `### ${inertMarkdown(`${path} (${formatChange(size)} in ${plural(edits.length, 'edit')})`)}`;
  if (combined.lines) return [heading, combined.lines.length > 0 ? fence(formatDiff(combined.lines), 'diff') : NO_NET_CHANGE];
  return [heading, `${inertMarkdown(combined.reason)} Its edits stand in the conversation.`];
}

function showEntry(entry: SharedEntry): string[] {
  const { kind, line, text, edits } = entry;
  const label = inertMarkdown(labelEntry(entry));
  const heading = kind === 'user' ? `### ${label} · line ${line}` : `**${label}** · line ${line}`;
  if (edits)
    return [heading, ...edits.flatMap((edit) => [inertMarkdown(labelEdit(edit)), fence(formatDiff(edit.lines), 'diff')])];
  if (kind === 'user' && !text.includes('\n')) return [heading, `> ${inertMarkdown(text)}`];
  const nodes = kind === 'assistant' ? parseMarkdown(text) : undefined;
  return [heading, nodes ? writeBlocks(nodes) : fence(kind === 'result' ? clipText(text, SHARED_LINES) : text)];
}

function fence(text: string, language = 'text'): string {
  const ticks = '`'.repeat(Math.max(2, longestTicks(text)) + 1);
  return `${ticks}${language}\n${text}\n${ticks}`;
}

function longestTicks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0);
}

/** The model's own Markdown is written anew, so that no link, image or HTML of it survives. */
function writeBlocks(nodes: readonly MarkdownNode[]): string {
  const blocks: string[] = [];
  let inline: MarkdownNode[] = [];
  const endParagraph = (): void => {
    if (inline.length > 0) blocks.push(writeInline(inline));
    inline = [];
  };
  for (const node of nodes) {
    const block = writeBlock(node);
    if (block === undefined) inline.push(node);
    else {
      endParagraph();
      blocks.push(block);
    }
  }
  endParagraph();
  return blocks.join('\n\n');
}

function writeBlock(node: MarkdownNode): string | undefined {
  if (typeof node === 'string') return undefined;
  if (node.tag === 'pre')
    return fence(
      node.code,
      /^\w+$/.test(node.language ?? '') && !/mermaid|math|json$|stl/.test(node.language ?? '') ? node.language : undefined,
    );
  const inside = (child: MarkdownNode): MarkdownNode[] =>
    typeof child === 'string' || child.tag === 'pre' ? [child] : child.children;
  switch (node.tag) {
    case 'p':
      return node.class === 'heading' ? `**${writeInline(node.children)}**` : writeInline(node.children);
    case 'hr':
      return '---';
    case 'blockquote':
      return writeBlocks(node.children).replace(/^/gm, '> ');
    case 'ol':
    case 'ul':
      return node.children
        .map((item, at) => {
          const mark = node.tag === 'ol' ? `${(node.start ?? 1) + at}. ` : '- ';
          return mark + writeBlocks(inside(item)).replaceAll('\n', `\n${' '.repeat(mark.length)}`);
        })
        .join('\n');
    case 'table': {
      // In a cell, even a span of code ends at "|".
      const rows = node.children.map((row) => inside(row).map((cell) => writeInline(inside(cell), false)));
      return rows
        .toSpliced(
          1,
          0,
          (rows[0] ?? []).map(() => '---'),
        )
        .map((cells) => `| ${cells.join(' | ')} |`)
        .join('\n');
    }
    default:
      return undefined;
  }
}

function writeInline(nodes: readonly MarkdownNode[], withCode = true): string {
  const pieces = nodes.map((node): string => {
    if (typeof node === 'string') return node.replace(/\S(?:[^]*\S)?/, inertMarkdown).replace(/\s+/g, ' ');
    if (node.tag === 'pre') return inertMarkdown(node.code);
    if (node.tag === 'br') return '  \n';
    const [code] = node.children;
    if (node.tag === 'code' && withCode && typeof code === 'string' && /^[^`|\n]+$/.test(code)) return `\`${code}\``;
    const mark = node.tag === 'strong' ? '**' : node.tag === 'em' ? '*' : '';
    return mark + writeInline(node.children, withCode) + mark;
  });
  // Two spans of code that touch would read as the start of a longer one.
  return pieces.reduce((text, piece) => (text.endsWith('`') && piece.startsWith('`') ? `${text} ${piece}` : text + piece), '');
}
