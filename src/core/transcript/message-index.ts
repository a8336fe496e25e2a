import type { ByteSource, Span } from '../source/bytes';
import { FileStore } from '../store/file-store';
import { type Decoded, type Decoder, indexPart, type Message, type MessageId, type MessageRef } from './message';

/** Makes the messages of one transcript, and gives each its id. */
export class MessageIndex {
  readonly file: FileStore;
  private count = 0;

  constructor(source: ByteSource) {
    this.file = new FileStore(source);
  }

  /** A message whose JSON stands in the file at `span`. */
  addAt(decoded: Decoded, span: Span, decoder: Decoder): Message {
    return this.add(decoded, this.file.messageRef(span, decoder));
  }

  /** A reader that makes a message again, as after a patch, names it by an `id` of its own. */
  add({ role, parts, declaredTokens, messageId }: Decoded, ref: MessageRef, id: MessageId = this.count++): Message {
    const message: Message = { id, role, parts: parts.map(indexPart), refs: [ref] };
    if (declaredTokens !== undefined) message.declaredTokens = declaredTokens;
    if (messageId !== undefined) message.messageId = messageId;
    return message;
  }
}
