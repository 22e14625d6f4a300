// @ts-check
// Renders the launch summary, the list of instruction files, the breadcrumbs and the legend.

/**
 * The instruction file that each button opens.
 * @type {Map<HTMLElement, Source>}
 */
const sourceButtons = new Map();

/** @param {Source[]} sources */
const sortByTokens = (sources) => sources.toSorted((a, b) => b.estimated_tokens - a.estimated_tokens);

/** @param {Source} source */
function selectColor(source) {
  const index = data.shares.findIndex((share) => share.sources.some((each) => data.sources[each] === source));
  return index < 0 ? 'var(--faint)' : `var(--share${index})`;
}

function showLaunch() {
  getElement('headline').append(
    ...(launch.sources.size
      ? [
          'Every launch loads ',
          createElement('b', '', formatCount(launch.characters, 'character')),
          ' ',
          renderFaint(
            `about ${formatCount(launch.tokens, 'token')}, in ${formatCount(launch.arrivals.length, 'file')}`,
          ),
        ]
      : ['No instructions are loaded at launch']),
  );
  replaceContent(
    getElement('bar'),
    sortByTokens([...launch.sources]).map((source) => {
      const size = createElement(
        'span',
        '',
        formatNumber(source.estimated_tokens),
        createElement('span', 'unit', ' tokens'),
      );
      const segment = createButton(
        '',
        () => openSource(source),
        createElement('b', '', getBaseName(source.name)),
        size,
      );
      segment.title = segment.ariaLabel = `${source.name}: ${formatCount(source.estimated_tokens, 'token')}`;
      segment.style.flexGrow = String(source.estimated_tokens);
      sourceButtons.set(segment, source);
      return setStyleProperty(segment, '--fill', selectColor(source));
    }),
  );
  getElement('shares').append(
    ...data.shares.map((share, index) =>
      createElement(
        'span',
        '',
        renderSwatch(`share${index}`),
        createElement('b', '', `${share.percent || '<1'}%`),
        ` from ${share.label}`,
      ),
    ),
  );
}

function showSources() {
  const maxTokens = sortByTokens(data.sources)[0]?.estimated_tokens;
  /** @param {Source} source */
  const renderSourceRow = (source) => {
    const element = renderRow(source.name, source.idle ? '' : formatNumber(source.estimated_tokens), () =>
      openSource(source),
    );
    if (source.idle) {
      element.append(createElement('small', 'problem', source.idle));
    } else {
      if (!launch.sources.has(source))
        element.append(createElement('small', 'faint', formatCount(listFilesForSource(source).length, 'file')));
      element.append(
        setStyleProperty(createElement('i', 'meter'), '--part', `${(100 * source.estimated_tokens) / maxTokens}%`),
      );
    }
    sourceButtons.set(element, source);
    return setStyleProperty(element, '--fill', selectColor(source));
  };
  /** @param {string} title @param {string} unit @param {Source[]} sources */
  const renderGroup = (title, unit, sources) =>
    sources.length ? [renderHeading(title, unit), ...sortByTokens(sources).map(renderSourceRow)] : [];
  replaceContent(
    getElement('sources'),
    data.sources.length
      ? [
          ...renderGroup('Loaded at launch', 'tokens (est.)', [...launch.sources]),
          ...renderGroup(
            'Unused rules',
            '',
            data.sources.filter((source) => source.idle),
          ),
          ...renderGroup(
            'Loaded on read',
            'tokens (est.)',
            data.sources.filter((source) => !source.idle && !launch.sources.has(source)),
          ),
        ]
      : [renderHeading('No instruction files')],
  );
}

/** @param {Source | undefined} selected */
function markSelectedSource(selected) {
  for (const [element, source] of sourceButtons) element.ariaCurrent = String(source === selected);
}

/** @param {Item} directory */
function showBreadcrumbs(directory) {
  const crumbs = listAncestry(directory).flatMap((each) => [
    createButton('', () => openItem(each), each.name),
    renderFaint(' / '),
  ]);
  replaceContent(getElement('crumbs'), [...crumbs, renderFaint(formatCount(directory.count, 'file'))]);
}

/** @param {string} [highlighted] the label of the highlighted files */
function showLegend(highlighted) {
  const plain = createElement('span', '', renderSwatch('heat0'), `Launch only: ${formatCount(launch.tokens, 'token')}`);
  const ramp = Array.from({length: maxHeatLevel}, (_, index) => renderSwatch(`heat${index + 1}`));
  const scale = root.tokens
    ? createElement('span', 'ramp', 'A read adds 1 ', ...ramp, ` ${formatCount(root.tokens, 'token')}`)
    : renderFaint('No file adds instructions.');
  getElement('legend').replaceChildren(
    ...(highlighted
      ? [
          createElement('span', '', renderSwatch('accent'), highlighted),
          createElement('span', '', renderSwatch('dim'), 'Other files'),
        ]
      : [plain, scale]),
  );
}
