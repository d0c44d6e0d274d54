// Finding the points or the curve at a place in a plot.

/** @import { Plot, Spot } from "./plot.js" */

/**
 * What is pointed at. A curve between its points has a series, but no explanations.
 * @typedef {{series: number | null, explanations: number[], spot: Spot | null, isThinned: boolean}} Target
 */

/** In pixels: how near a point must be to the pointer, and how near to it those that look like one dot. */
const REACH = 12;
const SAME_DOT = 1;

/**
 * @param {number | null} series
 * @returns {Target}
 */
export function seriesAlone(series) {
  return { series, explanations: [], spot: null, isThinned: false };
}

/**
 * @param {Spot} a
 * @param {Spot} b
 */
function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * @param {Spot} spot
 * @param {Spot} from
 * @param {Spot} to
 */
function distanceToSegment(spot, from, to) {
  const along = ((spot.x - from.x) * (to.x - from.x) + (spot.y - from.y) * (to.y - from.y)) / distance(from, to) ** 2;
  const share = Math.min(1, Math.max(0, along || 0));
  return distance(spot, { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });
}

/**
 * @param {Plot} plot
 * @param {Set<number | null>} hidden series
 * @param {Spot} pointer
 * @param {number} pixel its size in the picture's lengths
 * @returns {Target | null}
 */
export function targetAt(plot, hidden, pointer, pixel) {
  const near = [];
  let curve = { series: /** @type {number | null} */ (null), away: REACH * pixel };
  for (const points of plot.data.points.filter(({ series }) => !hidden.has(series))) {
    let last = null;
    for (const [nth, explanation] of points.explanations.entries()) {
      const spot = plot.spotOf(points.x[nth], points.y[nth]);
      const away = distance(pointer, spot);
      if (explanation !== null && away < REACH * pixel && plot.holds(spot, pixel))
        near.push({ points, explanation, spot, away });
      const fromCurve = points.isLine && last ? distanceToSegment(pointer, last, spot) : Infinity;
      if (fromCurve < curve.away) curve = { series: points.series, away: fromCurve };
      last = spot;
    }
  }
  const [nearest] = near.sort((a, b) => a.away - b.away);
  // On a curve, a point of another series that happens to be near is not what is meant.
  const isOnCurve = curve.series !== null && curve.series !== nearest?.points.series;
  if (isOnCurve && (!nearest || curve.away + 3 * pixel < nearest.away)) {
    return seriesAlone(curve.series);
  }
  if (!nearest) return null;
  const dot = near.filter(({ spot }) => distance(spot, nearest.spot) <= SAME_DOT * pixel);
  return {
    series: nearest.points.series,
    explanations: [...new Set(dot.map(({ explanation }) => explanation))],
    spot: nearest.spot,
    isThinned: dot.some(({ points }) => points.isThinned),
  };
}
