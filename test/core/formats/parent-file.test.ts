import assert from 'node:assert/strict';
import { fixture, readAmong, recordsOf } from './support';

describe("a subagent's file", () => {
  const findParent = (path: string, content: unknown, parent: string): string | undefined =>
    readAmong({ [path]: content, [parent]: '{}', 'logs/other.jsonl': '{}' }, path).parentFile?.();

  it("leads to its parent's in Claude Code's folders, at any depth and in the older layout", () => {
    const [own, { sessionId }] = [fixture('claude-code-subagent.jsonl'), recordsOf('claude-code-subagent.jsonl')[0] ?? {}];
    assert.equal(findParent('logs/s/subagents/agent-a.jsonl', own, 'logs/s.jsonl'), '../../s.jsonl');
    assert.equal(findParent('logs/s/subagents/workflows/w/agent-a.jsonl', own, 'logs/s.jsonl'), '../../../../s.jsonl');
    assert.equal(findParent('logs/agent-a.jsonl', own, `logs/${sessionId}.jsonl`), `./${sessionId}.jsonl`);
    assert.equal(findParent('logs/s/subagents/agent-a.jsonl', own, 'logs/t.jsonl'), undefined);
  });

  it('does so for Codex, Gemini CLI, Cline and OpenCode', () => {
    const [[meta, ...rollout], [session], [exported]] = ['codex-session.jsonl', 'cline-session.json', 'opencode.json'].map(
      recordsOf,
    );
    const spawned = [{ ...meta, payload: { ...(meta.payload as object), parent_thread_id: 'p' } }, ...rollout];
    const child = { ...exported, info: { ...(exported.info as object), parentID: 'ses_p' } };
    assert.deepEqual(
      [
        findParent('logs/rollout-c.jsonl', spawned.map((each) => `${JSON.stringify(each)}\n`).join(''), 'logs/rollout-p.jsonl'),
        findParent('logs/chats/12345678-9/c.jsonl', fixture('gemini-cli.jsonl'), 'logs/chats/session-1-12345678.jsonl'),
        findParent('logs/p/c.messages.json', { ...session, agent: 'subagent' }, 'logs/p/p.messages.json'),
        findParent('logs/ses_c.json', child, 'logs/ses_p.json'),
      ],
      ['./rollout-p.jsonl', '../session-1-12345678.jsonl', 'p.messages.json', 'ses_p.json'],
    );
  });
});
