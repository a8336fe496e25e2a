// A bare array of messages, or one message a line.
import type { JsonRecord, RecordSplitter } from '../json/records';
import { addTurn, type Marker, newThread } from '../transcript/transcript';
import { findMarkers, flawOf, looksLikeMessage } from './body';
import { decodeMessage, MESSAGE } from './decode/message';
import { DialectSigns, formatOf } from './dialect';
import { CallCounter, type IndexedFile, type FormatReader, type Reader, type ReaderContext } from './reader';

export const messageList: FormatReader = {
  recognises: looksLikeMessage,
  create: (context) => new ListReader(context),
};

class ListReader implements Reader {
  private readonly thread = newThread('Main', { dialect: 'chat', preamble: [], complete: true });
  private readonly signs = new DialectSigns();
  private readonly calls = new CallCounter();
  private readonly markers: Marker[] = [];
  private skipped = false;

  constructor(private readonly context: ReaderContext) {}

  push(record: JsonRecord): void {
    const { value, line } = record;
    const { warnings, budget } = this.context;
    if (!looksLikeMessage(value) && value.role === undefined && value.content === undefined) {
      this.skipped = true;
      return warnings.add('not-a-message', 'skipped an object that is no message', line);
    }
    const flaw = flawOf(value);
    if (flaw) warnings.add('odd-message', flaw, line);
    const { head } = this.thread;
    const index = head.tip?.depth ?? 0;
    const decoded = decodeMessage(value);
    budget.spend(decoded.parts.length);
    this.signs.message(value, index);
    this.calls.add(decoded);
    for (const marker of findMarkers({}, [{ decoded }])?.explicit ?? []) this.markers.push({ ...marker, message: index });
    head.tip = addTurn(this.thread, head.tip, this.context.messages.addAt(decoded, record, MESSAGE));
  }

  contents(arrays: RecordSplitter['arrays']): IndexedFile {
    const { head } = this.thread;
    const { dialect } = this.signs;
    head.setup = { ...head.setup, dialect };
    if (this.markers.length > 0) head.markers = { explicit: this.markers };
    const [array, ...others] = arrays;
    const holdsAll = array?.whole && others.length === 0 && !this.skipped && array.members === (head.tip?.depth ?? 0);
    head.envelope = holdsAll ? { ref: this.context.messages.file.ref(array), listPath: [] } : undefined;
    return { format: formatOf(dialect), threads: [this.thread], toolCalls: this.calls.count, preserved: [] };
  }
}
