import { describeSession, findSessions, type SessionFile } from './sessions';

export interface SessionsApi {
  find: typeof findSessions;
  describe(files: SessionFile[]): ReturnType<typeof describeSession>[];
}

export function createHost(): SessionsApi {
  return { find: findSessions, describe: (files) => files.map(describeSession) };
}
