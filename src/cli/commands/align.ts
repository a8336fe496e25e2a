import { alignmentOf } from '../../core/stored/alignment/align';
import { Comparison } from '../../core/stored/alignment/comparison';
import {
  describeNearestMiss,
  describeOutcome,
  describeRange,
  describeStoredTwice,
  describeVerdict,
  describeWindowAtStart,
  describeWrongChoice,
  SHAPE_MEANINGS,
} from '../../core/stored/alignment/words';
import type { Alignment } from '../../core/stored/alignment/model';
import { type Side, sideOf } from '../../core/stored/alignment/side';
import { SHAPE_NAMES, SHAPES, type StoredHistory } from '../../core/stored/alignment/stored-history';
import { summaryOf } from '../../core/stored/alignment/summary';
import { InputError, type Warning } from '../../core/base/common/errors';
import { formatCount, listSome, plural } from '../../core/base/text/format';
import { findSecrets } from '../../core/model/secrets/find';
import { speakerOf } from '../../core/model/transcript/message';
import type { Transcript } from '../../core/model/transcript/transcript';
import { displayName } from '../../io/file-errors';
import type { Command } from '../command';
import { maskOutcome, SHOW_SECRETS } from '../masking';
import { withTranscript } from '../open-transcript';
import { paragraphs, table } from '../terminal';

const LISTED = 20;
const CHOICES = SHAPES.map((shape) => `${shape} (${SHAPE_MEANINGS[shape]})`).join(' or ');

export const align: Command = {
  summary: 'Find a stored history inside the messages that a client sent again, and say what is new.',
  operands: ['STORED', 'REPLAY'],
  options: { shape: { value: 'SHAPE', help: `required: ${CHOICES}` }, ...SHOW_SECRETS },
  run({ operands: [storedPath = '-', replayPath = '-'], options }) {
    const shape = SHAPES.find((candidate) => candidate === String(options.shape).toLowerCase());
    if (!shape) {
      const cause = options.shape === undefined ? '--shape is missing, and is never guessed' : `unknown shape "${options.shape}"`;
      throw new InputError(`${cause}; expected ${CHOICES}`);
    }
    const [storedName, replayName] = [displayName(storedPath), displayName(replayPath)];
    return withTranscript(storedPath, (stored) =>
      withTranscript(replayPath, async (replay) => {
        const comparison = new Comparison(sideOf(stored, storedName), sideOf(replay, replayName));
        const { warnings, ...result } = alignmentOf(comparison.findings, shape);
        // The text quotes messages, so it is made while the files are open.
        const text = report(comparison, result);
        const all = [...named(stored, storedName), ...named(replay, replayName), ...warnings];
        const outcome = { result, text: () => text, warnings: all };
        return options['show-secrets']
          ? outcome
          : maskOutcome(outcome, options, await findSecrets(replay, undefined, await findSecrets(stored)));
      }),
    );
  },
};

function named({ warnings }: Transcript, name: string): Warning[] {
  return warnings.map((warning) => ({ ...warning, message: `${name}: ${warning.message}` }));
}

function report({ stored, replay }: Comparison, alignment: Omit<Alignment, 'warnings'>): string {
  const { shape, disputed, nearestMiss, notStored, occurrences, storedMessages } = alignment;
  const file = (side: Side): string => `${side.name} · ${side.formatLabel} · ${plural(side.messages.length, 'message')}`;
  const outcome = (which: StoredHistory): string =>
    [
      `${SHAPE_NAMES[which]}${which === shape ? '' : ' (not chosen)'}: ${describeOutcome(alignment, which)}`,
      disputed && describeWrongChoice(disputed, which),
      which === 'window' && describeWindowAtStart(alignment),
    ]
      .filter(Boolean)
      .join('\n  ');
  const places = listSome(occurrences, LISTED, (at) => describeRange(at, at + storedMessages));
  const difference = nearestMiss?.difference;
  return paragraphs([
    `Stored  ${file(stored)}\nReplay  ${file(replay)}`,
    describeVerdict(alignment) + (places && `\nOccurrences: ${places}`),
    alignment.storedTwice && describeStoredTwice(alignment.storedTwice),
    [shape, ...SHAPES.filter((other) => disputed && other !== shape)].map(outcome).join('\n'),
    disputed && `At risk:\n${listing(replay, disputed.from, disputed.to)}`,
    notStored.length > 0 && `Before the match, and not in the store:\n${listing(replay, 0, notStored.length)}`,
    nearestMiss &&
      `Closest match: ${describeNearestMiss(alignment, nearestMiss)}` +
        (difference ? `\n  stored  ${difference.stored ?? '(absent)'}\n  replay  ${difference.replay ?? '(absent)'}` : ''),
    nearestMiss && 'If these are two runs, and not a store and its replay, "transcript-lens diff" shows where they differ.',
    'Token counts are estimates.',
  ]);
}

function listing(side: Side, from: number, to: number): string {
  const rows = side.messages
    .slice(from, Math.min(to, from + LISTED))
    .map((message, index) => [`  #${from + index}`, speakerOf(message), summaryOf(side, message, 90)]);
  return table(rows) + (to - from > LISTED ? `\n  and ${formatCount(to - from - LISTED)} more` : '');
}
