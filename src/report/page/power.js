// What the cluster drew over time.

const POWER_LAYERS = [
  {name: "Hosts that run something", colour: "#d55e00"},
  {name: "Idle hosts, if left on", colour: "#c9ced6"},
];

function powerAxis(chart, box, peak) {
  for (const tick of roundTicks(0, peak, box.h / 25)) {
    const y = Math.round(box.y + box.h * (1 - tick / peak));
    chart.fill({x: box.x, y, w: box.w, h: 1}, RULE);
    chart.text(watts(tick), box.x - 6, y, {align: "right"});
  }
}

function showPower(allRuns, view) {
  const runs = allRuns.filter(run => run.power);
  const peak = 1.05 * most(runs.flatMap(run => run.power[1]));
  if (!(peak > 0)) return;
  const height = runs.length > 1 ? 90 : 160,
    pitch = height + HEADING + 4;
  const chart = new Chart(showSection("power"), () => {
    chart.begin(runs.length * pitch + AXIS, POWER_LAYERS);
    runs.forEach((run, i) => {
      const box = {x: LEFT, y: (i + 1) * pitch - height, w: chart.width - LEFT - RIGHT, h: height};
      const x = scale(view.from, view.to, box.x, box.w),
        [used, alwaysOn] = run.power,
        {energy_j: energy, always_on_energy_j: alwaysOnEnergy} = run.summary;
      chart.heading(box, run, `${joules(energy)}, or ${joules(alwaysOnEnergy)} always on`);
      powerAxis(chart, box, peak);
      const shares = [
        used.map(value => value / peak),
        used.map((value, bin) => Math.max(alwaysOn[bin] - value, 0) / peak),
      ];
      const colours = POWER_LAYERS.map(layer => layer.colour);
      chart.stack(box, x, run.span, shares, colours);
      chart.hover(box, left => {
        const bin = Math.floor((x.invert(left) / run.span) * used.length);
        if (bin >= used.length) return null;
        return [
          run.name,
          ...describeBin(run.span, used.length, bin, []),
          `${watts(used[bin])}, or ${watts(alwaysOn[bin])} always on`,
        ];
      });
      if (i === runs.length - 1) chart.xAxis(box, x, TIME_LABEL);
    });
  });
  view.charts.push(chart);
}
