import { Scan, ZoomIn, ZoomOut } from "lucide-preact";
import OpenSeadragon from "openseadragon";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Address } from "../address";
import { mediaUrl } from "../api";
import { useLatest, useShortcuts } from "../hooks";
import { Button } from "../parts/controls";
import { showNeighbour } from "../state/search";
import type { Entry, Region } from "../types";
import { drawOverlay, type Overlay } from "./overlay";
import { pyramidOf } from "./pyramid";
import type { Point } from "./strokes";

/** How many times a region's size the view first shows around it. */
const SURROUNDINGS = 12;
const BACKDROP_SIDE = 256;
const ZOOM_STEP = 1.6;
const PAN_PIXELS = 120;

interface Props {
  file: Entry;
  /** The view opens on its region, if it has one. */
  address: Address;
  overlay: Overlay;
  /** With this, dragging draws a stroke, unless Shift is held. A stroke that is given up is empty. */
  onStroke?: (stroke: Point[], isDone: boolean) => void;
  /** Lie on top. */
  children?: ComponentChildren;
}

function frame({ viewport }: OpenSeadragon.Viewer, file: Entry, [x, y, w, h]: Region): void {
  const side = SURROUNDINGS * Math.max(w, h);
  if (2 * side > Math.max(file.width, file.height)) return;
  const around = viewport.imageToViewportRectangle(
    x + (w - side) / 2,
    y + (h - side) / 2,
    side,
    side,
  );
  viewport.fitBoundsWithConstraints(around, true);
}

