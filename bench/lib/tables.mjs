// Results as plain data, and that data as Markdown.

const SUMMARIES = {
  'Geometric mean': (values) => Math.exp(values.reduce((sum, x) => sum + Math.log(x), 0) / values.length),
  Worst: (values) => Math.max(...values),
};

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b), middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** A column that shows `figure` of the result at `index` in each row of a `grid`. */
export const column = (name, index, figure, style) => ({ name, index, figure, digits: 2, summaries: [], ...style });

export const ratio = (name, index, figure, style) =>
  column(name, index, figure, { digits: 3, summaries: Object.keys(SUMMARIES), ...style });

/** A value is null where its run failed. */
export const table = (title, items, rows, columns) => ({
  title,
  names: items.map(({ name }) => name),
  columns: columns.map(({ index, figure, ...style }) =>
    ({ ...style, values: rows.map((row) => (row[index] === undefined ? null : figure(row[index]))) })),
});

function cells({ name, values, digits, summaries }, summaryNames) {
  const format = (value) => value?.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });
  const summary = (kind) => (values.includes(null) ? 'failed' : format(SUMMARIES[kind](values)));
  return [
    name,
    ...values.map((value) => format(value) ?? 'failed'),
    ...summaryNames.map((kind) => (summaries.includes(kind) ? summary(kind) : '')),
  ];
}

export function markdown({ title, names, columns }) {
  const summaryNames = Object.keys(SUMMARIES).filter((kind) => columns.some(({ summaries }) => summaries.includes(kind)));
  const labels = ['', ...names, ...summaryNames.map((kind) => `**${kind}**`)];
  const padded = [labels, ...columns.map((each) => cells(each, summaryNames))].map((texts, i) => {
    const width = Math.max(...texts.map((text) => text.length));
    return texts.toSpliced(1, 0, i ? ':'.padStart(width, '-') : '-'.repeat(width))
      .map((text) => (i ? text.padStart(width) : text.padEnd(width)));
  });
  const lines = padded[0].map((_, row) => `| ${padded.map((texts) => texts[row]).join(' | ')} |`);
  return `### ${title}\n\n${lines.join('\n')}\n`;
}
