// A worker that lays out a drawing by forces, so that the page never waits for it. It sends the
// places of the dots as it goes, and drops a job when the next one comes.
/* eslint-env worker */
importScripts("d3.js");

/** While dots can pass each other, knots come undone. */
const UNTANGLING_TICKS = 150;
const TICKS = 350;
const MILLISECONDS_BETWEEN_REPORTS = 250;

/**
 * A node that has a `home` is drawn towards that, and any other towards the middle.
 * @typedef {{radius: number, x?: number, y?: number, fx?: number, fy?: number, home?: number[]}} LayoutNode
 */

/** @typedef {{job: number, nodes: LayoutNode[], links: {source: any, target: any}[], distance: number}} Job */

/** @param {Job} job */
function simulation({ nodes, links, distance }) {
  const degrees = nodes.map(() => 0);
  for (const { source, target } of links) [source, target].forEach((end) => degrees[end]++);
  /** The lines of a hub are longer, to make room for its neighbours. @type {(link: any) => number} */
  const length = ({ source, target }) =>
    source.radius + target.radius +
    Math.max(distance, 30 * Math.sqrt(Math.max(degrees[source.index], degrees[target.index])));
  return d3.forceSimulation(nodes).stop().alphaTarget(1)
    .force("lines", d3.forceLink(links).distance(length))
    .force("apart", d3.forceManyBody().strength(-6 * distance))
    .force("x", d3.forceX(({ home }) => (home ? home[0] : 0)).strength(0.04))
    .force("y", d3.forceY(({ home }) => (home ? home[1] : 0)).strength(0.06));
}

let timer;

/** @type {(job: Job, forces: any, tick: number) => void} */
function advance(job, forces, tick) {
  const until = performance.now() + MILLISECONDS_BETWEEN_REPORTS;
  for (; tick < TICKS && performance.now() < until; tick++) {
    if (tick === UNTANGLING_TICKS) forces.force("room", d3.forceCollide(({ radius }) => radius + 24)).alphaTarget(0);
    forces.tick();
  }
  postMessage({ job: job.job, places: job.nodes.map(({ x, y }) => ({ x, y })), isFinal: tick === TICKS });
  if (tick < TICKS) timer = setTimeout(advance, 0, job, forces, tick);
}

addEventListener("message", ({ data }) => {
  clearTimeout(timer);
  advance(data, simulation(data), 0);
});
