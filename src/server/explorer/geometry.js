// The shapes of a drawing's lines: straight, bent away from others between the same dots, or loops.

/** @typedef {import("./drawing.js").Dot} Dot */
/** @typedef {import("./drawing.js").Line} Line */

export const ARROW = 7;
const MOST_BENDS = 8;

/** @type {(dot: Dot, angle: number, distance: number) => string} */
const around = (dot, angle, distance) => `${dot.x + Math.cos(angle) * distance},${dot.y + Math.sin(angle) * distance}`;

/** Turns a direction so that text along it is not upside down. @type {(angle: number) => number} */
const upright = (angle) => Math.atan(Math.tan(angle));

/**
 * Finds the angle at which a dot has most room for loops, between its other lines and its caption.
 * @type {(dot: Dot, neighbours: Dot[]) => number}
 */
function widestGap(dot, neighbours) {
  const angles = [Math.PI / 2, ...neighbours.map(({ x, y }) => Math.atan2(y - dot.y, x - dot.x))].sort((a, b) => a - b);
  const gaps = angles.map((angle, i) => (i + 1 < angles.length ? angles[i + 1] : angles[0] + 2 * Math.PI) - angle);
  const widest = gaps.indexOf(Math.max(...gaps));
  return angles[widest] + gaps[widest] / 2;
}

/** @type {(dot: Dot, angle: number, bend: number) => Partial<Line>} */
function loop(dot, angle, bend) {
  const reach = dot.radius + 75 + 34 * bend;
  const [left, right] = [angle - 0.5, angle + 0.5];
  const top = (0.25 * dot.radius + 0.75 * reach) * Math.cos(0.5) + (Math.sin(angle) > 0 ? 14 : 0);
  const points = [around(dot, left, reach), around(dot, right, reach), around(dot, right, dot.radius + ARROW)];
  return {
    path: `M${around(dot, left, dot.radius)}C${points.join(" ")}`,
    x: dot.x + top * Math.cos(angle),
    y: dot.y + top * Math.sin(angle),
    turn: upright(angle + Math.PI / 2),
  };
}

/** @type {(source: Dot, target: Dot, bend: number) => Partial<Line>} */
function curve(source, target, bend) {
  const angle = Math.atan2(target.y - source.y, target.x - source.x);
  const [x, y] = [(source.x + target.x) / 2, (source.y + target.y) / 2];
  const [dx, dy] = [-Math.sin(angle) * 20 * bend, Math.cos(angle) * 20 * bend];
  /** @type {(dot: Dot, gap: number) => string} */
  const rim = (dot, gap) => around(dot, Math.atan2(y + 2 * dy - dot.y, x + 2 * dx - dot.x), dot.radius + gap);
  const path = `M${rim(source, 0)}Q${x + 2 * dx},${y + 2 * dy} ${rim(target, ARROW)}`;
  return { path, x: x + dx, y: y + dy, turn: upright(angle) };
}

/**
 * Gives each line its path, and the place and turn of its caption.
 * @param {Line[]} lines
 */
export function route(lines) {
  const bundles = Map.groupBy(lines, ({ source, target }) => JSON.stringify([source.id, target.id].sort()));
  const ends = lines.flatMap(({ source, target }) => (source === target ? [] : [[source, target], [target, source]]));
  const neighbours = Map.groupBy(ends, ([dot]) => dot);
  for (const bundle of bundles.values()) {
    const [{ source: dot, target: other }] = bundle;
    const gap = dot === other ? widestGap(dot, (neighbours.get(dot) || []).map(([, end]) => end)) : 0;
    const step = Math.min(1, MOST_BENDS / bundle.length);
    bundle.forEach((line, i) => {
      const bend = (i - (bundle.length - 1) / 2) * (line.source === dot ? step : -step);
      Object.assign(line, dot === other ? loop(dot, gap, i * step) : curve(line.source, line.target, bend));
    });
  }
}
