// The one journey of this page, tied to the browser.

import { computed } from "@preact/signals";
import { Journey } from "./journey";

const SCROLL_REST_MS = 200;

export const journey = new Journey(window);
export const route = computed(() => journey.place.value);
export const query = computed(() => route.value.query);

addEventListener("popstate", () => journey.arrive());

let saving: number | undefined;

/** Remembers how many items of `list` are scrolled past. */
export function noteSpot(list: string, passed: number): void {
  journey.noteSpot(list, passed);
  clearTimeout(saving);
  saving = window.setTimeout(() => journey.save(), SCROLL_REST_MS);
}

export const openViewer = (item: string): void => journey.open(item);
export const closeViewer = (): void => journey.close();
