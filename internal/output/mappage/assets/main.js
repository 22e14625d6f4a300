// @ts-check
// Entry point: handles selection, search, the theme and page-wide keyboard shortcuts.

const searchBox = /** @type {HTMLInputElement} */ (getElement('search'));
const treemap = new Treemap(openItem);

/**
 * Shows a selection in the details panel, the treemap and the lists.
 * @param {Content[]} details
 * @param {{file?: Item, source?: Source, highlighted?: Item[], legend?: string}} [selection]
 */
function showSelection(details, {file, source, highlighted, legend} = {}) {
  replaceContent(getElement('details'), details);
  markSelectedSource(source);
  showLegend(legend);
  treemap.selected = file;
  treemap.highlighted = highlighted && new Set(highlighted);
  treemap.paint();
}

/** @param {Item} directory */
function zoomTo(directory) {
  if (directory === treemap.directory) return;
  showBreadcrumbs(directory);
  treemap.zoomTo(directory);
}

/**
 * Shows the details of a file, or zooms to a directory and keeps the highlights.
 * @param {Item} item
 */
function openItem(item) {
  if (item.read) return showSelection(renderFileDetails(item, item.read), {file: item});
  zoomTo(item);
  if (!treemap.highlighted) showSelection(renderDirectoryDetails(item));
}

/** @param {Item} file */
function revealFile(file) {
  zoomTo(file.parent ?? root);
  openItem(file);
}

/** @param {Source} source */
function openSource(source) {
  const files = listFilesForSource(source);
  zoomTo(root);
  showSelection(renderSourceDetails(source, files), {
    source,
    highlighted: files,
    legend: `${getBaseName(source.name)} applies to ${formatCount(files.length, 'file')}`,
  });
  getElement('map').scrollIntoView({block: 'nearest'});
}

function clearSelection() {
  searchBox.value = '';
  showSelection(renderDirectoryDetails(treemap.directory));
}

searchBox.addEventListener('input', () => {
  if (!searchBox.value) return clearSelection();
  const found = searchNames(searchBox.value);
  zoomTo(root);
  showSelection(renderSearchResults(found), {
    highlighted: found.files,
    legend: `${formatCount(found.files.length, 'file')} found`,
  });
});

searchBox.addEventListener('keydown', (event) => {
  if (event.isComposing || (event.key !== 'Enter' && event.key !== 'ArrowDown')) return;
  event.preventDefault();
  const first = getElement('details').querySelector('button');
  first?.focus();
  if (event.key === 'Enter') first?.click();
});

document.addEventListener('keydown', (event) => {
  if (event.key === '/' && event.target !== searchBox) {
    event.preventDefault();
    searchBox.focus();
    searchBox.select();
  } else if (event.key === 'Escape') {
    if (!treemap.highlighted && !treemap.selected) zoomTo(root);
    clearSelection();
  }
});

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

function getOppositeTheme() {
  const theme = document.documentElement.dataset.theme ?? (systemIsDark.matches ? 'dark' : 'light');
  return theme === 'dark' ? 'light' : 'dark';
}

function showTheme() {
  getElement('theme').textContent = getOppositeTheme() === 'dark' ? 'Dark theme' : 'Light theme';
  treemap.paint();
}

systemIsDark.addEventListener('change', showTheme);
getElement('theme').addEventListener('click', () => {
  document.documentElement.dataset.theme = getOppositeTheme();
  showTheme();
});

document.title = `${data.name} · ccfg map`;
getElement('name').textContent = data.name;
for (const id of ['bar', 'sources', 'crumbs', 'details']) enableArrowKeys(getElement(id));
showLaunch();
showSources();
showBreadcrumbs(root);
showTheme();
clearSelection();
