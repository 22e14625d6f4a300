// @ts-check
// Squarified treemap layout, in which every file has about the same area.

/**
 * @typedef {{x: number, y: number, w: number, h: number}} Box
 * @typedef {Box & {item: Item, label: string, hasTitle: boolean, children: Tile[]}} Tile
 */

const titleHeight = 17;
/** The side length in pixels below which a tile has no border and cannot be clicked. */
const minTileSide = 6;

/**
 * Returns the tiles of the children of `directory`.
 * @param {Item} directory
 * @param {Box} box
 * @returns {Tile[]}
 */
function computeLayout(directory, box) {
  return squarify(
    directory.children.map((child) => child.count),
    box,
  ).map((bounds, index) => {
    let item = directory.children[index];
    while (item.children.length === 1 && !item.children[0].read) item = item.children[0];
    const hasTitle = !item.read && bounds.w > 46 && bounds.h > 2.6 * titleHeight;
    const edge = hasTitle ? 3 : Math.min(bounds.w, bounds.h) > 1.5 * minTileSide ? 0.5 : 0,
      top = hasTitle ? titleHeight : edge;
    const inner = {x: bounds.x + edge, y: bounds.y + top, w: bounds.w - 2 * edge, h: bounds.h - top - edge};
    return {
      ...bounds,
      item,
      label: item.path.slice(directory.path.length),
      hasTitle,
      children: computeLayout(item, inner),
    };
  });
}

/**
 * Fills a box with strips along its shorter side.
 * @param {number[]} weights largest first
 * @param {Box} box
 */
function squarify(weights, {x, y, w, h}) {
  /** @type {Box[]} */
  const boxes = [];
  const scale = (w * h) / sumBy(weights, (weight) => weight);
  while (boxes.length < weights.length) {
    const start = boxes.length,
      side = Math.min(w, h),
      isVertical = w >= h;
    let end = start,
      area = 0,
      worst = Infinity;
    for (; end < weights.length; end++) {
      const grown = area + weights[end] * scale,
        square = (grown / side) ** 2;
      const ratio = Math.max((weights[start] * scale) / square, square / (weights[end] * scale));
      if (ratio > worst) break;
      [area, worst] = [grown, ratio];
    }
    const depth = area / side;
    for (let index = start, offset = 0; index < end; index++) {
      const length = (weights[index] * scale) / depth;
      boxes.push(isVertical ? {x, y: y + offset, w: depth, h: length} : {x: x + offset, y, w: length, h: depth});
      offset += length;
    }
    [x, y, w, h] = isVertical ? [x + depth, y, w - depth, h] : [x, y + depth, w, h - depth];
  }
  return boxes;
}

/**
 * Returns the innermost clickable tile at (x, y).
 * @param {Tile[]} tiles
 * @param {number} x
 * @param {number} y
 * @returns {Tile | undefined}
 */
function findTileAt(tiles, x, y) {
  const tile = tiles.find((each) => x >= each.x && x < each.x + each.w && y >= each.y && y < each.y + each.h);
  const inner = tile && findTileAt(tile.children, x, y);
  return inner && Math.min(inner.w, inner.h) > minTileSide ? inner : tile;
}

/**
 * Returns the nearest tile in a direction.
 * @param {Tile[]} tiles
 * @param {Tile} from
 * @param {number[]} direction
 */
function findAdjacentTile(tiles, from, [dx, dy]) {
  let nearest = from,
    minDistance = Infinity;
  for (const tile of tiles) {
    const x = tile.x + tile.w / 2 - from.x - from.w / 2,
      y = tile.y + tile.h / 2 - from.y - from.h / 2;
    const ahead = x * dx + y * dy - (dx ? tile.w + from.w : tile.h + from.h) / 2;
    const distance = 4 * ahead + Math.abs(dx ? y : x);
    if (tile !== from && ahead > -0.01 && distance < minDistance) [nearest, minDistance] = [tile, distance];
  }
  return nearest;
}
