import type { WarningLog } from '../../base/common/warnings';
import type { ByteSource, Span } from '../../base/bytes/bytes';
import { FileStore } from './file-store';
import { oneLine } from '../../base/text/format';
import {
  type Decoded,
  type Decoder,
  indexPart,
  type Message,
  type MessageId,
  type MessageRef,
  newMessage,
  type Part,
  type PartInfo,
} from './message';
import { findHints } from './hints';

/** Makes the messages of one transcript, and gives each its id. */
export class MessageIndex {
  readonly file: FileStore;
  private count = 0;
  private readonly unknownTypes = new Set<string>();

  /** `skipsHints`: for work that looks for no secrets and no moments. */
  constructor(
    source: ByteSource,
    private readonly warnings: WarningLog,
    private readonly skipsHints = false,
  ) {
    this.file = new FileStore(source);
  }

  /** A message whose JSON stands in the file at `span`. */
  addAt(decoded: Decoded, span: Span, decoder: Decoder): Message {
    return this.add(decoded, this.file.messageRef(span, decoder));
  }

  /** A reader that makes a message again, as after a patch, names it by an `id` of its own. */
  add({ role, parts, declaredTokens, messageId, odd }: Decoded, ref: MessageRef, id: MessageId = this.count++): Message {
    const message: Message = newMessage(id, role, parts.map(this.indexPart), [ref]);
    if (declaredTokens !== undefined) message.declaredTokens = declaredTokens;
    if (messageId !== undefined) message.messageId = messageId;
    if (odd !== undefined) {
      message.odd = true;
      this.warnings.add('odd-message', odd, ref.line);
    }
    for (const { unknown } of parts) if (unknown !== undefined) this.warnOfUnknown(unknown, ref.line);
    return message;
  }

  readonly indexPart = (part: Part): PartInfo => {
    const info = indexPart(part);
    if (!this.skipsHints) info.hints = findHints(part.kind, part.text);
    return info;
  };

  /** For a reader that decodes its messages again, in another shape. */
  forgetWarnings(): void {
    this.unknownTypes.clear();
    this.warnings.remove('odd-message');
    this.warnings.remove('unknown-block');
  }

  private warnOfUnknown(type: string, line: number): void {
    if (this.unknownTypes.has(type)) return;
    this.unknownTypes.add(type);
    const text = `content of the unknown kind "${oneLine(type, 40)}" is shown as JSON, and a history that holds it cannot be checked`;
    this.warnings.add('unknown-block', text, line);
  }
}
