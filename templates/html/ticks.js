// The ticks of an axis that is zoomed.

/** @import { AxisData, Stretch, Tick } from "./data.js" */
/** @typedef {{from: number, to: number}} Span The places of a panel that are in sight along one axis. */

const ABOUT_TICKS = 5;
/** So that rounding does not lose a tick at the very end, such as a limit. */
const SLACK = 1e-9;

/**
 * @param {number} low
 * @param {number} high
 */
function evenValues(low, high) {
  const rough = (high - low) / ABOUT_TICKS;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const values = [];
  for (let nth = 0; nth <= ABOUT_TICKS; nth++) values.push((Math.ceil(low / step) + nth) * step);
  return values.filter((value) => value <= high);
}

/**
 * @param {number} low
 * @param {number} high
 */
function logValues(low, high) {
  const decades = Math.log10(high / low);
  if (decades < 1) return evenValues(low, high);
  const values = [];
  for (let exponent = Math.floor(Math.log10(low)); 10 ** exponent <= high; exponent++) {
    for (const factor of decades < 2.5 ? [1, 2, 5] : [1]) values.push(factor * 10 ** exponent);
  }
  return values.filter((value) => value >= low && value <= high);
}

/**
 * @param {Stretch} stretch
 * @param {Span} span
 * @returns {Tick[]}
 */
function plainTicks({ from, to, start, end, isLog }, span) {
  const first = Math.max(from, span.from) - SLACK;
  const last = Math.min(to, span.to) + SLACK;
  if (first >= last) return [];
  const valueAt = (/** @type {number} */ at) => (isLog ? start * (end / start) ** at : start + (end - start) * at);
  const ticks = [];
  for (const value of (isLog ? logValues : evenValues)(valueAt(first), valueAt(last))) {
    const at = isLog ? Math.log(value / start) / Math.log(end / start) : (value - start) / (end - start);
    const tidy = Number(value.toPrecision(12));
    const isLong = String(tidy).length > tidy.toExponential().length + 1;
    ticks.push({ at, label: isLong ? tidy.toExponential().replace("+", "") : String(tidy) });
  }
  return ticks;
}

/**
 * @param {AxisData} axis
 * @param {Span} span
 */
export function ticksIn(axis, span) {
  const own = axis.ticks.filter((tick) => tick.at >= span.from && tick.at <= span.to);
  return axis.plain ? [...own, ...plainTicks(axis.plain, span)] : own;
}

/**
 * An axis that cannot make new ticks is zoomed only as far as two of its own stay in sight.
 * @param {AxisData} axis
 * @param {Span} span
 * @returns {Span}
 */
export function withTicks(axis, span) {
  if (axis.plain || ticksIn(axis, span).length >= 2) return span;
  const middle = (span.from + span.to) / 2;
  const places = axis.ticks.map((tick) => tick.at).sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle));
  const nearest = places.slice(0, 2);
  const margin = 0.05 * (span.to - span.from);
  return {
    from: Math.max(0, Math.min(span.from, ...nearest.map((at) => at - margin))),
    to: Math.min(1, Math.max(span.to, ...nearest.map((at) => at + margin))),
  };
}
