// @ts-check
// Parses the embedded JSON (see data.go) and resolves its indexes to objects.

/**
 * @typedef {{name: string, patterns?: string[], idle?: string,
 *   lines: number, characters: number, estimated_tokens: number}} Source
 * @typedef {{source: number, scope: string, why: string, depth: number}} LoadedFile
 * @typedef {{name: string, why: string, fault: boolean}} SkippedFile
 * @typedef {{arrivals: number[], omissions: [number, number][]}} StepData
 * @typedef {{label: string, percent: number, sources: number[]}} Share
 * @typedef {{names: string[], parents: number[], reads: number[]}} TreeData
 * @typedef {{name: string, sources: Source[], arrivals: LoadedFile[], omissions: SkippedFile[],
 *   launch: StepData, shares: Share[], reads: StepData[], tree: TreeData}} Data
 */

/**
 * A launch or a read.
 * @typedef {{arrivals: LoadedFile[], omissions: () => SkippedFile[], sources: Set<Source>,
 *   tokens: number, characters: number, files: Item[]}} Step
 */

/**
 * A file, which has a `read`, or a directory, whose `tokens` is the maximum over its files.
 * @typedef {{name: string, path: string, parent?: Item, children: Item[], read?: Step,
 *   count: number, tokens: number}} Item
 */

/** @type {Data} */
const data = JSON.parse(document.getElementById('data')?.textContent ?? '');

/** @type {<T>(items: T[], value: (item: T) => number) => number} */
const sumBy = (items, value) => items.reduce((total, item) => total + value(item), 0);

/** @param {StepData} step @returns {Step} */
function resolveStep(step) {
  const arrivals = step.arrivals.map((index) => data.arrivals[index]);
  const sources = arrivals.map((load) => data.sources[load.source]);
  return {
    arrivals,
    omissions: () => step.omissions.flatMap(([from, to]) => data.omissions.slice(from, to)),
    sources: new Set(sources),
    tokens: sumBy(sources, (source) => source.estimated_tokens),
    characters: sumBy(sources, (source) => source.characters),
    files: [],
  };
}

/**
 * Returns every file and directory, root first.
 * @param {TreeData} tree
 */
function buildItems({names, parents, reads: readOf}) {
  /** @type {Item[]} */
  const items = [];
  names.forEach((name, index) => {
    const parent = items[parents[index]],
      read = reads[readOf[index]];
    const path = parent ? parent.path + name + (read ? '' : '/') : '';
    items.push({name, path, parent, children: [], read, count: read ? 1 : 0, tokens: read?.tokens ?? 0});
    parent?.children.push(items[index]);
    read?.files.push(items[index]);
  });
  for (const item of items.toReversed()) {
    item.children.sort((a, b) => b.count - a.count || b.tokens - a.tokens);
    if (item.parent) {
      item.parent.count += item.count;
      item.parent.tokens = Math.max(item.parent.tokens, item.tokens);
    }
  }
  return items;
}

const launch = resolveStep(data.launch);
const reads = data.reads.map(resolveStep);
const items = buildItems(data.tree);
const root = items[0];
const allFiles = items.filter((item) => item.read);

/** @param {Source} source */
function listFilesForSource(source) {
  return launch.sources.has(source)
    ? allFiles
    : reads.filter((read) => read.sources.has(source)).flatMap((read) => read.files);
}

/**
 * Returns the path of items from the root down to `item`, inclusive.
 * @param {Item | undefined} item
 * @returns {Item[]}
 */
function listAncestry(item) {
  return item ? [...listAncestry(item.parent), item] : [];
}

/**
 * Returns the sources and files whose names contain every word of `query`.
 * @param {string} query
 */
function searchNames(query) {
  const words = query.toLowerCase().split(/\s+/);
  /** @param {string} text */
  const matches = (text) => words.every((word) => text.toLowerCase().includes(word));
  return {
    sources: data.sources.filter((source) => matches([source.name, ...(source.patterns ?? [])].join(' '))),
    files: allFiles.filter((file) => matches(file.path)).sort((a, b) => a.path.length - b.path.length),
  };
}

const maxHeatLevel = 6;

/**
 * Maps a token count to a color level, from 0 to maxHeatLevel for the largest read.
 * @param {number} tokens
 */
const computeHeatLevel = (tokens) => tokens && Math.ceil((maxHeatLevel * tokens) / root.tokens);
