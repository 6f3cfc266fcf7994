// The report of a sweep. A division is a list of cells, each the runs that share some factors' levels.

const data = JSON.parse(document.getElementById("data").textContent);
const {sweep, ranking} = data;
const RDI = 0,
  RESPONSE = Math.max(data.figures.indexOf(sweep.figures[sweep.rdi.figure]), RDI);
let shown = RESPONSE;

// A figure's name ends in its unit.
function formatOf(figure) {
  const unit = data.figures[figure].split("_").pop();
  const formats = new Map([
    ["s", seconds],
    ["bytes", bytes],
    ["j", joules],
    ["ratio", (share, digits) => `${amount(100 * share, digits)}%`],
  ]);
  return formats.get(unit) ?? amount;
}

function meanText(cell, figure) {
  const [mean, interval] = cell.figures[figure],
    format = formatOf(figure);
  if (mean === null) return "–";
  return format(mean, 4) + (interval > 1e-9 ? ` ± ${format(interval, 2)}` : "");
}

const factorOf = (division, i) => sweep.factors[division.factors[i]];
const levelName = (division, cell, i) => factorOf(division, i).levels[cell.levels[i]] ?? "–";
const isDrawn = cell => cell.figures[shown][0] !== null && !cell.levels.includes(-1);
const describeCell = (division, cell) => [
  cell.levels.map((_, i) => levelName(division, cell, i)).join(", "),
  meanText(cell, shown),
  counted(cell.runs, "run"),
];

const rankedName = cell =>
  cell.levels
    .map((_, i) => levelName(ranking, cell, i))
    .filter((_, i) => cell.levels[i] >= 0)
    .join(" / ");

function describeWinner() {
  const [first, second] = ranking.cells.map(rankedName);
  const [lead, interval] = ranking.lead ?? [null];
  if (lead === null) return [`${amount(data.runs - data.failed)} of ${counted(data.runs, "run")} finished`, ""];
  if (Math.abs(lead) < 1e-9) return [`${first} and ${second} tie for the lowest RDI`, ""];
  const gap = `Seed by seed, it leads ${second} by ${amount(lead)} points`;
  const claim = `${first} has the lowest RDI`;
  if (interval === null) return [claim, `${gap}. One seed gives no interval.`];
  return lead > interval
    ? [claim, `${gap}, beyond the 95% interval of ±${amount(interval)}.`]
    : [
        `No clear winner: ${claim}`,
        `${gap}, within the 95% interval of ±${amount(interval)}, so it may be chance.`,
      ];
}

function showRanking() {
  const figures = [...new Set([RDI, RESPONSE, shown])];
  const rows = ranking.cells.map(cell => [
    ...cell.levels.map((_, i) => element("td", {className: "name"}, levelName(ranking, cell, i))),
    element("td", {}, amount(cell.runs)),
    ...figures.map(figure => element("td", {}, meanText(cell, figure))),
  ]);
  const headings = [
    ...ranking.factors.map((_, i) => factorOf(ranking, i).name),
    "Runs",
    ...figures.map(figure => data.figures[figure]),
  ];
  if (rows.length) document.getElementById("ranking").replaceChildren(table(headings, rows));
}

function showAnswer() {
  const header = document.getElementById("answer"),
    [headline, margin] = describeWinner();
  document.title = `${headline} · slotsim`;
  header.querySelector("h1").textContent = headline;
  document.getElementById("margin").textContent = margin;
  document.getElementById("setting").textContent = [
    "slotsim",
    sweep.experiment,
    counted(data.runs, "run"),
    counted(sweep.seeds, "seed"),
  ].join(" · ");
  const group = sweep.rdi.by.length ? `runs that share ${sweep.rdi.by.join(", ")}` : "all runs";
  const notes = [
    `RDI is 0 for the ${sweep.rdi.best === "max" ? "greatest" : "least"} ${sweep.rdi.figure}` +
      ` and 100 for the worst, among ${group}.`,
    sweep.seeds > 1 ? "± is a 95% interval over the seeds." : "",
    ranking.count > ranking.cells.length
      ? `These are the best ${ranking.cells.length} of ${amount(ranking.count)}.`
      : "",
  ];
  header.append(note(notes.join(" ")));
  const [best] = ranking.cells,
    [vanished] = best?.figures[data.figures.indexOf(sweep.figures.vanished_work_ratio)] ?? [null];
  if (vanished !== null) header.append(vanishedWork(rankedName(best) || "The scheduler", vanished));
  const failure = text => header.append(element("p", {className: "failure"}, text));
  if (data.failed)
    failure(
      `${amount(data.failed)} of ${counted(data.runs, "run")} failed and are left out, so the means may cover unlike runs.`,
    );
  for (const [message, count] of Object.entries(data.errors))
    failure(`${counted(count, "run")}: ${message}`);
}

// What the cells' intervals cover, with a margin.
function extent(divisions) {
  const ends = divisions
    .flatMap(division => division.cells.filter(isDrawn))
    .map(cell => cell.figures[shown])
    .flatMap(([mean, interval]) => [mean - interval, mean + interval]);
  const [low, high] = ends.length ? [-most(ends.map(end => -end)), most(ends)] : [0, 0];
  const margin = Math.max(0.05 * (high - low), 0.001 * Math.abs(high)) || 1;
  return [low - margin, high + margin];
}

