// @ts-check
// Paints the treemap on a canvas, and handles its mouse and keyboard events.

class Treemap {
  canvas = /** @type {HTMLCanvasElement} */ (getElement('canvas'));
  context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
  directory = root;
  /** @type {Tile[]} */
  tiles = [];
  /**
   * The hovered or keyboard-focused tile.
   * @type {Tile | undefined}
   */
  cursor;
  /**
   * The highlighted files. If set, all other files are dimmed.
   * @type {Set<Item> | undefined}
   */
  highlighted;
  /** @type {Item | undefined} */
  selected;
  /** @type {Map<string, string>} */
  colorCache = new Map();

  /** @param {(item: Item) => void} open */
  constructor(open) {
    this.open = open;
    /** @param {MouseEvent} event */
    const findEventTile = (event) => findTileAt(this.tiles, event.offsetX, event.offsetY);
    this.canvas.addEventListener('mousemove', (event) => this.moveCursor(findEventTile(event)));
    this.canvas.addEventListener('click', (event) => this.openTile(findEventTile(event)));
    this.canvas.addEventListener('keydown', (event) => this.handleKey(event));
    this.canvas.addEventListener('focus', () => this.moveCursor(this.cursor ?? this.tiles[0]));
    for (const type of ['mouseleave', 'blur']) this.canvas.addEventListener(type, () => this.moveCursor(undefined));
    new ResizeObserver(() => this.zoomTo(this.directory)).observe(getElement('stage'));
  }

  /** @param {Item} directory */
  zoomTo(directory) {
    this.directory = directory;
    const {clientWidth: w, clientHeight: h} = getElement('stage'); // whole pixels keep the canvas sharp
    Object.assign(this.canvas.style, {width: `${w}px`, height: `${h}px`});
    this.tiles = computeLayout(directory, {x: 0, y: 0, w, h});
    this.moveCursor(this.canvas.matches(':focus-visible') ? this.tiles[0] : undefined);
    this.paint();
  }

  /** @param {Tile | undefined} tile */
  openTile(tile) {
    if (tile) this.open(tile.item);
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    const direction = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}[event.key];
    if (direction && !event.altKey) {
      const from = this.findTopLevelTile(this.cursor?.item);
      this.moveCursor(from ? findAdjacentTile(this.tiles, from, direction) : this.tiles[0]);
    } else if (event.key === 'Enter' || event.key === ' ') {
      this.openTile(this.cursor);
    } else if (event.key === 'Backspace' && this.directory.parent) {
      const left = this.directory;
      this.open(listAncestry(left.parent).findLast((above) => above.count > left.count) ?? root);
      this.moveCursor(this.findTopLevelTile(left));
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * Returns the top-level tile that contains `item`.
   * @param {Item | undefined} item
   */
  findTopLevelTile(item) {
    const around = listAncestry(item);
    return this.tiles.find((tile) => around.includes(tile.item));
  }

  /**
   * Moves the focus ring and the tooltip to `tile`, or hides them.
   * @param {Tile | undefined} tile
   */
  moveCursor(tile) {
    const focusRing = getElement('cursor'),
      tip = getElement('tip');
    this.cursor = tile;
    focusRing.hidden = !tile;
    if (!tile) return tip.replaceChildren();
    const {item, x, y, w, h} = tile;
    Object.assign(focusRing.style, {left: `${x}px`, top: `${y}px`, width: `${w}px`, height: `${h}px`});
    const adds = item.tokens ? `${item.read ? '' : 'up to '}${formatCount(item.tokens, 'token')}` : 'nothing';
    tip.replaceChildren(
      createElement('b', '', item.path),
      `${item.read ? 'A' : `${formatCount(item.count, 'file')}; a`} read adds ${adds}`,
    );
    tip.style.left = '0'; // so that it is measured at its full width
    tip.style.left = `${Math.max(0, Math.min(x, this.canvas.clientWidth - tip.offsetWidth - 1))}px`;
    tip.style.top = `${y > tip.offsetHeight + 6 ? y - tip.offsetHeight - 6 : y + Math.min(h, 40) + 6}px`;
  }

  paint() {
    const {canvas, context} = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `500 11px ${getComputedStyle(canvas).fontFamily}`;
    this.colorCache.clear();
    this.paintTiles(this.tiles);
  }

  /** @param {Tile[]} tiles */
  paintTiles(tiles) {
    for (const tile of tiles) {
      if (tile.item.read) {
        this.paintFile(tile);
      } else if (tile.hasTitle) {
        this.paintBox(tile, 'line', 1);
        this.paintBox({x: tile.x + 1, y: tile.y + 1, w: tile.w - 2, h: tile.h - 2}, 'directory', 1);
        this.paintLabel(tile, 'ink');
      }
      this.paintTiles(tile.children);
    }
  }

  /** @param {Tile} tile */
  paintFile(tile) {
    const heat = computeHeatLevel(tile.item.tokens),
      highlighted = this.highlighted?.has(tile.item) || tile.item === this.selected;
    this.paintBox(
      tile,
      highlighted ? 'accent' : this.highlighted ? 'dim' : `heat${heat}`,
      Math.min(tile.w, tile.h) > minTileSide ? 1 : 0,
    );
    if (tile.w > 44 && tile.h > titleHeight)
      this.paintLabel(tile, highlighted || (!this.highlighted && heat > maxHeatLevel / 2) ? 'card' : 'ink');
  }

  /**
   * Rounds to whole pixels, so that tile edges are not blurred.
   * @param {Box} box
   * @param {string} color
   * @param {number} gap
   */
  paintBox({x, y, w, h}, color, gap) {
    const left = Math.round(x),
      top = Math.round(y);
    this.context.fillStyle = this.resolveColor(color);
    this.context.fillRect(
      left,
      top,
      Math.max(1, Math.round(x + w) - left - gap),
      Math.max(1, Math.round(y + h) - top - gap),
    );
  }

  /** @param {Tile} tile @param {string} color */
  paintLabel({label, x, y, w}, color) {
    let text = label;
    for (
      let length = Math.min(label.length, w >> 2);
      length > 0 && this.context.measureText(text).width > w - 9;
      length--
    ) {
      text = label.slice(0, length) + '…';
    }
    this.context.fillStyle = this.resolveColor(color);
    this.context.fillText(text, x + 4, y + 13);
  }

  /**
   * Resolves a color variable of page.css for the current theme.
   * @param {string} name
   */
  resolveColor(name) {
    let value = this.colorCache.get(name);
    if (!value) {
      this.canvas.style.color = `var(--${name})`;
      this.colorCache.set(name, (value = getComputedStyle(this.canvas).color));
    }
    return value;
  }
}
