// Where agents keep their logs. Paths are joined with "/", which all three systems take.

export interface Machine {
  /** As Node names it. */
  platform: string;
  home: string;
  env: Record<string, string | undefined>;
  /** The "User" folders of editors that are not in their usual place, such as the one that is running. */
  editorFolders?: readonly string[];
}

export interface Storage {
  /** They need not exist. */
  folders(machine: Machine): string[];
  /** Single files that the user's environment names, wherever they are. */
  files?(machine: Machine): string[];
  /** Globs from one of the folders. */
  sessions: readonly string[];
  /** Subagents' files, which are no sessions even where they match `sessions` too. */
  subagents?: readonly string[];
}

const EDITORS = ['Code', 'Code - Insiders', 'VSCodium', 'Cursor', 'Windsurf'];
const REMOTE_EDITORS = ['.vscode-server/data', '.vscode-server-insiders/data', '.cursor-server/data', '.local/share/code-server'];

/** The folder that an environment variable names, or else `usual`. Either may start with "~". */
export function folderFrom({ home, env }: Machine, variable: string, usual: string): string {
  return (env[variable] || usual).replace(/^~(?=$|[\\/])/, () => home);
}

/** The "User" folders of VS Code and of the editors that are built on it. */
export function editorFoldersOf(machine: Machine): string[] {
  const settings = settingsFolderOf(machine);
  const usual = [...EDITORS.map((name) => `${settings}/${name}`), ...REMOTE_EDITORS.map((path) => `${machine.home}/${path}`)];
  return [...new Set([...(machine.editorFolders ?? []), ...usual.map((folder) => `${folder}/User`)])];
}

function settingsFolderOf(machine: Machine): string {
  if (machine.platform === 'darwin') return `${machine.home}/Library/Application Support`;
  return machine.platform === 'win32'
    ? folderFrom(machine, 'APPDATA', '~/AppData/Roaming')
    : folderFrom(machine, 'XDG_CONFIG_HOME', '~/.config');
}
