// @ts-check
// DOM helpers. Strings become text nodes, never markup.

/** @typedef {Node | string} Content */

/** @param {string} id */
const getElement = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} className @param {Content[]} content */
function createElement(tag, className, ...content) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...content);
  return element;
}

/** @param {string} className @param {() => void} action @param {Content[]} content */
function createButton(className, action, ...content) {
  const element = createElement('button', className, ...content);
  element.addEventListener('click', action);
  return element;
}

/**
 * Sets a CSS custom property that page.css uses, and returns `element`.
 * @param {HTMLElement} element
 * @param {string} name
 * @param {string | number} value
 */
function setStyleProperty(element, name, value) {
  element.style.setProperty(name, String(value));
  return element;
}

/** @param {number} n */
const formatNumber = (n) => n.toLocaleString('en-US');
/** @param {number} n @param {string} noun */
const formatCount = (n, noun) => `${formatNumber(n)} ${noun}${n === 1 ? '' : 's'}`;
/** @param {string} path */
const getBaseName = (path) => path.slice(path.lastIndexOf('/') + 1);
/** @param {string} text */
const renderFaint = (text) => createElement('span', 'faint', text);
/** @param {string} text */
const renderNote = (text) => createElement('p', 'note', text);
/** @param {string} title */
const renderHeading = (title, remark = '') =>
  createElement('h3', '', createElement('span', '', title), renderFaint(remark));
/** @param {string} color */
const renderSwatch = (color) => setStyleProperty(createElement('i', 'swatch'), '--fill', `var(--${color})`);

/**
 * If the label overflows, the start of the directory is truncated.
 * @param {string} path
 */
function renderPath(path) {
  const label = createElement(
    'span',
    'path',
    createElement('span', 'faint', createElement('bdi', '', path.slice(0, path.lastIndexOf('/') + 1))),
    createElement('b', '', getBaseName(path)),
  );
  label.title = path;
  return label;
}

/** @param {string} path @param {string} figure @param {() => void} action @param {Content[]} more */
const renderRow = (path, figure, action, ...more) =>
  createButton('row', action, renderPath(path), createElement('span', 'number', figure), ...more);

/**
 * Replaces a container's content, and makes its buttons a single tab stop.
 * @param {HTMLElement} container
 * @param {Content[]} content
 */
function replaceContent(container, content) {
  const hadFocus = container.contains(document.activeElement);
  container.replaceChildren(...content);
  container.scrollTop = 0;
  container.tabIndex = -1;
  container.querySelectorAll('button').forEach((each, index) => {
    each.tabIndex = index ? -1 : 0;
  });
  if (hadFocus) container.focus({preventScroll: true});
}

/**
 * Makes the arrow keys, Home and End move the focus among the buttons of `container`.
 * @param {HTMLElement} container
 */
function enableArrowKeys(container) {
  container.addEventListener('keydown', (event) => {
    const all = [...container.querySelectorAll('button')];
    const at = all.findIndex((each) => each === event.target);
    const next =
      all[
        {ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1, Home: 0, End: all.length - 1}[
          event.key
        ] ?? -1
      ];
    if (!next || event.altKey) return;
    event.preventDefault();
    for (const each of all) each.tabIndex = each === next ? 0 : -1;
    next.focus();
  });
}
