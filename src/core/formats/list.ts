import { claudeCode } from './claude-code/format';
import { claudeStream } from './claude-code/stream';
import { codex } from './codex/format';
import { deepstrikeKernel } from './deepstrike-kernel';
import type { Format } from './format';
import { messageList } from './message-list';
import { requests } from './requests/format';

/** They are tried in this order, so one whose files another would also take comes before that one. */
export const FORMATS: readonly Format[] = [
  deepstrikeKernel,
  claudeStream,
  claudeCode,
  codex,
  // These two take any list of messages.
  requests,
  messageList,
];
