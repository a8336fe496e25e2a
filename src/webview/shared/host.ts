import { useCallback, useState } from 'preact/hooks';
import { type RemoteCall, Caller, type Incoming } from '../../service/rpc';

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
};

const editor = acquireVsCodeApi();
const saved = editor.getState() ?? {};

/** The page speaks first: a hidden page misses messages, so it asks for the current state when it loads. */
export function connect<Api, Event>(onEvent: (event: Event) => void): RemoteCall<Api> {
  const caller = new Caller<Api, Event>((question) => editor.postMessage(question), onEvent);
  window.addEventListener('message', ({ data }: MessageEvent<Incoming<Event>>) => {
    if (typeof data === 'object' && data) caller.receive(data);
  });
  return caller.call;
}

export function recall<T>(key: string): T | undefined {
  return saved[key] as T | undefined;
}

/** Outlives a hidden tab and a window reload. Never give it transcript text. */
export function remember(key: string, value: unknown): void {
  saved[key] = value;
  editor.setState(saved);
}

export function useSavedState<T>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState<T>(() => recall<T>(key) ?? initial);
  const set = useCallback(
    (next: T) => {
      remember(key, next);
      setValue(next);
    },
    [key],
  );
  return [value, set];
}
