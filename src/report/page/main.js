// Builds the page from its data.

function showReport(data) {
  data.schedulers.forEach((scheduler, i) => (scheduler.colour = seriesColour(i)));
  showAnswer(data);
  const runs = data.schedulers
    .filter(scheduler => scheduler.run)
    .map(({name, colour, summary, run}) => ({
      ...run,
      name,
      colour,
      summary,
      timeline: new Timeline(run.timeline, run.span),
    }));
  const view = new View(most(runs.map(run => run.span)), most(runs.map(run => run.timeline.rows)));
  if (view.rows > 0) {
    showGantt(runs, view);
    showSlotUse(runs, view);
  }
  showPower(runs, view);
  const groups = groupByWorkflow(runs);
  if (groups.length) showWorkflows(runs, groups);
  showDelays(runs, groups);
  showJobTimes(runs);
  showGroups(runs);
  showLinks(runs, data.links, view.span);
  showSites(runs);
  Chart.all.forEach(chart => chart.draw());
  addEventListener("resize", () => Chart.all.forEach(chart => chart.drawSoon()));
}

showReport(JSON.parse(document.getElementById("data").textContent));
