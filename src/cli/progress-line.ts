const REDRAW_MS = 200;

/** One line on a terminal. It draws nothing for work that is done before the first redraw. */
export function progressLine(): { draw: (text: string) => void; clear: () => void } {
  let drawnAt = Date.now();
  let showing = false;
  return {
    draw(text) {
      if (Date.now() - drawnAt < REDRAW_MS || !process.stderr.isTTY) return;
      [drawnAt, showing] = [Date.now(), true];
      process.stderr.write(`\r\x1b[K${text}`);
    },
    clear() {
      if (showing) process.stderr.write('\r\x1b[K');
      showing = false;
    },
  };
}
