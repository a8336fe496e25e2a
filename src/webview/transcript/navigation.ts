import { createContext } from 'preact';

export type Tab = 'messages' | 'tradeoffs' | 'requests' | 'backtest';

/** A message to scroll to. */
export interface Target {
  index: number;
  expand?: boolean;
  focus?: boolean;
}

export const Navigation = createContext<{
  /** Waits here until a list has shown it. */
  target?: Target;
  reveal: (target: Target | undefined) => void;
  showTab: (tab: Tab) => void;
}>({ reveal: () => undefined, showTab: () => undefined });
