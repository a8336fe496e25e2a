// Gives the transcript service its file, inside the worker.
import { setImmediate } from 'node:timers/promises';
import { InputError, nameFile } from '../core/base/common/errors';
import type { Indexer } from '../core/read/formats/read';
import { openIndexer } from './open-indexer';
import type { Handlers } from '../service/checked-answer';
import { Jobs } from '../service/transcript/worker/jobs';
import { openingOf } from '../service/transcript/worker/opening';
import type { Progress } from '../service/transcript/protocol';
import type { Settings } from '../service/transcript/selection';
import { TranscriptService } from '../service/transcript/worker/service';
import { type Input, inputFromBytes, openInput } from './input';
import { SubagentFiles } from './subagent-files';
import { neighboursOf } from './neighbours';
import { writeAtomically } from './write-file';
import { copierFor } from './write-copy';

type TranscriptFile = { name: string; path: string } | { name: string; bytes: Uint8Array };
export type TranscriptEvent = { kind: 'progress'; progress: Progress } | { kind: 'changed' };
type FileChange = 'same' | 'grown' | 'replaced';

export type TranscriptApi = Omit<TranscriptService, 'update'> & {
  /** Returns the size of the content, which is not the file's if that had to be converted. */
  open(params: { file: TranscriptFile; settings: Settings }): number;
  /** Reads what was appended. After `replaced` this worker is of no more use. */
  refresh(): FileChange;
  configure(settings: Settings): void;
  /** Returns what there is to say of the export's size. */
  exportTo(params: { path: string; marker: boolean }): string | undefined;
};

const PROGRESS_MS = 100;

export function createHost(emit: (event: TranscriptEvent) => void): Handlers<TranscriptApi> {
  let opened: OpenTranscript | undefined;
  const transcript = (): OpenTranscript => {
    if (!opened) throw new InputError('the file has not been read');
    return opened;
  };
  const service = (): Record<string, (params: unknown) => unknown> => transcript().checkedService() as never;
  const methods = Object.getOwnPropertyNames(TranscriptService.prototype);
  const forwarded = Object.fromEntries(methods.map((name) => [name, (params: unknown) => service()[name]?.(params)]));
  return {
    ...(forwarded as Handlers<TranscriptService>),
    async open({ file, settings }) {
      const input =
        'path' in file ? await openInput(file.path, { closeWhenIdle: true }) : await inputFromBytes(file.bytes, file.name);
      const indexer = await openIndexer(input.source, 'path' in file ? neighboursOf(file.path) : undefined);
      opened = new OpenTranscript(file, input, indexer, settings, emit);
      return input.source.size;
    },
    refresh: () => transcript().refresh(),
    configure: (settings) => transcript().service.update({ settings }),
    exportTo: (params) => transcript().exportTo(params),
  };
}

class OpenTranscript {
  readonly service: TranscriptService;
  /** Seen on the disk, and not yet dealt with. */
  private change: FileChange = 'same';

  constructor(
    private readonly file: TranscriptFile,
    private readonly input: Input,
    private readonly indexer: Indexer,
    settings: Settings,
    private readonly emit: (event: TranscriptEvent) => void,
  ) {
    const opening = openingOf(input.source);
    let reportedAt = 0;
    const onProgress = (done: number): void => {
      if (Date.now() - reportedAt < PROGRESS_MS) return;
      reportedAt = Date.now();
      emit({ kind: 'progress', progress: { done, total: input.source.size, opening } });
    };
    try {
      const copier = 'path' in file ? copierFor(file.path, input.source) : undefined;
      this.service = new TranscriptService(
        this.indexer.read({ onProgress }),
        settings,
        new Jobs(setImmediate),
        copier,
        'path' in file ? new SubagentFiles(file.path) : undefined,
      );
    } catch (error) {
      throw nameFile(error, file.name);
    }
  }

  /** A watcher may be late or silent, and a rewritten file would show other messages. So each question looks first. */
  checkedService(): TranscriptService {
    this.look();
    if (this.change !== 'same') this.emit({ kind: 'changed' });
    if (this.change === 'replaced')
      throw new InputError('the file has changed since it was read', { file: this.file.name }, 'file-changed');
    return this.service;
  }

  private look(): void {
    try {
      const change = this.change === 'replaced' ? 'same' : this.input.refresh();
      if (change !== 'same') this.change = this.indexer.canResume ? change : 'replaced';
    } catch {
      // Opening it again will say what is wrong with it.
      this.change = 'replaced';
    }
  }

  refresh(): FileChange {
    this.look();
    const { change } = this;
    if (change !== 'grown') return change;
    this.change = 'same';
    const transcript = this.indexer.read();
    // In a file that is being written, half a line is no damage.
    this.service.update({
      transcript: { ...transcript, warnings: transcript.warnings.filter(({ code }) => code !== 'cut-tail') },
    });
    return change;
  }

  async exportTo({ path, marker }: Parameters<TranscriptApi['exportTo']>[0]): Promise<string | undefined> {
    const source = 'path' in this.file ? this.file.path : '';
    const { text, sizeNote } = await this.checkedService().compacted(marker);
    writeAtomically(path, text, { source, overwrite: true });
    return sizeNote;
  }
}
