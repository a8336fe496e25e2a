import { finished } from '../../core/base/common/interruptible';
import { type CompactionLoss, tokensIn } from '../../core/run/compactions/loss';
import { compactedRequests } from '../../core/run/compactions/detect';
import { formatCount, oneLine, plural } from '../../core/base/text/format';
import { describeCompactionLoss, describeLosses } from '../../core/analysis/harm-words';
import type { Command } from '../command';
import { maskStranded, SHOW_SECRETS } from '../masking';
import { withThread } from '../open-thread';
import { THREAD } from '../options';
import { lines, paragraphs, table } from '../terminal';

const LISTED = 5;

export const hindsight: Command = {
  summary: "Show what a session's own compactions removed, and what the agent then read again.",
  operands: ['FILE'],
  options: {
    all: { help: `list every compaction and every call that read something again, and not only ${LISTED} of each` },
    ...SHOW_SECRETS,
    ...THREAD,
  },
  run: (invocation) =>
    withThread(
      invocation,
      (analysis) => {
        const compactions = compactedRequests(analysis.thread).map((request) => finished(analysis.compactionLoss(request)));
        const most = invocation.options.all === true ? Infinity : LISTED;
        const costliest = new Set(compactions.toSorted((a, b) => tokensIn(b.readAgain) - tokensIn(a.readAgain)).slice(0, most));
        const listed = compactions.filter((loss) => costliest.has(loss));
        const more = compactions.length - listed.length;
        const quotesCalls = invocation.options.json === true && compactions.some(({ laterUse }) => laterUse?.stranded.length);
        const files = compactions.flatMap(({ lost, readAgain }) => [...lost, ...readAgain].flatMap(({ file }) => file ?? []));
        return {
          result: { compactions },
          maskResult: (secrets) => ({
            compactions: compactions.map((loss) => ({
              ...loss,
              laterUse: loss.laterUse && maskStranded(loss.laterUse, secrets),
            })),
          }),
          quotes: quotesCalls ? 'excerpts' : files,
          text: () =>
            paragraphs([
              describeLosses(compactions),
              ...listed.map((loss) => printLoss(loss, most)),
              more > 0 && `--all lists the other ${plural(more, 'compaction')}.`,
            ]),
        };
      },
      { masks: true },
    ),
};

function printLoss(loss: CompactionLoss, most: number): string {
  const { request, line, readAgain, laterUse } = loss;
  const rows = readAgain
    .toSorted((a, b) => b.tokens - a.tokens)
    .slice(0, most)
    .map(({ line, tool, file, tokens }) => [
      '',
      `line ${formatCount(line)}`,
      oneLine(tool, 24),
      plural(tokens, 'token'),
      file ?? '',
    ]);
  const guessed = laterUse?.stranded.length ?? 0;
  return [
    lines([`Before request ${request} (line ${formatCount(line)}): ${describeCompactionLoss(loss)}`]),
    table(rows, [3]),
    lines([
      readAgain.length > most && `  and ${formatCount(readAgain.length - most)} more, which --all lists`,
      guessed > 0 && `  ${plural(guessed, 'later call')} quoted removed text without reading it again; --json lists them.`,
    ]),
  ]
    .filter(Boolean)
    .join('\n');
}
