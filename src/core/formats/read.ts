import type { ByteSource } from '../bytes';
import { InputError } from '../errors';
import { type JsonRecord, RecordSplitter, type SplitOptions } from '../json/records';
import type { Transcript } from '../transcript/transcript';
import { WarningLog } from '../warnings';
import { claudeCode } from './claude-code/reader';
import { codex } from './codex';
import { deepstrikeKernel } from './deepstrike-kernel';
import { messageList } from './message-list';
import type { FormatReader, Reader } from './reader';
import { requests } from './requests';

/** Tried in this order on each record, until one is recognised. */
const FORMATS: FormatReader[] = [deepstrikeKernel, claudeCode, codex, requests, messageList];

/** Logs open with bookkeeping, but not with this much of it. */
const UNRECOGNISED = { records: 20_000, bytes: 64 << 20 };

const EXPECTED =
  'expected a Claude Code or Codex session, an Anthropic or OpenAI request, a request log, a DeepStrike message list or checkpoint, or an Agent Framework history';

/** Indexes a transcript, detecting its format by content. `read` can be called again when the source has grown. */
export class TranscriptIndexer {
  private readonly warnings = new WarningLog();
  private readonly splitter: RecordSplitter;
  private reader?: Reader;
  private held: JsonRecord[] = [];
  private heldBytes = 0;
  private refusal?: InputError;

  constructor(private readonly source: ByteSource) {
    this.splitter = new RecordSplitter(source, this.warnings, (record) =>
      this.reader ? this.push(this.reader, record) : this.detect(record),
    );
  }

  get canResume(): boolean {
    return this.splitter.canResume;
  }

  read(options?: SplitOptions): Transcript {
    const { splitter, source } = this;
    splitter.run(options);
    const emptyList =
      this.held.length === 0 && !splitter.firstFault && splitter.arrays.length === 1 && splitter.arrays[0]?.members === 0;
    const reader = this.reader ?? (emptyList ? messageList.create(this.warnings) : undefined);
    if (!reader) throw this.notATranscript();
    const contents = reader.contents(splitter.arrays);
    if (this.refusal && !contents.threads[0].head.tip) throw this.refusal;
    return { ...contents, source, warnings: this.warnings.list() };
  }

  private detect(record: JsonRecord): void {
    const format = FORMATS.find((candidate) => candidate.recognises(record.value));
    if (!format) {
      this.heldBytes += record.length;
      this.held.push({ ...record, bytes: new Uint8Array(record.bytes) });
      if (this.held.length > UNRECOGNISED.records || this.heldBytes > UNRECOGNISED.bytes) throw this.notATranscript();
      return;
    }
    const reader = (this.reader = format.create(this.warnings));
    for (const earlier of [...this.held, record]) this.push(reader, earlier);
    this.held = [];
  }

  private push(reader: Reader, record: JsonRecord): void {
    try {
      reader.push(record);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.refusal ??= new InputError(error.reason, { line: record.line });
      this.warnings.add('bad-line', `skipped, because ${error.reason}`, record.line);
    }
  }

  private notATranscript(): InputError {
    if (this.splitter.firstFault) return this.splitter.firstFault;
    const [first] = this.held;
    if (!first)
      return new InputError(
        `not a transcript: ${this.source.size === 0 ? 'the file is empty' : 'it holds no JSON object'}; ${EXPECTED}`,
      );
    const keys = Object.keys(first.value);
    if (keys.includes('prompt_history'))
      return new InputError('not a transcript: this is a checkpoint, whose keys "keys" and the Scope Keys view list');
    const found =
      keys.length === 0
        ? 'an empty object'
        : `an object with the keys ${keys
            .slice(0, 6)
            .map((key) => `"${key.slice(0, 30)}"`)
            .join(', ')}${keys.length > 6 ? ', …' : ''}`;
    return new InputError(`not a transcript: found ${found}; ${EXPECTED}`, { line: first.line });
  }
}

export function readTranscript(source: ByteSource, options?: SplitOptions): Transcript {
  return new TranscriptIndexer(source).read(options);
}
