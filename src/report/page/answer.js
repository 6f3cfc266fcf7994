// The top of the page: who won, by how much, and the table of figures.

const points = (share, digits) => `${amount(100 * share, digits)} pt`;

// `sign` is positive where more is better, and 0 where neither is.
const FIGURES = [
  {key: "profit", name: "Profit", format: (value, digits = 4) => amount(value, digits), sign: 1},
  {key: "on_time_ratio", name: "On time", format: percent, change: points, sign: 1},
  {key: "makespan_s", name: "Makespan", format: seconds, sign: -1},
  {key: "mean_job_time_s", name: "Mean job time", format: seconds, sign: -1},
  {key: "p95_job_time_s", name: "p95 job time", format: seconds, sign: -1},
  {key: "local_map_ratio", name: "Node-local maps", format: percent, change: points, sign: 1},
  {key: "cross_site_bytes", name: "Between sites", format: bytes, sign: -1},
  {key: "slot_utilisation", name: "Slot utilisation", format: percent, change: points, sign: 0},
];

// In a table of their own, since one would not hold all.
const FURTHER_FIGURES = [
  {key: "energy_j", name: "Energy", format: joules, sign: -1},
  {key: "always_on_energy_j", name: "If always on", format: joules, sign: -1},
  {key: "cost", name: "Cost", format: amount, sign: -1},
  {key: "preemptions", name: "Preemptions", format: amount, sign: 0, quietAtZero: true},
  {key: "backups", name: "Backups", format: amount, sign: 0, quietAtZero: true},
  {key: "wasted_slot_s", name: "Wasted slot time", format: seconds, sign: -1, quietAtZero: true},
  {key: "user_fairness", name: "User fairness", format: amount, sign: 1},
  {key: "queue_fairness", name: "Queue fairness", format: amount, sign: 1},
];

const isTelling = ({quietAtZero}, value) => value !== null && !(quietAtZero && value === 0);

function figureOf(scheduler, key) {
  const [mean, interval, difference, differenceInterval] = scheduler.figures[key] ?? [
    scheduler.summary[key],
  ];
  return {mean: Number.isFinite(mean) ? mean : null, interval, difference, differenceInterval};
}

function describeRun(scheduler) {
  const {makespan_s: makespan, on_time_ratio: onTime, profit, jobs} = scheduler.summary;
  const facts = [];
  if (Number.isFinite(onTime)) facts.push(`${percent(onTime)} of deadlines were met.`);
  if (Number.isFinite(profit)) facts.push(`The profit was ${amount(profit, 4)}.`);
  return [
    `${scheduler.name} ran ${counted(jobs ?? 0, "job")} in ${seconds(makespan)}`,
    facts.join(" "),
  ];
}

function describeVerdict({verdict, schedulers, seeds}) {
  const winner = schedulers[verdict.winner],
    second = schedulers[verdict.second];
  if (!verdict.figure)
    return [
      `${winner.name} and ${second.name} tie`,
      "They have the same profit, on-time share and mean job time, where those apply.",
    ];
  const figure = FIGURES.find(each => each.key === verdict.figure);
  const change = figure.change ?? figure.format,
    lead = change(verdict.lead);
  const [ours, theirs] = [winner, second].map(each => figureOf(each, figure.key).mean);
  const claim = {
    profit: `${lead} more profit than`,
    on_time_ratio: `${amount(100 * verdict.lead)} percentage points more workflows on time than`,
    mean_job_time_s: `a mean job time ${lead} shorter than`,
  }[figure.key];
  const sentences = [];
  if (ours !== null && theirs !== null) {
    const relative =
      theirs > 0 && !figure.change
        ? ` (${ours > theirs ? "+" : "−"}${percent(Math.abs(ours / theirs - 1))})`
        : "";
    sentences.push(
      `${figure.name}: ${figure.format(ours)} against ${figure.format(theirs)}${relative}.`,
    );
  }
  if (figure.key !== "profit" && figureOf(winner, "profit").mean !== null)
    sentences.push("The two tie on profit.");
  const unclear = verdict.interval !== null && verdict.lead <= verdict.interval;
  if (verdict.interval === null)
    sentences.push("One seed gives no interval; add --seeds to see whether the lead holds.");
  else if (unclear)
    sentences.push(
      `The lead lies within its 95% interval of ±${change(Number(verdict.interval.toFixed(9)))}, so it may be chance.`,
    );
  else
    sentences.push(
      `Over ${seeds} seeds, the lead exceeds its 95% interval of ±${change(Number(verdict.interval.toFixed(9)))}.`,
    );
  return [
    unclear
      ? `No clear winner: ${winner.name} leads, with ${claim} ${second.name}`
      : `${winner.name} wins, with ${claim} ${second.name}`,
    sentences.join(" "),
  ];
}

