// Numbers as text, and text as elements. Names reach the page as text nodes only, never as markup.

// Whole digits are never rounded away. Adding 0 turns -0 into 0.
const amount = (value, digits = 3) =>
  (value + 0).toLocaleString(
    "en-US",
    Math.abs(value) >= 10 ** digits
      ? {maximumFractionDigits: 0}
      : {maximumSignificantDigits: digits},
  );
const seconds = (value, digits = 4) => `${amount(value, digits)} s`;
const percent = share => `${amount(100 * share)}%`;
const counted = (count, noun) => `${amount(count)} ${noun}${count === 1 ? "" : "s"}`;

function scaled(value, step, units, digits) {
  let power = 0;
  while (power < units.length - 1 && Math.abs(value) >= step ** (power + 1)) power++;
  return `${amount(value / step ** power, digits)} ${units[power]}`;
}
const bytes = (value, digits) =>
  scaled(value, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB"], digits);
const joules = (value, digits) => scaled(value, 1000, ["J", "kJ", "MJ", "GJ", "TJ"], digits);
const watts = value => scaled(value, 1000, ["W", "kW", "MW", "GW"]);

const sum = values => values.reduce((total, value) => total + value, 0);
const most = values => values.reduce((a, b) => Math.max(a, b), -Infinity);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (label, onclick) => element("button", {type: "button", onclick}, label);
const note = text => element("p", {className: "note"}, text);
const vanishedWork = (name, share) =>
  element(
    "p",
    {className: "failure"},
    `${name} left out ${percent(share)} of the work, merging by the paper's accounting.`,
  );

function showSection(id) {
  const section = document.getElementById(id);
  section.hidden = false;
  return section;
}

function table(headings, rows) {
  const head = element(
    "tr",
    {},
    ...headings.map((heading, column) =>
      element("th", {className: rows[0][column].className === "name" ? "name" : ""}, heading),
    ),
  );
  return element(
    "table",
    {},
    element("thead", {}, head),
    element("tbody", {}, ...rows.map(cells => element("tr", {}, ...cells))),
  );
}
