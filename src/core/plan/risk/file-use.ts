// Which files a history's calls work on, and when each was last touched.
import type { SizedHistory } from '../steps/sized-history';
import { changesFiles } from '../../model/transcript/call-file';

export interface FileUse {
  path: string;
  /** The last message with a call that names the file, and the last whose call changes it. */
  touched: number;
  edited?: number;
  /** The message itself is a change to the file, or the result of one. */
  changes?: boolean;
}

/** For each message, the latest use of the files that its calls name or its results came from. */
export function fileUses({ items, pairing }: SizedHistory): (FileUse | undefined)[] {
  const uses = new Map<string, FileUse>();
  items.forEach(({ message }, index) => {
    for (const { kind, file, name = '' } of message.parts)
      if (kind === 'call' && file)
        uses.set(file, { path: file, touched: index, edited: changesFiles(name) ? index : uses.get(file)?.edited });
  });
  return items.map(({ message }) => {
    let latest: FileUse | undefined;
    let changes = false;
    for (const part of message.parts) {
      const call = part.kind === 'result' ? pairing.partnerOf(part)?.part : part;
      const use = call?.kind === 'call' ? uses.get(call.file ?? '') : undefined;
      if (use && use.touched > (latest?.touched ?? -1)) latest = use;
      if (use && changesFiles(call?.name ?? '')) changes = true;
    }
    return latest && { path: latest.path, touched: latest.touched, edited: latest.edited, changes };
  });
}

/** A search names a folder. */
export function isFilePath(path: string): boolean {
  return /\.\w+$/.test(path);
}
