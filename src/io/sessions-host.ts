import { SessionList } from './sessions';

export type SessionsApi = Pick<SessionList, 'find' | 'describe'>;

export function createHost(): SessionsApi {
  const list = new SessionList();
  return { find: (search) => list.find(search), describe: (files) => list.describe(files) };
}
