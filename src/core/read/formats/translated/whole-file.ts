// For formats in which what comes late in the file changes what came before.
import { locateChildren } from '../../../base/json/locate';
import type { JsonRecord } from '../../../base/json/records';
import { asList, asObject } from '../../../base/json/value';
import type { IndexedFile, Reader } from '../../reader/reader';

/** A JSON object, and the line on which it starts. */
export type Placed = Pick<JsonRecord, 'value' | 'line'>;

/** `finish` is called once. When the file grows after that, it is read afresh. */
export abstract class WholeFileReader implements Reader {
  isOutdated = false;
  private finished?: IndexedFile;

  push(record: JsonRecord): void {
    if (this.finished) this.isOutdated = true;
    else this.read(record);
  }

  contents(): IndexedFile {
    return (this.finished ??= this.finish());
  }

  protected abstract read(record: JsonRecord): void;
  protected abstract finish(): IndexedFile;
}

/** The objects in a document's list. */
export function itemsOf(record: JsonRecord, key: string): Placed[] {
  const items = asList(record.value[key]);
  const list = items.length > 0 ? locateChildren(record).get(key) : undefined;
  const places = list && locateChildren(list);
  return items.map((item, index) => ({ value: asObject(item), line: places?.get(index)?.line ?? record.line }));
}
