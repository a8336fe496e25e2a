import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { formatCount, plural } from '../../../core/base/text/format';
import { NO_EDITS } from '../../../core/run/changes/words';
import type { ListedFile } from '../../../service/transcript/worker/messages/changed-files';
import { useSavedState } from '../../shared/host';
import { useAnswer } from '../../shared/use-answer';
import { call, type Ready, tell } from '../connection';
import { Navigation } from '../navigation';
import { OutlineList } from './outline-list';

const MOST_LISTED = 1000;

/** The files that the run edited. The chosen one lists its edits, each of which leads to its call. */
export function ChangesPanel({
  state: { view, contentRevision },
  onVisit,
}: {
  state: Ready;
  onVisit: (index: number) => void;
}): JSX.Element {
  const { reveal } = useContext(Navigation);
  const { value: listed, error } = useAnswer(() => call('changedFiles'), [contentRevision, view.history.thread]);
  const value = listed?.files;
  const [chosen, setChosen] = useSavedState<string | undefined>('changed file', undefined);
  const files = value?.slice(0, MOST_LISTED) ?? [];
  const file = files.find(({ path }) => path === chosen);
  const go = async ({ path, edits }: ListedFile, edit: number): Promise<void> => {
    const spot = await call('locateEdit', { path, edit });
    if (!spot) return call('openSource', { line: edits[edit]?.line ?? 1 });
    if (!('history' in spot)) return call('openSubagentAt', { file: spot.file ?? 0, index: spot.index });
    if (JSON.stringify(spot.history) !== JSON.stringify(view.history)) await call('showHistory', spot.history);
    onVisit(spot.index);
    reveal({ index: spot.index, part: spot.part });
  };
  return (
    <aside class="outline" aria-label="Changed files">
      <p class="outline-head" role="status">
        {error ?? (!value ? 'Reading…' : value.length === 0 ? NO_EDITS : `${plural(value.length, 'file')} edited`)}
      </p>
      <div class="outline-lists">
        <OutlineList
          label="Changed files"
          entries={files.map(drawFile)}
          current={file ? files.indexOf(file) : -1}
          onChoose={(at) => setChosen(files[at]?.path)}
          detail={file && <FileDetail file={file} onEdit={(edit) => void go(file, edit)} />}
        />
        <p class="outline-note">
          {(value?.length ?? 0) > MOST_LISTED && `Only the first ${plural(MOST_LISTED, 'file')} are listed. `}
          {listed?.unseen}
        </p>
      </div>
    </aside>
  );
}

function drawFile({ path, edits, ...size }: ListedFile): JSX.Element {
  const nameAt = path.lastIndexOf('/') + 1;
  return (
    <>
      <span class="entry-head">
        <span class="entry-text">{path.slice(nameAt)}</span>
        <Size {...size} />
      </span>
      <span class="entry-facts entry-text" title={path}>
        {plural(edits.length, 'edit')}
        {nameAt > 0 && ` · ${path.slice(0, nameAt - 1)}`}
      </span>
    </>
  );
}

function Size({ added, removed }: { added: number; removed: number }): JSX.Element {
  return (
    <span>
      <span class="good">+{formatCount(added)}</span> <span class="bad">−{formatCount(removed)}</span>
    </span>
  );
}

function FileDetail({
  file: { path, edits, reason },
  onEdit,
}: {
  file: ListedFile;
  onEdit: (edit: number) => void;
}): JSX.Element {
  return (
    <div class="entry-detail">
      {reason === undefined ? (
        <p>
          <button title="The edited places before and after the run, side by side" onClick={() => tell('openChanges', path)}>
            Open combined diff
          </button>
        </p>
      ) : (
        <p class="muted">There is no combined diff. {reason}</p>
      )}
      {edits.slice(0, MOST_LISTED).map(({ subagentFile: file, line, thread, tool, action, ...size }, at) => (
        <p key={at}>
          <button class="link" onClick={() => onEdit(at)}>
            {tool}, line {line}
          </button>{' '}
          {action === 'delete' ? 'deletes it' : <Size {...size} />}
          {(thread > 0 || file !== undefined) && (
            <span class="muted" title={file}>
              {' '}
              by a subagent
            </span>
          )}
        </p>
      ))}
    </div>
  );
}
