// The dialog in which a board is pasted, opened or drawn.

/** `use` gets the board as a file. It returns what opens the dialog. @param {HTMLDialogElement} dialog @param {(board: Blob) => void} use */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it
function boardEditor(dialog, use) {
  const text = part(dialog, "textarea");
  const canvas = part(dialog, "canvas");
  let rows = ["."];

  /** Shows rows on the drawing and in the text. @param {string[]} next */
  function edit(next) {
    rows = next;
    text.value = rows.join("\n");
    return drawBoard(canvas, rows, { lamps: [] });
  }
  part(dialog, "#clear").onclick = () => {
    const side = (/** @type {string} */ id) =>
      Math.min(100, Math.max(1, part(dialog, id).valueAsNumber || 7));
    edit(Array.from({ length: side("#height") }, () => ".".repeat(side("#width"))));
  };
  canvas.onclick = ({ clientX, clientY }) => {
    const where = edit(rows);
    const [x, y] = where([0, 0]);
    const side = where([0, 1])[0] - x;
    const [row, col] = [clientY - y, clientX - x].map((far) => Math.round(far / side));
    const next = (/** @type {string} */ cell, /** @type {number} */ index) =>
      index === col ? "#01234."[".#01234".indexOf(cell)] : cell;
    edit(rows.map((cells, index) => (index === row ? [...cells].map(next).join("") : cells)));
  };
  part(dialog, "#use").onclick = () => use(new Blob([text.value]));
  part(dialog, "#file").onchange = () => {
    for (const file of part(dialog, "#file").files ?? []) use(file);
    part(dialog, "#file").value = "";
  };
  part(dialog, "#cancel").onclick = () => dialog.close();

  return (/** @type {string[]} */ shown) => {
    part(dialog, "#problem").textContent = "";
    dialog.showModal();
    edit(shown);
    text.select();
  };
}