// Round in the unit in which they are read.
function ticksOf(from, to, count) {
  const reach = Math.max(-from, to, 1);
  const unit = formatOf(shown) === bytes ? 1024 ** Math.floor(Math.log2(reach) / 10) : 1;
  return roundTicks(from / unit, to / unit, count).map(tick => tick * unit);
}

function dot(chart, x, y, colour) {
  chart.context.beginPath();
  chart.context.arc(x, y, 4, 0, 2 * Math.PI);
  chart.context.fillStyle = colour;
  chart.context.fill();
}

function paintEffects(chart) {
  const ROW = 20,
    LEFT = 220;
  const rows = sum(data.effects.map(effect => 1.5 + effect.cells.filter(isDrawn).length));
  const box = {x: LEFT, y: 0, w: chart.width - LEFT - 40, h: rows * ROW};
  const x = scale(...extent(data.effects), box.x, box.w);
  chart.begin(box.h + 42);
  chart.xAxis(box, x, data.figures[shown], {
    ruled: true,
    ticks: ticksOf(x.from, x.to, box.w / 100),
    format: tick => formatOf(shown)(tick, 6),
  });
  let y = ROW / 2;
  for (const effect of data.effects) {
    chart.text(factorOf(effect, 0).name, 0, y, {bold: true, colour: INK, room: LEFT - 10});
    for (const cell of effect.cells.filter(isDrawn)) {
      const [mean, interval] = cell.figures[shown];
      y += ROW;
      chart.text(levelName(effect, cell, 0), 14, y, {room: LEFT - 24});
      const left = x(mean - interval);
      chart.fill({x: left, y: y - 1, w: x(mean + interval) - left, h: 2}, SERIES[0]);
      dot(chart, x(mean), y, SERIES[0]);
      chart.hover({x: 0, y: y - ROW / 2, w: chart.width, h: ROW}, () => describeCell(effect, cell));
    }
    y += 1.5 * ROW;
  }
}

function paintInteraction(chart, division, box) {
  const across = factorOf(division, 0),
    lines = factorOf(division, 1).levels.length,
    step = box.w / across.levels.length,
    bottom = box.y + box.h;
  const y = scale(...extent(data.interactions), bottom, -box.h);
  for (const tick of ticksOf(y.from, y.to, 6)) {
    chart.fill({x: box.x, y: Math.round(y(tick)), w: box.w, h: 1}, RULE);
    chart.text(formatOf(shown)(tick, 6), box.x - 6, y(tick), {align: "right"});
  }
  chart.text(data.figures[shown], box.x - 82, box.y + box.h / 2, {align: "center", upright: true});
  const every = Math.ceil(40 / step);
  across.levels.forEach((name, level) => {
    const options = {align: "center", room: every * step - 4};
    if (level % every === 0) chart.text(name, box.x + (level + 0.5) * step, bottom + 13, options);
  });
  chart.fill({x: box.x, y: bottom, w: box.w, h: 1}, MUTED);
  chart.text(across.name, box.x + box.w / 2, bottom + 31, {align: "center", bold: true, colour: INK});

  // Lines stand a little apart, so that their intervals do not hide each other.
  const xOf = ({levels: [level, line]}) =>
    box.x + (level + 0.5) * step + (line - (lines - 1) / 2) * Math.min(4, step / 2 / lines);
  for (let line = 0; line < lines; line++) {
    const cells = division.cells.filter(cell => isDrawn(cell) && cell.levels[1] === line);
    chart.context.beginPath();
    for (const cell of cells) chart.context.lineTo(xOf(cell), y(cell.figures[shown][0]));
    Object.assign(chart.context, {strokeStyle: seriesColour(line), lineWidth: 1.5}).stroke();
    for (const cell of cells) {
      const [mean, interval] = cell.figures[shown],
        top = y(mean + interval);
      chart.fill({x: xOf(cell) - 0.5, y: top, w: 1, h: y(mean - interval) - top}, seriesColour(line));
      dot(chart, xOf(cell), y(mean), seriesColour(line));
      chart.hover({x: xOf(cell) - 6, y: y(mean) - 6, w: 12, h: 12}, () => describeCell(division, cell));
    }
  }
}

function paintInteractions(chart) {
  const HEIGHT = 290,
    columns = Math.min(data.interactions.length, 2),
    width = chart.width / columns;
  const lines = factorOf(data.interactions[0], 1);
  chart.begin(
    HEIGHT * Math.ceil(data.interactions.length / columns),
    lines.levels.map((name, i) => ({name: `${lines.name} ${name}`, colour: seriesColour(i)})),
  );
  data.interactions.forEach((division, i) =>
    paintInteraction(chart, division, {
      x: (i % columns) * width + 92,
      y: Math.floor(i / columns) * HEIGHT + 12,
      w: width - 112,
      h: HEIGHT - 60,
    }),
  );
}

function redraw() {
  showRanking();
  Chart.all.forEach(chart => chart.draw());
}

function offerFigures() {
  const cells = [ranking, ...data.effects].flatMap(division => division.cells);
  const select = document.getElementById("figure");
  data.figures.forEach((name, value) => {
    if (value === shown || cells.some(cell => cell.figures[value][0] !== null))
      select.append(element("option", {value, selected: value === shown}, name));
  });
  select.onchange = () => {
    shown = Number(select.value);
    redraw();
  };
}

showAnswer();
offerFigures();
if (data.effects.length) new Chart(showSection("effects"), paintEffects);
if (data.interactions.length) new Chart(showSection("interactions"), paintInteractions);
redraw();
addEventListener("resize", () => Chart.all.forEach(chart => chart.drawSoon()));
