import { InputError } from '../common/errors';
import { plural } from '../text/format';
import type { Prompt, Thread, Transcript } from './transcript';

/** Which of a file's histories to work on. */
export interface Selection {
  /** Use the history as it was sent with this request (from 0). */
  at?: number;
  /** 0 is the main thread; subagents follow. */
  thread?: number;
}

export function threadOf({ threads }: Transcript, index = 0): Thread {
  const thread = threads[index];
  if (!thread)
    throw new InputError(`there is no thread ${index}; the file has ${plural(threads.length, 'thread')}, counted from 0`);
  return thread;
}

export function promptOf(thread: Thread, at?: number): Prompt {
  const prompt = at === undefined ? thread.head : thread.requests[at];
  if (!prompt)
    throw new InputError(
      `there is no request ${at}; the thread has ${plural(thread.requests.length, 'request')}, counted from 0`,
    );
  return prompt;
}
