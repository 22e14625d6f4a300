// @ts-check
// Renders the details panel for a directory, a file, an instruction file or a search.

/** The maximum number of files in a list. The treemap shows all files. */
const maxListedFiles = 100;

/** @param {Item[]} files */
function renderFileRows(files) {
  const rows = files
    .slice(0, maxListedFiles)
    .map((file) => renderRow(file.path, `+${formatNumber(file.tokens)}`, () => revealFile(file)));
  return files.length > maxListedFiles
    ? [...rows, renderNote(`and ${formatNumber(files.length - maxListedFiles)} more`)]
    : rows;
}

/** @param {Source} source */
const formatSize = (source) => `${formatCount(source.lines, 'line')} · ${formatCount(source.characters, 'character')}`;

/** @param {LoadedFile} load */
function renderLoadedRow({source: index, scope, why, depth}) {
  const source = data.sources[index];
  const reason = why ? [createElement('small', '', why)] : [];
  const element = renderRow(
    source.name,
    formatNumber(source.estimated_tokens),
    () => openSource(source),
    ...reason,
    createElement('small', 'faint', `${scope} · ${formatSize(source)}`),
  );
  return setStyleProperty(element, '--depth', depth);
}

/**
 * Replaces the end of a long list with a button that expands it.
 * @param {HTMLElement[]} rows
 * @param {number} visibleCount
 */
function collapseRows(rows, visibleCount) {
  const rest = rows.slice(visibleCount);
  if (rest.length < 2) return rows;
  const more = createButton(
    'row more',
    () => {
      more.replaceWith(...rest);
      rest.forEach((each, index) => {
        each.tabIndex = index ? -1 : 0;
      });
      rest[0].focus();
    },
    `Show ${formatNumber(rest.length)} more`,
  );
  return [...rows.slice(0, visibleCount), more];
}

/** @param {string} title @param {Step} step @param {number} visibleCount */
function renderStep(title, step, visibleCount) {
  return [
    renderHeading(title, formatCount(step.tokens, 'token')),
    ...(step.arrivals.length
      ? collapseRows(step.arrivals.map(renderLoadedRow), visibleCount)
      : [renderNote('nothing')]),
  ];
}

/** @param {SkippedFile[]} omissions */
function renderSkippedRows(omissions) {
  const rows = omissions.map(({name, why, fault}) =>
    createElement(
      'div',
      'row',
      renderPath(name),
      createElement('small', fault ? 'problem' : 'faint', fault ? `! ${why}` : why),
    ),
  );
  return rows.length ? [renderHeading('Not loaded'), ...rows] : [];
}

/** @param {Item} file @param {Step} read */
function renderFileDetails(file, read) {
  return [
    createElement('h2', '', renderPath(file.path)),
    createElement(
      'p',
      'total',
      createElement('b', '', formatCount(launch.tokens + read.tokens, 'token')),
      ` · ${formatCount(launch.characters + read.characters, 'character')}`,
    ),
    renderNote(`${formatNumber(launch.tokens)} at launch, ${formatNumber(read.tokens)} more on read`),
    ...renderStep('At launch', launch, 3),
    ...renderStep('With this file', read, maxListedFiles),
    ...renderSkippedRows(read.omissions()),
  ];
}

/**
 * Lists one file for each distinct token count.
 * @param {Item} directory
 */
function renderDirectoryDetails(directory) {
  const inside = allFiles.filter((file) => file.tokens && file.path.startsWith(directory.path));
  const groups = [...Map.groupBy(inside, (file) => file.tokens).values()].sort((a, b) => b[0].tokens - a[0].tokens);
  const rows = groups
    .slice(0, maxListedFiles)
    .map(([file, ...others]) =>
      renderRow(
        file.path,
        `+${formatNumber(file.tokens)}`,
        () => revealFile(file),
        ...(others.length
          ? [createElement('small', 'faint', `and ${formatCount(others.length, 'other file')} with this token count`)]
          : []),
      ),
    );
  return [
    createElement('h2', '', directory.path || data.name),
    renderNote(
      inside.length
        ? `Reading adds instructions for ${formatNumber(inside.length)} of ${formatCount(directory.count, 'file')}.`
        : 'No file here adds instructions when it is read.',
    ),
    renderNote('Select a file to see what is loaded with it, or a rule to highlight its files.'),
    ...(rows.length ? [renderHeading('Largest reads', 'tokens (est.)'), ...rows] : []),
    ...(directory === root ? renderSkippedRows(launch.omissions()) : []),
  ];
}

/** @param {Source} source @param {Item[]} files */
function renderSourceDetails(source, files) {
  const title = createElement('h2', '', renderPath(source.name));
  const patterns = source.patterns
    ? [renderHeading('Patterns'), ...source.patterns.map((pattern) => createElement('code', '', pattern))]
    : [];
  if (source.idle) return [title, createElement('p', 'total problem', `Unused rule: ${source.idle}`), ...patterns];
  const size = [
    createElement('p', 'total', createElement('b', '', formatCount(source.estimated_tokens, 'token'))),
    renderNote(formatSize(source)),
  ];
  const load = launch.arrivals.find((each) => data.sources[each.source] === source);
  if (load) {
    const part = ((100 * source.estimated_tokens) / launch.tokens).toFixed(1);
    return [
      title,
      ...size,
      renderHeading('Loaded at launch', `${part}% of the launch`),
      renderNote([load.scope, load.why].filter(Boolean).join(' · ')),
      renderNote(`It applies to all ${formatCount(files.length, 'file')}.`),
    ];
  }
  return [
    title,
    ...size,
    ...patterns,
    renderHeading(`Applies to ${formatCount(files.length, 'file')}`, 'tokens (est.)'),
    ...renderFileRows(files),
  ];
}

/** @param {{sources: Source[], files: Item[]}} found */
function renderSearchResults({sources, files}) {
  const sourceRows = sources
    .slice(0, maxListedFiles)
    .map((source) => renderRow(source.name, formatNumber(source.estimated_tokens), () => openSource(source)));
  return [
    createElement('h2', '', sources.length + files.length ? 'Search' : 'No results'),
    ...(sources.length
      ? [renderHeading(formatCount(sources.length, 'instruction file'), 'tokens (est.)'), ...sourceRows]
      : []),
    ...(files.length
      ? [renderHeading(formatCount(files.length, 'file'), 'tokens (est.)'), ...renderFileRows(files)]
      : []),
  ];
}
