import type { ByteSource } from '../source/bytes';
import { InputError } from '../common/errors';
import { type JsonRecord, RecordSplitter, type SplitOptions } from '../json/records';
import { MessageIndex } from '../transcript/message-index';
import type { Transcript } from '../transcript/transcript';
import { WarningLog } from '../common/warnings';
import { IndexBudget } from './budget';
import { claudeCode } from './claude-code/reader';
import { codex } from './codex';
import { deepstrikeKernel } from './deepstrike-kernel';
import { messageList } from './message-list';
import type { FormatReader, Reader, ReaderContext } from './reader';
import { notATranscript, refuseArchive } from './refusal';
import { requests } from './requests';

/** Tried in this order on each record, until one is recognised. */
const FORMATS: FormatReader[] = [deepstrikeKernel, claudeCode, codex, requests, messageList];

/** Logs open with bookkeeping, but not with this much of it. */
const UNRECOGNISED = { records: 20_000, bytes: 64 << 20 };

/** Indexes a transcript, detecting its format by content. `read` can be called again when the source has grown. */
export class TranscriptIndexer {
  private pass: Pass;

  constructor(private readonly source: ByteSource) {
    this.pass = new Pass(source);
  }

  /** Whether the next `read` can go on where the last one stopped. If not, it starts afresh. */
  get canResume(): boolean {
    return this.pass.canResume;
  }

  /** The result is always that of reading the whole source at once. */
  read(options?: SplitOptions): Transcript {
    if (!this.canResume) this.pass = new Pass(this.source);
    const transcript = this.pass.read(options);
    return this.pass.isOutdated ? this.read(options) : transcript;
  }
}

/** One reading of a source from its start. */
class Pass {
  private readonly context: ReaderContext;
  private readonly splitter: RecordSplitter;
  private reader?: Reader;
  private held: JsonRecord[] = [];
  private refusal?: InputError;

  constructor(private readonly source: ByteSource) {
    this.context = { messages: new MessageIndex(source), warnings: new WarningLog(), budget: new IndexBudget() };
    this.splitter = new RecordSplitter(source, this.context.warnings, (record) =>
      this.reader ? this.push(this.reader, record) : this.detect(record),
    );
  }

  get isOutdated(): boolean {
    return this.reader?.isOutdated ?? false;
  }

  get canResume(): boolean {
    return this.splitter.canResume && !this.isOutdated && !this.context.budget.isSpent;
  }

  read(options: SplitOptions = {}): Transcript {
    const { splitter, context } = this;
    if (splitter.offset === 0) refuseArchive(this.source);
    const onProgress = (done: number): void => {
      if (!this.reader && done > UNRECOGNISED.bytes) throw this.notATranscript();
      options.onProgress?.(done);
    };
    splitter.run({ ...options, onProgress });
    const [array, another] = splitter.arrays;
    const emptyList = this.held.length === 0 && array?.members === 0 && !another && context.warnings.list().length === 0;
    const reader = this.reader ?? (emptyList ? messageList.create(context) : undefined);
    if (!reader) throw this.notATranscript();
    const contents = reader.contents(splitter.arrays);
    if (this.refusal && !contents.threads[0].head.tip) throw this.refusal;
    return { ...contents, warnings: context.warnings.list() };
  }

  private detect(record: JsonRecord): void {
    const format = atLine(record.line, () => FORMATS.find((candidate) => candidate.recognises(record.value)));
    if (!format) {
      if (this.held.push({ ...record, bytes: new Uint8Array(record.bytes) }) > UNRECOGNISED.records) throw this.notATranscript();
      return;
    }
    const reader = (this.reader = format.create(this.context));
    this.splitter.omissions = format.omissions ?? [];
    for (const earlier of [...this.held, record]) this.push(reader, earlier);
    this.held = [];
  }

  private push(reader: Reader, record: JsonRecord): void {
    const { budget, warnings } = this.context;
    try {
      budget.spend(1);
      reader.push(record);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (budget.isSpent) throw new InputError(error.reason, { line: record.line });
      this.refusal ??= new InputError(error.reason, { line: record.line });
      warnings.add('bad-line', `skipped, because ${error.reason}`, record.line);
    }
  }

  private notATranscript(): InputError {
    return this.splitter.firstFault ?? notATranscript(this.held[0], this.source.size);
  }
}

function atLine<T>(line: number, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.reason, { line }) : error;
  }
}

export function readTranscript(source: ByteSource, options?: SplitOptions): Transcript {
  return new TranscriptIndexer(source).read(options);
}
