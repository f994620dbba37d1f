// The dialog in which the reader pastes a board, opens a file with one, or draws one by clicking.
//
// The dialog has a text box and a preview. The server parses the text, because it knows all the
// formats. A parsed board is a list of rows, in which "." is a white cell, "#" is a wall, and a
// digit is a clue.

/**
 * Sets up the dialog, and returns a function that opens it with a given board.
 * @param {HTMLDialogElement} dialog
 * @param {(file: Blob, signal: AbortSignal) => Promise<ReadBoard>} parse asks the server to parse a board
 * @param {(board: ReadBoard) => void} use receives the board that the reader has confirmed
 */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function boardEditor(dialog, parse, use) {
  /** A click changes a cell to the next of these symbols. */
  const CELL_CYCLE = ".#01234";
  const DEFAULT_SIDE = 7;
  const MAX_SIDE = 100;
  const textBox = findElement(dialog, "textarea");
  const canvas = findElement(dialog, "canvas");
  /**
   * The board in the text box. It is undefined until the server has parsed that text.
   * @type {string[] | undefined}
   */
  let rows;
  let pendingRequest = new AbortController();

  /**
   * Shows a board in the preview. With no board, the old preview is dimmed.
   * @param {string[] | undefined} newRows
   */
  function preview(newRows) {
    pendingRequest.abort();
    rows = newRows;
    canvas.style.opacity = rows ? "" : "0.3";
    setTexts(dialog, { "#problem": "" });
    if (rows) drawBoard(canvas, rows, { lamps: [] });
  }

  /**
   * Puts a board into both the text box and the preview.
   * @param {string[]} newRows
   */
  function setBoard(newRows) {
    textBox.value = newRows.join("\n");
    preview(newRows);
  }

  /**
   * Has the server parse a board, and passes that to `onParsed`, or shows the error. The response
   * is ignored if the reader has edited the board or closed the dialog in the meantime.
   * @param {Blob} file
   * @param {(board: ReadBoard) => void} onParsed
   */
  async function requestParse(file, onParsed) {
    pendingRequest.abort();
    pendingRequest = new AbortController();
    const { signal } = pendingRequest;
    try {
      const board = await parse(file, signal);
      if (!signal.aborted && dialog.open) onParsed(board);
    } catch (error) {
      const problem = `Sorry: ${/** @type {Error} */ (error).message}`;
      if (!signal.aborted) setTexts(dialog, { "#problem": problem });
    }
  }

  /** @param {ReadBoard} board */
  function closeAndUse(board) {
    dialog.close();
    use(board);
  }

  /**
   * Changes the clicked cell of the preview to its next symbol.
   * @param {MouseEvent} click
   */
  function cycleCell({ offsetX, offsetY }) {
    if (!rows) return;
    const grid = drawBoard(canvas, rows, { lamps: [] });
    const [row, col] = grid.cellAt(offsetX, offsetY);
    const symbol = rows[row]?.[col];
    if (!symbol) return;
    const cells = [...rows[row]];
    cells[col] = CELL_CYCLE[(CELL_CYCLE.indexOf(symbol) + 1) % CELL_CYCLE.length];
    setBoard(rows.with(row, cells.join("")));
  }

  /**
   * Returns the width or height that is typed into a field, within its limits.
   * @param {string} selector
   */
  const sideFrom = (selector) =>
    clampBetween(findElement(dialog, selector).valueAsNumber || DEFAULT_SIDE, 1, MAX_SIDE);

  textBox.oninput = () => {
    preview(undefined);
    requestParse(new Blob([textBox.value]), (board) => preview(board.rows));
  };
  canvas.onclick = cycleCell;
  findElement(dialog, "#clear").onclick = () => {
    const emptyRow = ".".repeat(sideFrom("#width"));
    setBoard(Array.from({ length: sideFrom("#height") }, () => emptyRow));
  };
  findElement(dialog, "#use").onclick = () => requestParse(new Blob([textBox.value]), closeAndUse);
  const fileInput = findElement(dialog, "#file");
  fileInput.onchange = () => {
    for (const file of fileInput.files ?? []) requestParse(file, closeAndUse);
    // Clearing the input lets the reader choose the same file again.
    fileInput.value = "";
  };
  findElement(dialog, "#cancel").onclick = () => dialog.close();

  return (/** @type {string[]} */ initialRows) => {
    dialog.showModal();
    setBoard(initialRows);
    textBox.select();
  };
}
