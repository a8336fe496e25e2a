// What makes the editor cheaper for the tests. Pictures and benchmarks do without, since users do.

/** The editor's own work that no test looks at. None of it changes the room that a page has. */
export const FRUGAL_SETTINGS = {
  'git.enabled': false,
  'npm.autoDetect': 'off',
  'remote.autoForwardPorts': false,
  // Else the list of all processes is still read every few seconds.
  'remote.autoForwardPortsSource': 'output',
  'workbench.localHistory.enabled': false,
  'explorer.autoReveal': false,
  'explorer.decorations.badges': false,
  'explorer.decorations.colors': false,
  'files.exclude': { made: true },
  // Their language servers would start.
  'files.associations': { '*.ts': 'plaintext', 'README.md': 'plaintext' },
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'editor.folding': false,
  'editor.colorDecorators': false,
  'editor.occurrencesHighlight': 'off',
  'editor.lightbulb.enabled': 'off',
  'editor.bracketPairColorization.enabled': false,
};

/** A page lives for seconds, so optimising its code or collecting its garbage early costs more than it saves. */
const V8_FLAGS = [
  '--invocation-count-for-maglev=10000',
  '--invocation-count-for-turbofan=100000',
  '--no-flush-bytecode',
  '--min-semi-space-size=32',
  '--initial-old-space-size=500',
];
export const FRUGAL_BROWSER = { args: [`--js-flags=${V8_FLAGS.join(' ')}`] };

/** Without a graphics card, the workbench's progress bars keep a core busy. Webviews are left as they are. */
export function stopAnimations(): void {
  if (window !== top) return;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('.progress-bit, .codicon, .codicon::before { animation: none !important }');
  document.adoptedStyleSheets = [sheet];
}
