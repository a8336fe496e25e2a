// One line for a message.
import type { HistoryAnalysis } from '../../core/analysis/history-analysis';
import { sumBy } from '../../core/common/numbers';
import { detach } from '../../core/text/code-points';
import { oneLine, plural } from '../../core/text/format';
import { withoutFolder } from '../../core/text/paths';
import { typedIn } from '../../core/text/typed';
import type { Item } from '../../core/tokens/item';
import { commandOf, commandResultOf } from '../../core/tools/command';
import { editsOf } from '../../core/tools/edits';
import { countSigned, type FileEdit } from '../../core/tools/file-edit';
import { fileOfCall } from '../../core/transcript/call-file';
import { gistOfCall } from '../../core/transcript/call-gist';
import type { Part, PartInfo } from '../../core/transcript/message';
import { readsFile } from './tool-view';

const LENGTH = 200;

const MOST_PIECES = 8;
const MOST_CALLS = 40;
/** A shell's answer to a call that names a file is that file's text, unless it is as short as this. */
const STATUS_LINES = 10;

interface Context {
  /** Where the agent worked. Paths are shown from there. */
  folder?: string;
  /** The call that the result at this position answers. */
  callOf?: (position: number) => PartInfo | undefined;
}

export function headlineIn({ sized, transcript: { folder } }: HistoryAnalysis, item: Item): string {
  const { parts } = item.message;
  return headlineOf(sized.rewriter.partsOf(item), {
    folder,
    callOf: (at) => parts[at] && sized.pairing.partnerOf(parts[at])?.part,
  });
}

export function headlineOf(parts: readonly Part[], { folder, callOf }: Context = {}): string {
  const of = (kind: Part['kind']): Part[] => parts.filter((part) => part.kind === kind);
  const definitions = of('definition');
  if (definitions.length > 0)
    return oneLine(`${plural(definitions.length, 'tool')}: ${definitions.map(({ name }) => name).join(', ')}`, LENGTH);
  const texts = of('text').filter(({ text }) => /\S/.test(text));
  const said = texts.map(({ text }) => typedIn(text)).find(Boolean) ?? texts[0]?.text;
  const pieces = [
    // A row is marked as failed if any of its results is, so that one leads.
    ...of('result')
      .sort((a, b) => Number(b.isError === true) - Number(a.isError === true))
      .slice(0, MOST_PIECES)
      .map((part) => resultGist(part, callOf?.(parts.indexOf(part)))),
    withoutEmphasis(said ?? ''),
    ...callGists(of('call').slice(0, MOST_CALLS)),
  ];
  const line = [...new Set(pieces)]
    .slice(0, MOST_PIECES)
    .map((piece) => withoutFolder(oneLine(piece, LENGTH), folder))
    .filter(Boolean)
    .join(' · ');
  return detach(oneLine(line, LENGTH) || withoutText(parts));
}

/** All edits of one file make one piece. */
function callGists(calls: Part[]): string[] {
  const edits = calls.map(({ name = '', text }) => editsOf(name, text));
  return calls.flatMap(({ name = '', text }, at) =>
    edits[at]?.length
      ? edits[at].slice(0, MOST_PIECES).map(({ path }) =>
          editsGist(
            path,
            edits.flat().filter((edit) => edit.path === path),
          ),
        )
      : (commandOf(name, text) ?? (readsFile(name) ? fileOfCall(text) : undefined) ?? gistOfCall(text)),
  );
}

function editsGist(path: string, edits: FileEdit[]): string {
  const [added, removed] = (['+', '-'] as const).map((sign) => sumBy(edits, (edit) => countSigned(edit, sign)));
  return `${path}${edits.at(-1)?.action === 'delete' ? ' deleted' : ''}${added ? ` +${added}` : ''}${removed ? ` −${removed}` : ''}`;
}

/** The start of a file says less than its name. */
function resultGist({ text, isError }: Part, call: PartInfo | undefined): string {
  const { output, running } = commandResultOf(text);
  const lines = output.trimEnd().split('\n').length;
  if (call?.file && !isError && lines > (readsFile(call.name ?? '') ? 1 : output === text ? Infinity : STATUS_LINES))
    return `${call.file}, ${plural(lines, 'line')}`;
  return (
    output.replace(/^<tool_use_error>([^]*)<\/tool_use_error>$/, '$1') ||
    (output === text ? '' : running ? '(still running)' : '(no output)')
  );
}

function withoutEmphasis(text: string): string {
  return text
    .slice(0, LENGTH * 8)
    .replace(/\*\*(?=\S)([^*\n]{1,200})\*\*/g, '$1')
    .replace(/^#{1,6} /gm, '');
}

function withoutText(parts: readonly Part[]): string {
  const [first] = parts;
  if (parts.some(({ images }) => images)) return '(image)';
  if (first?.kind === 'thinking') return `(thinking) ${oneLine(first.text, LENGTH)}`;
  return first?.kind === 'other' ? oneLine(first.text, LENGTH) : first?.kind === 'call' ? '' : '(empty)';
}
