// What the demo draws on the board. Each thing has a shape of its own, so colour is never needed.

/** @param {DemoState} state @param {HTMLElement[]} cells */
// biome-ignore lint/correctness/noUnusedVariables: stage.js calls it
function demoOverlay({ overlay, width }, cells) {
  const layer = /** @type {Element} */ (overlay.getElementById("overlay"));
  const index = (/** @type {Pos} */ [row, col]) => row * width + col;
  const board = /** @type {HTMLElement} */ (cells[0].parentElement);
  const side = cells[0].offsetWidth;

  /** Puts one of panel.html's shapes on a cell. They are drawn in a box from -10 to 10. */
  function stamp(/** @type {string} */ shape, /** @type {number} */ at, scale = 1) {
    const [x, y] = [
      board.offsetLeft + cells[at].offsetLeft + side / 2,
      board.offsetTop + cells[at].offsetTop + side / 2,
    ];
    const use = document.createElementNS("http://www.w3.org/2000/svg", "use");
    use.setAttribute("href", `#${shape}`);
    use.setAttribute("transform", `translate(${x} ${y}) scale(${(scale * side) / 20})`);
    return use;
  }

  /** Veils all but the region and the walls beside it. @param {Pos[]} region */
  function veil(region) {
    if (!region.length) return [];
    const open = new Set(region.map(index));
    const besideRegion = (/** @type {number} */ at) =>
      [at - width, at + width, at % width ? at - 1 : -1, (at + 1) % width ? at + 1 : -1].some(
        (other) => open.has(other),
      );
    return cells.flatMap((cell, at) =>
      open.has(at) || (cell.textContent?.trim() && besideRegion(at)) ? [] : [stamp("veil", at)],
    );
  }

  return {
    /** @param {Scene} scene */
    draw(scene) {
      const mark = (/** @type {string} */ shape, /** @type {Pos[]} */ places, scale = 1) =>
        places.map((pos) => stamp(shape, index(pos), scale));
      layer.replaceChildren(
        ...mark("found", scene.found),
        ...veil(scene.region),
        ...mark("region", scene.region),
        ...scene.heat.map(([pos, share]) => stamp("heat", index(pos), Math.sqrt(share))),
        ...mark("ghost", scene.ghosts),
        ...scene.broken.map(([pos, rule]) => stamp(rule, index(pos))),
        // On a large board a ring the size of a cell would be lost.
        ...mark("cause", scene.causes, Math.max(1, Math.sqrt(cells.length) / 22)),
      );
    },
  };
}
