// The dialog in which a board is pasted, opened or drawn.

/**
 * Returns what opens the dialog.
 * @param {HTMLDialogElement} dialog
 * @param {(file: Blob, signal: AbortSignal) => Promise<ReadBoard>} read
 * @param {(board: ReadBoard) => void} use
 */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function boardEditor(dialog, read, use) {
  const text = part(dialog, "textarea");
  const canvas = part(dialog, "canvas");
  /** The board that the text stands for. It is missing while that is unknown. @type {string[] | undefined} */
  let rows;
  let reading = new AbortController();

  /** @param {string[] | undefined} next */
  function preview(next) {
    reading.abort();
    rows = next;
    canvas.style.opacity = rows ? "" : "0.3";
    setTexts(dialog, { "#problem": "" });
    if (rows) drawBoard(canvas, rows, { lamps: [] });
  }

  /** @param {string[]} next */
  function edit(next) {
    text.value = next.join("\n");
    preview(next);
  }

  /** Whatever the reader does next drops the answer. @param {Blob} file @param {(board: ReadBoard) => void} then */
  async function ask(file, then) {
    reading.abort();
    reading = new AbortController();
    const { signal } = reading;
    try {
      const board = await read(file, signal);
      if (!signal.aborted && dialog.open) then(board);
    } catch (error) {
      const problem = `Sorry: ${/** @type {Error} */ (error).message}`;
      if (!signal.aborted) setTexts(dialog, { "#problem": problem });
    }
  }

  /** @param {ReadBoard} board */
  function finish(board) {
    dialog.close();
    use(board);
  }

  text.oninput = () => {
    preview(undefined);
    ask(new Blob([text.value]), (board) => preview(board.rows));
  };
  canvas.onclick = ({ offsetX, offsetY }) => {
    if (!rows) return;
    const [row, col] = drawBoard(canvas, rows, { lamps: [] }).cellAt(offsetX, offsetY);
    if (!rows[row]?.[col]) return;
    const next = (/** @type {string} */ cell, /** @type {number} */ index) =>
      index === col ? "#01234."[".#01234".indexOf(cell)] : cell;
    edit(rows.map((cells, index) => (index === row ? [...cells].map(next).join("") : cells)));
  };
  part(dialog, "#clear").onclick = () => {
    const side = (/** @type {string} */ id) =>
      Math.min(100, Math.max(1, part(dialog, id).valueAsNumber || 7));
    edit(Array.from({ length: side("#height") }, () => ".".repeat(side("#width"))));
  };
  part(dialog, "#use").onclick = () => ask(new Blob([text.value]), finish);
  part(dialog, "#file").onchange = () => {
    for (const file of part(dialog, "#file").files ?? []) ask(file, finish);
    part(dialog, "#file").value = "";
  };
  part(dialog, "#cancel").onclick = () => dialog.close();

  return (/** @type {string[]} */ shown) => {
    dialog.showModal();
    edit(shown);
    text.select();
  };
}
