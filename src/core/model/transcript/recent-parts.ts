import { sumBy } from '../../base/common/numbers';
import { loadPartsInOrder } from './body';
import type { Message, Part } from './message';

export type PartLoader = (message: Message) => readonly Part[];

const KEPT_CHARS = 1 << 20;

/** `loadParts` for a pass in order that soon comes back to the same messages. It keeps up to twice `keptChars` of their text and images. */
export function recentParts(keptChars = KEPT_CHARS): PartLoader {
  let [recent, older] = [new Map<Message, Part[]>(), new Map<Message, Part[]>()];
  let chars = 0;
  return (message) => {
    let parts = recent.get(message);
    if (parts) return parts;
    parts = older.get(message) ?? loadPartsInOrder(message);
    if (chars > keptChars) [recent, older, chars] = [new Map<Message, Part[]>(), recent, 0];
    recent.set(message, parts);
    chars += sumBy(parts, ({ text, images = [] }) => text.length + sumBy(images, ({ base64 = '' }) => base64.length));
    return parts;
  };
}
