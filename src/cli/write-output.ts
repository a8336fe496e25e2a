import { writeAtomically } from '../io/write-file';
import type { Invocation, Option } from './command';

export const FORCE: Record<string, Option> = { force: { help: 'replace the output file if it exists' } };

export function writeOutput({ operands: [path = '-'], options }: Invocation, out: string, text: string): void {
  writeAtomically(out, text, { source: path, overwrite: options.force === true });
}
