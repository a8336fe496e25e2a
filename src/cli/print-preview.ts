import { STEP_COLUMNS, stepRows } from '../core/words/steps';
import { describeAssumptions, describeFix, writeVerdict } from '../core/words/verdict';
import { describeLaterUse, describeStranded, STRANDED_MEANING } from '../core/analysis/harm-words';
import { formatCount } from '../core/base/text/format';
import type { LaterUse } from '../core/plan/steps/later-use';
import type { Preview } from '../core/plan/steps/preview';
import type { Outcome } from './command';
import { findRunSecrets } from '../core/model/secrets/run-secrets';
import { maskStranded } from './masking';
import type { OpenFile } from './open-transcript';
import type { Options } from './options';
import { lines, paragraphs, table } from './terminal';

const LISTED_CALLS = 5;

/** Masks what a preview quotes. Its plan holds no text, and so stays exact. */
export async function maskPreview<T extends Preview>(preview: T, options: Options, file: OpenFile): Promise<T> {
  const { laterUse, summary } = preview;
  // Only the JSON has the summary.
  const isQuoting = (laterUse?.stranded.length ?? 0) > 0 || (options.json === true && summary !== null);
  if (!isQuoting || options['show-secrets']) return preview;
  const secrets = await findRunSecrets(await file.readRun());
  return { ...preview, ...secrets.maskAll({ laterUse: laterUse && maskStranded(laterUse, secrets), summary }) };
}

/** `closing` is what the command has to add, and `more` its own fields. */
export function previewOutcome(preview: Preview, closing: string[] = [], more: object = {}): Outcome {
  const { warnings, ...result } = preview;
  return {
    result: { ...result, ...more },
    text: () => paragraphs([printPreview(preview), ...closing]),
    warnings,
    no: preview.valid === false,
  };
}

function printPreview(preview: Preview): string {
  const { size, thinking, cache, cost, marker, validity } = writeVerdict(preview);
  const [first, ...others] = preview.problems;
  return paragraphs([
    preview.plan.length === 0 ? 'The plan has no steps.' : table([STEP_COLUMNS, ...stepRows(preview)], [0, 2, 3]),
    lines([
      size,
      thinking,
      cache,
      cost,
      marker,
      validity,
      ...others.map(({ message }) => `  Also ${message}.`),
      first?.fix && describeFix(first.fix),
    ]),
    preview.laterUse && preview.firstChange !== null && printLaterUse(preview.laterUse),
    lines(describeAssumptions(preview).map((note) => `· ${note}`)),
  ]);
}

function printLaterUse(laterUse: LaterUse): string {
  const more = laterUse.stranded.length - LISTED_CALLS;
  return lines([
    describeLaterUse(laterUse),
    ...laterUse.stranded.slice(0, LISTED_CALLS).map((call) => `  ${describeStranded(call)}`),
    more > 0 && `  and ${formatCount(more)} more, which --json lists`,
    STRANDED_MEANING,
  ]);
}