/** A picture of any size to zoom and pan in. Give it a new key for another picture. */
export function Zoom({ file, address, overlay, onStroke, children }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const backdrop = useRef<HTMLImageElement>(null);
  const viewer = useRef<OpenSeadragon.Viewer>(null);
  const stroke = useRef<Point[]>([]);
  const [state, setState] = useState<"loading" | "shown" | "failed">("loading");

  const redraw = useLatest(() => {
    if (!canvas.current || !backdrop.current || !viewer.current?.world.getItemCount()) return;
    const { viewport } = viewer.current;
    const at = (x: number) =>
      viewport.imageToViewerElementCoordinates(new OpenSeadragon.Point(x, 0));
    const { x, y } = at(0);
    const scale = (at(file.width).x - x) / file.width;
    drawOverlay(canvas.current, overlay, { x, y, scale });
    const [across, down] = [file.width, file.height].map((side) => (side * scale) / BACKDROP_SIDE);
    backdrop.current.style.transform = `matrix(${[across, 0, 0, down, x, y].join()})`;
  });
  const extend = useLatest((position: OpenSeadragon.Point, isDone: boolean) => {
    if (!onStroke || !viewer.current) return;
    const points = [
      ...stroke.current,
      viewer.current.viewport.viewerElementToImageCoordinates(position),
    ];
    stroke.current = isDone ? [] : points;
    onStroke(points, isDone);
  });
  const giveUp = useLatest(() => {
    stroke.current = [];
    onStroke?.([], false);
  });
  const keepStill = useLatest((event: { preventDefaultAction: boolean }) => {
    event.preventDefaultAction = onStroke !== undefined;
  });

  useLayoutEffect(() => {
    const osd = OpenSeadragon({
      element: host.current ?? undefined,
      tileSources: pyramidOf(file, address),
      drawer: "canvas",
      showNavigationControl: false,
      gestureSettingsMouse: { clickToZoom: false, dblClickToZoom: true },
      maxZoomPixelRatio: 8,
      animationTime: 0.4,
      imageLoaderLimit: 3,
      immediateRender: true,
      timeout: 300_000, // the first look at a vast raster without overviews reads all of it
    });
    viewer.current = osd;
    osd.addHandler("open", () => address.region && frame(osd, file, address.region));
    osd.addHandler("update-viewport", redraw);
    osd.addHandler("fully-loaded-change", ({ fullyLoaded }) =>
      setState((now) => (now === "failed" ? now : fullyLoaded ? "shown" : "loading")),
    );
    osd.addHandler("tile-load-failed", () => setState("failed"));
    let isDrawing = false;
    osd.addHandler("canvas-press", ({ position, originalEvent }) => {
      stroke.current = [];
      isDrawing = !(originalEvent as PointerEvent).shiftKey;
      if (isDrawing) extend(position, false);
    });
    osd.addHandler("canvas-drag", (event) => {
      if (!isDrawing) return;
      keepStill(event);
      extend(event.position, false);
    });
    osd.addHandler("canvas-release", ({ position }) => {
      if (stroke.current.length > 0) extend(position, true);
    });
    osd.addHandler("canvas-drag-end", (event) => isDrawing && keepStill(event));
    osd.addHandler("canvas-double-click", keepStill);
    osd.addHandler("canvas-pinch", () => {
      isDrawing = false;
      giveUp();
    });
    osd.addHandler("canvas-key", (event) => {
      const isEnter = event.originalEvent.key === "Enter";
      if (isEnter) extend(osd.viewport.getContainerSize().divide(2), true);
      event.preventDefaultAction = true; // the page's own keys work wherever the focus is
    });
    return () => {
      viewer.current = null;
      osd.destroy();
    };
  }, []);
  useLayoutEffect(redraw, [overlay]);
  useLayoutEffect(() => {
    if (onStroke) viewer.current?.canvas.focus();
  }, [onStroke === undefined]);

  const reopen = () => {
    setState("loading");
    viewer.current?.open({ tileSource: pyramidOf(file, address) });
  };
  const zoomBy = (factor: number) => () =>
    viewer.current?.viewport.zoomBy(factor).applyConstraints();
  // Left and Right turn to another file only from a photo that is seen whole.
  const isMap = file.bounds !== undefined && file.bounds[0] !== file.bounds[2];
  const arrow = (x: -1 | 0 | 1, y: number) => () => {
    const viewport = viewer.current?.viewport;
    if (!viewport) return;
    const isWhole = viewport.getZoom() < 1.01 * viewport.getHomeZoom();
    const pixels = new OpenSeadragon.Point(x, y).times(PAN_PIXELS);
    if (x !== 0 && isWhole && !isMap && !onStroke) showNeighbour(x);
    else viewport.panBy(viewport.deltaPointsFromPixels(pixels)).applyConstraints();
  };
  useShortcuts({
    "+": zoomBy(ZOOM_STEP),
    "=": zoomBy(ZOOM_STEP),
    "-": zoomBy(1 / ZOOM_STEP),
    ArrowLeft: arrow(-1, 0),
    ArrowRight: arrow(1, 0),
    ArrowUp: arrow(0, -1),
    ArrowDown: arrow(0, 1),
  });
  return (
    <div class={`zoom ${onStroke ? "drawing" : ""}`} aria-busy={state === "loading"}>
      {/* The stored thumbnail shows at once, where tiles of a vast raster may take long. */}
      <img
        ref={backdrop}
        src={mediaUrl(file.content, "thumbnail", { t: address.time, page: address.page })}
        width={BACKDROP_SIDE}
        height={BACKDROP_SIDE}
        alt=""
      />
      <div ref={host} class="tiles" />
      <canvas ref={canvas} class="overlay" />
      {state === "failed" && !file.state && (
        <p class="banner warning">
          <span>Part of this picture could not be shown. Its file may have changed.</span>
          <Button label="Try again" onClick={reopen} />
        </p>
      )}
      {children}
      <div class="zoom-buttons">
        <Button
          look="icon"
          icon={ZoomIn}
          label="Zoom in"
          shortcut="+"
          repeats
          onClick={zoomBy(ZOOM_STEP)}
        />
        <Button
          look="icon"
          icon={ZoomOut}
          label="Zoom out"
          shortcut="−"
          repeats
          onClick={zoomBy(1 / ZOOM_STEP)}
        />
        <Button
          look="icon"
          icon={Scan}
          label="Show all"
          onClick={() => viewer.current?.viewport.goHome()}
        />
      </div>
    </div>
  );
}
