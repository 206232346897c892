// What is drawn over a picture, in the picture's own pixels.

import type { Corner, Labels, Region } from "../types";

export interface Box {
  region: Region;
  /** Drawn in place of the region. */
  corners?: Corner[];
  colour: string;
  filled?: boolean;
  dashed?: boolean;
  bold?: boolean;
  /** Of the outline. */
  opacity?: number;
  text?: string;
}

/** The labels as a picture of one pixel a tile. */
export interface LabelImage {
  image: HTMLCanvasElement;
  tileSize: number;
}

/** The whole tiles of a picture. */
interface TileGrid {
  width: number;
  height: number;
  tileSize: number;
}

export interface Overlay {
  labels?: LabelImage;
  grid?: TileGrid;
  boxes: Box[];
}

/** Maps the picture's pixels to the canvas's: canvas = origin + scale × picture. */
export interface Placement {
  x: number;
  y: number;
  scale: number;
}

const OPACITY = { labels: 0.36, marks: 0.42 };
const LEAST_BOX = 8;
const LEAST_CELL = 16;

export function labelImage(
  { labels, tile_size }: Labels,
  colours: Map<string, string>,
): LabelImage {
  const image = document.createElement("canvas");
  image.width = Math.max(1, labels[0]?.length ?? 0);
  image.height = Math.max(1, labels.length);
  const pixels = new ImageData(image.width, image.height);
  const view = new DataView(pixels.data.buffer);
  labels.flat().forEach((name, cell) => {
    const colour = name === null ? undefined : colours.get(name);
    if (colour) view.setUint32(4 * cell, parseInt(`${colour.slice(1)}ff`, 16));
  });
  image.getContext("2d")?.putImageData(pixels, 0, 0);
  return { image, tileSize: tile_size };
}

function drawBox(context: CanvasRenderingContext2D, box: Box, at: Placement): void {
  const [x, y] = [at.x + at.scale * box.region[0], at.y + at.scale * box.region[1]];
  // A hit in a vast raster stays visible from afar.
  const side = (pixels: number) => Math.max(box.filled ? 1 : LEAST_BOX, at.scale * pixels);
  const [width, height] = [side(box.region[2]), side(box.region[3])];
  context.fillStyle = box.colour;
  if (box.filled) {
    context.globalAlpha = OPACITY.marks;
    context.fillRect(x, y, width, height);
    context.globalAlpha = 1;
  }
  const outline = new Path2D();
  if (!box.corners) outline.rect(x, y, width, height);
  for (const [across, down] of box.corners ?? [])
    outline.lineTo(at.x + at.scale * across, at.y + at.scale * down);
  outline.closePath();
  context.setLineDash(box.dashed ? [6, 4] : []);
  if (box.bold) {
    context.lineWidth = 5;
    context.strokeStyle = "#000";
    context.stroke(outline);
  }
  context.lineWidth = box.bold ? 3 : box.filled ? 1 : 2;
  context.strokeStyle = box.filled ? "#fff" : box.colour;
  context.globalAlpha = box.opacity ?? 1;
  context.stroke(outline);
  context.globalAlpha = 1;
  if (box.text === undefined) return;
  const label = context.measureText(box.text).width + 8;
  const top = 2 * label > width ? y - 16 : y; // above a box that it would hide
  context.fillRect(x, top, label, 16);
  context.fillStyle = "#000";
  context.fillText(box.text, x + 4, top + 12);
}

function drawGrid(context: CanvasRenderingContext2D, grid: TileGrid, at: Placement): void {
  const side = grid.tileSize * at.scale;
  if (side < LEAST_CELL) return;
  const [columns, rows] = [
    Math.floor(grid.width / grid.tileSize),
    Math.floor(grid.height / grid.tileSize),
  ];
  context.fillStyle = "#fff3";
  for (let x = 0; x <= columns; ++x) context.fillRect(at.x + x * side, at.y, 1, rows * side);
  for (let y = 0; y <= rows; ++y) context.fillRect(at.x, at.y + y * side, columns * side, 1);
}

export function drawOverlay(canvas: HTMLCanvasElement, overlay: Overlay, at: Placement): void {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  if (!context) return;
  context.scale(devicePixelRatio, devicePixelRatio);
  if (overlay.labels) {
    const { image, tileSize } = overlay.labels;
    const side = tileSize * at.scale;
    context.imageSmoothingEnabled = false;
    context.globalAlpha = OPACITY.labels;
    context.drawImage(image, at.x, at.y, image.width * side, image.height * side);
    context.globalAlpha = 1;
  }
  if (overlay.grid) drawGrid(context, overlay.grid, at);
  context.font = "600 11px system-ui";
  for (const box of overlay.boxes) drawBox(context, box, at);
}