// `calibrate` puts a recorded run beside its simulation, and then neither wins.
const isCalibration = schedulers => schedulers.map(each => each.name).join() === "recorded,simulated";

function describeCalibration(schedulers) {
  const [recorded, simulated] = schedulers.map(each => each.summary.mean_job_time_s);
  const error = simulated / recorded - 1;
  const caution =
    schedulers[0].summary.jobs > 1 ? " Their errors may cancel in the mean; see each below." : "";
  return [
    `The simulated mean job time is ${(100 * Math.abs(error)).toFixed(1)}% ${error < 0 ? "below" : "above"} the recorded`,
    `${seconds(simulated)} against ${seconds(recorded)}. These jobs were part of the fit.${caution}`,
  ];
}

function figureCell(figure, scheduler, schedulers) {
  const {mean, interval, difference, differenceInterval} = figureOf(scheduler, figure.key);
  if (mean === null) return element("td", {}, "–");
  const change = figure.change ?? figure.format;
  // Seeds that agree can leave an interval of mere rounding.
  const spread = value => (value > 1e-9 ? ` ± ${change(value, 2)}` : "");
  const scores = schedulers
    .map(each => figureOf(each, figure.key).mean)
    .filter(value => value !== null)
    .map(value => figure.sign * value);
  const best =
    figure.sign * mean === most(scores) && new Set(scores).size > 1 && !isCalibration(schedulers);
  const cell = element(
    "td",
    {className: best ? "best" : ""},
    figure.format(mean),
    spread(interval),
  );
  if (scheduler !== schedulers[0] && Number.isFinite(difference)) {
    const chance = differenceInterval > 0 && Math.abs(difference) <= differenceInterval;
    cell.append(
      element(
        "small",
        {},
        difference < 0 ? "−" : "+",
        change(Math.abs(difference)),
        spread(differenceInterval),
        chance ? " ≈" : "",
      ),
    );
  }
  return cell;
}

function nameCell(scheduler) {
  const swatch = element("span", {className: "swatch"});
  swatch.style.background = scheduler.colour;
  return element("td", {className: "name"}, swatch, scheduler.name);
}

function figureTable(figures, schedulers) {
  return element(
    "div",
    {className: "scroll"},
    table(
      [isCalibration(schedulers) ? "Run" : "Scheduler", ...figures.map(figure => figure.name)],
      schedulers.map(each => [
        nameCell(each),
        ...figures.map(figure => figureCell(figure, each, schedulers)),
      ]),
    ),
  );
}

function showAnswer(data) {
  const {schedulers, seeds} = data,
    header = document.getElementById("answer");
  const finished = schedulers.find(each => each.failures < seeds);
  let headline = "No scheduler finished",
    margin = "";
  if (isCalibration(schedulers)) [headline, margin] = describeCalibration(schedulers);
  else if (data.verdict) [headline, margin] = describeVerdict(data);
  else if (finished && schedulers.length > 1) headline = `Only ${finished.name} finished`;
  else if (finished?.run) [headline, margin] = describeRun(finished);
  else if (finished)
    headline = `${finished.name} finished ${seeds - finished.failures} of ${seeds} runs`;
  document.title = `${headline} · slotsim`;
  header.querySelector("h1").textContent = headline;
  document.getElementById("margin").textContent = margin;
  const {model, seed} = schedulers[0].summary;
  document.getElementById("setting").textContent = [
    "slotsim",
    ...(data.inputs ?? []).slice(0, 6),
    `${model} model`,
    seeds > 1 ? `${seeds} seeds` : `seed ${seed}`,
  ].join(" · ");

  for (const figures of isCalibration(schedulers) ? [FIGURES] : [FIGURES, FURTHER_FIGURES]) {
    const shown = figures.filter(figure =>
      schedulers.some(each => isTelling(figure, figureOf(each, figure.key).mean)),
    );
    if (figures === FIGURES || shown.length) header.append(figureTable(shown, schedulers));
  }
  const notes = [];
  if (schedulers.length > 1 && !isCalibration(schedulers))
    notes.push(`The best are shaded. Small figures are differences from ${schedulers[0].name}.`);
  if (seeds > 1)
    notes.push(
      `± is a 95% interval, and ≈ marks a difference within it. The charts show seed ${seed}.`,
    );
  if (notes.length) header.append(note(notes.join(" ")));
  for (const {name, failures, error} of schedulers.filter(each => each.failures))
    header.append(
      element(
        "p",
        {className: "failure"},
        `${name} failed in ${failures} of ${counted(seeds, "run")}: ${error}`,
      ),
    );
  for (const scheduler of schedulers) {
    const {mean} = figureOf(scheduler, "vanished_work_ratio");
    if (mean !== null) header.append(vanishedWork(scheduler.name, mean));
  }
}
