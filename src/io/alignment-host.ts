import { Comparison } from '../core/alignment/comparison';
import { type Side, sideOf } from '../core/alignment/side';
import { InputError, inFile, type Warning } from '../core/common/errors';
import { openIndexer } from '../core/formats/read';
import type { BothSides, AlignmentOverview, MessageAt, MessageSource, Queries } from '../service/alignment/protocol';
import { detailOf, rowsOf, sourceOf } from '../service/alignment/queries';
import { type Input, inputFromBytes, openInput } from './input';
import { neighboursOf } from './neighbours';

type File = { name: string; path: string } | { name: string; bytes: Uint8Array };

export interface AlignmentApi extends Queries {
  /** Called once. */
  open(files: BothSides<File>): Promise<AlignmentOverview>;
  /** `readBytes` is more than the file's size if it is compressed. */
  source(message: MessageAt): MessageSource & { readBytes: number };
}

interface Opened {
  input: Input;
  side: Side;
  warnings: Warning[];
}

export function createHost(): AlignmentApi {
  let state: { files: BothSides<Opened>; comparison: Comparison } | undefined;
  const current = (): Comparison => {
    if (!state) throw new InputError('the files have not been read');
    const replaced = Object.values(state.files).find(({ input }) => input.refresh() === 'replaced');
    if (replaced) throw new InputError('the file has changed since it was read', { file: replaced.side.name });
    return state.comparison;
  };
  return {
    async open(files) {
      const [stored, replay] = [await read(files.stored), await read(files.replay)];
      state = { files: { stored, replay }, comparison: new Comparison(stored.side, replay.side) };
      const facts = ({ side, warnings }: Opened): AlignmentOverview['files']['stored'] => ({
        format: side.formatLabel,
        warnings,
      });
      return { files: { stored: facts(stored), replay: facts(replay) }, findings: state.comparison.findings };
    },
    rows: ({ first, count }) => rowsOf(current(), first, count),
    detail: (pair) => detailOf(current(), pair),
    source: (message) => ({ ...sourceOf(current(), message), readBytes: state?.files[message.side].input.source.size ?? 0 }),
  };
}

async function read(file: File): Promise<Opened> {
  const input = await ('path' in file ? openInput(file.path, { closeWhenIdle: true }) : inputFromBytes(file.bytes, file.name));
  const indexer = await openIndexer(input.source, 'path' in file ? neighboursOf(file.path) : undefined);
  const transcript = inFile(file.name, () => indexer.read());
  return { input, side: sideOf(transcript, file.name), warnings: transcript.warnings };
}
