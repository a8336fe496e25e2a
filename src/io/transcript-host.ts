// Gives the transcript service its file, inside the worker.
import { setImmediate } from 'node:timers/promises';
import { InputError, nameFile } from '../core/common/errors';
import type { Indexer } from '../core/formats/read';
import { openIndexer } from './open-indexer';
import type { Handlers } from '../service/checked-answer';
import { Jobs } from '../service/transcript/jobs';
import { openingOf } from '../service/transcript/opening';
import type { Progress } from '../service/transcript/protocol';
import type { Settings } from '../service/transcript/selection';
import { TranscriptService } from '../service/transcript/service';
import { type Input, inputFromBytes, openInput } from './input';
import { neighboursOf } from './neighbours';
import { writeAtomically } from './write-file';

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
  const service = (): TranscriptService => transcript().checkedService();
  return {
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
    show: (selection) => service().show(selection),
    readPlan: (plan) => service().readPlan(plan),
    basis: (plan) => service().basis(plan),
    upgrade: (stored) => service().upgrade(stored),
    propose: (proposal) => service().propose(proposal),
    snipLimit: (indices) => service().snipLimit(indices),
    recordedSteps: (request) => service().recordedSteps(request),
    rows: (query) => service().rows(query),
    locate: (query) => service().locate(query),
    indicesBetween: (query) => service().indicesBetween(query),
    indexAt: (tokens) => service().indexAt(tokens),
    body: (query) => service().body(query),
    search: (query) => service().search(query),
    tradeoffs: (query) => service().tradeoffs(query),
    replays: (query) => service().replays(query),
    harm: (query) => service().harm(query),
    reasons: (query) => service().reasons(query),
    compactionLoss: (query) => service().compactionLoss(query),
    callText: (call) => service().callText(call),
    compactText: () => service().compactText(),
    cancel: (job) => service().cancel(job),
    requests: (query) => service().requests(query),
    sentMessages: (query) => service().sentMessages(query),
    costliest: () => service().costliest(),
    prompts: () => service().prompts(),
    findings: () => service().findings(),
    histories: () => service().histories(),
    subagentFiles: () => service().subagentFiles(),
    models: () => service().models(),
    comparePlan: () => service().comparePlan(),
    compareRequests: (pair) => service().compareRequests(pair),
    compareEdit: (query) => service().compareEdit(query),
    place: (place) => service().place(place),
    text: (query) => service().text(query),
    compacted: (marker) => service().compacted(marker),
    report: (options) => service().report(options),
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
      this.service = new TranscriptService(this.indexer.read({ onProgress }), settings, new Jobs(setImmediate));
    } catch (error) {
      throw nameFile(error, file.name);
    }
  }

  /** A watcher may be late or silent, and a rewritten file would show other messages. So each question looks first. */
  checkedService(): TranscriptService {
    this.look();
    if (this.change !== 'same') this.emit({ kind: 'changed' });
    if (this.change === 'replaced') throw new InputError('the file has changed since it was read', { file: this.file.name });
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
