// The data that benchtex packs into the page. Its types mirror explain/digest/ and write/html/.
// A number in the place of a text is a position in `texts`, and so for the other lists of `Data`.

/**
 * @typedef {object} Data
 * @property {Explanation[]} explanations
 * @property {View[]} views
 * @property {Step[][]} chains
 * @property {Listing[]} listings
 * @property {Runs} runs
 * @property {string[]} texts
 * @property {TableData[]} tables
 * @property {PictureData[]} pictures
 */

/**
 * @typedef {object} Explanation
 * @property {string} name
 * @property {string} shown
 * @property {string} [exact]
 * @property {string} [point]
 * @property {string} [input]
 * @property {string[]} [citations]
 * @property {number} definition
 * @property {number[]} [uses]
 * @property {List} [rows]
 * @property {List} [leftOut]
 */

/** @typedef {{view: number, count: number, rows: Steps, reasons?: number[]}} List */
/** @typedef {{listing: number, columns: number[], chain: number}} View */
/** @typedef {{name: string, count: number, how: string}} Step */
/** @typedef {{columns: ListedColumn[], runs: Steps[], remarks: number[]}} Listing */
/** @typedef {{name: string, numbers?: (number | null)[], texts?: (number | null)[]}} ListedColumn */
/** @typedef {number[]} Steps Positions, as the steps from each to the next. */

/**
 * Each list has an entry for each run.
 * @typedef {object} Runs
 * @property {number[]} names
 * @property {number[]} statuses
 * @property {([name: number, value: number] | null)[]} measures
 * @property {number[]} files
 * @property {(number | null)[]} lines
 * @property {number[]} fates
 */

/** @typedef {{csv: string, latex: string}} Copies */
/** @typedef {{rowCount: number, copies: Copies | null, uncut: {html: string, csv: string} | null}} TableData */

/** @typedef {{name: string, series: string[], panels: PanelData[], narrow: string | null}} PictureData */
/** @typedef {{sharesY: boolean, x: AxisData, y: AxisData, right: AxisData | null, points: Points[]}} PanelData */
/** @typedef {{ticks: Tick[], plain: Stretch | null}} AxisData */
/** @typedef {{at: number, label: string}} Tick */
/** @typedef {{from: number, to: number, start: number, end: number, isLog: boolean}} Stretch */

/**
 * Places in a panel run from 0 to 1, up and right.
 * @typedef {object} Points
 * @property {number | null} series
 * @property {boolean} isLine
 * @property {boolean} isThinned
 * @property {number[]} x
 * @property {number[]} y
 * @property {(number | null)[]} explanations
 */

/**
 * @param {string} packed JSON, gzipped, in Base64
 * @returns {Promise<Data>}
 */
export function unpack(packed) {
  const letters = atob(packed);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) bytes[at] = letters.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @param {Steps} steps */
export function positions(steps) {
  let position = 0;
  return steps.map((step) => (position += step));
}
