import type { Quoted } from '../core/model/secrets/find';
import { findRunSecrets } from '../core/model/secrets/run-secrets';
import type { Secrets } from '../core/model/secrets/secrets';
import type { LaterUse } from '../core/plan/steps/later-use';
import type { Option, Outcome } from './command';
import type { OpenFile } from './open-transcript';
import type { Options } from './options';

export const SHOW_SECRETS: Record<string, Option> = {
  'show-secrets': { help: 'show keys, tokens and passwords, which are otherwise masked' },
};

/** A copy of data that quotes the given messages, or else any, without the run's secrets unless they are asked for. */
export async function masked<T>(data: T, options: Options, file: OpenFile, quoted?: Iterable<Quoted>): Promise<T> {
  return options['show-secrets'] ? data : (await findRunSecrets(await file.readRun(), quoted)).maskAll(data);
}

/** Masks whichever of the result and the text will be printed. */
export function maskOutcome(outcome: Outcome, options: Options, secrets: Secrets): Outcome {
  return {
    ...outcome,
    result: options.json ? secrets.maskAll(outcome.result) : {},
    text: () => secrets.maskAll(outcome.text()),
    warnings: secrets.maskAll(outcome.warnings),
  };
}

export function maskStranded(laterUse: LaterUse, secrets: Secrets): LaterUse {
  return { ...laterUse, stranded: laterUse.stranded.map((call) => ({ ...call, quote: secrets.maskPiece(call.quote) })) };
}
