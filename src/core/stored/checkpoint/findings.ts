import { oneLine } from '../../base/text/format';
import { retriedKey } from './decode';
import type { Checkpoint, TextSpan, StoredPrompt } from './model';
import { isResumable } from './replay';

export type FindingCode =
  | 'legacy-key'
  | 'unknown-key'
  | 'repeated-key'
  | 'retry-without-base'
  | 'missing-content-id'
  | 'bad-entry'
  | 'not-resumable'
  | 'no-keys';

export interface Finding {
  code: FindingCode;
  key?: string;
  message: string;
  span: TextSpan;
}

/** What would surprise someone who resumes from this checkpoint: first the file's findings, then each key's. */
export function findingsOf(checkpoint: Checkpoint): Finding[] {
  const prompts = [...checkpoint.prompts.values()];
  const checksIds = isResumable(checkpoint) && prompts.some((prompt) => prompt.contentId !== undefined);
  return [...fileFindings(checkpoint), ...prompts.flatMap((prompt) => [...keyFindings(prompt, checkpoint, checksIds)])];
}

function* fileFindings(checkpoint: Checkpoint): Generator<Finding> {
  const { version, spans, prompts } = checkpoint;
  if (!isResumable(checkpoint) && !isLaterRelease(checkpoint)) {
    const subject = version === undefined ? 'A checkpoint without a version' : `Version ${version}`;
    yield {
      code: 'not-resumable',
      span: spans.version,
      message: `${subject} cannot be resumed: Ralph up to 0.8.0 takes versions 2 and 3.`,
    };
  }
  if (prompts.size === 0) yield { code: 'no-keys', span: spans.history, message: `No keys: ${whyNoKeys(checkpoint)}` };
}

/** Ralph's Python releases write lower-case phases, and neither a version nor prompts. */
function isLaterRelease({ version, hasHistory, run }: Checkpoint): boolean {
  return version === undefined && !hasHistory && /^[a-z]/.test(run.phase ?? '');
}

export function whyNoKeys(checkpoint: Checkpoint): string {
  const { recoveryEpoch, hasHistory } = checkpoint;
  if (isLaterRelease(checkpoint)) return 'this file is from a later Ralph release, which stores no prompts in its checkpoint.';
  if (recoveryEpoch)
    return `the recovery that raised the epoch to ${recoveryEpoch} emptied the history, and no prompt was stored since.`;
  const effect = isResumable(checkpoint) ? ', so a resumed run builds every prompt afresh' : '';
  return `the prompt history is ${hasHistory ? 'empty' : 'absent'}${effect}.`;
}

function* keyFindings(prompt: StoredPrompt, { prompts }: Checkpoint, checksIds: boolean): Generator<Finding> {
  const { decoded, span, overrides } = prompt;
  const { key } = decoded;
  const finding = (code: FindingCode, rest: string): Finding => ({ code, key, span, message: `"${oneLine(key, 100)}" ${rest}` });
  const base = retriedKey(decoded);
  const current = decoded.legacy === false;

  if (decoded.legacy) {
    yield finding(
      'legacy-key',
      "names no iteration, so it could replay an earlier cycle's prompt. Current releases never look it up.",
    );
  }
  if (decoded.phase === 'unknown') yield finding('unknown-key', 'follows no known key pattern, so no scope key can look it up.');
  if (overrides.length > 0) yield finding('repeated-key', `occurs ${overrides.length + 1} times. Only the last entry counts.`);
  if (base !== undefined && !prompts.has(base)) yield finding('retry-without-base', `retries "${base}", which is not stored.`);
  if (prompt.content === undefined) {
    yield finding('bad-entry', 'holds no prompt: an entry is a string, or an object with a string "content".');
  } else if (checksIds && current && prompt.contentId === undefined && decoded.phase !== 'conflictResolution') {
    yield finding(
      'missing-content-id',
      'has no content id, though other entries do, so a resumed run cannot check that its inputs are unchanged. It is built afresh or replayed unchecked.',
    );
  }
}
