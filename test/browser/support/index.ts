// What a browser test imports. A script outside mocha imports ./workbench instead.
export { accessibilityProblems } from './accessibility';
export { editor } from './editor';
export { eventually } from './eventually';
export { checkLayout, layoutProblems, type Scenes } from './layout';
export { itOutlivesReload } from './reload';
export { THEME_KINDS } from './workbench';
